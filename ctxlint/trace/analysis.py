"""Analyses traces of any size: a group of files at a time, on each core, keeping only rows."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from ctxlint.config import Config
from ctxlint.errors import describe
from ctxlint.processes import Progress, cores, share
from ctxlint.rule import TraceCheck
from ctxlint.trace.accounting import ledger_of
from ctxlint.trace.discovery import Group
from ctxlint.trace.findings import findings_of
from ctxlint.trace.ledger import Ledger
from ctxlint.trace.model import Notes
from ctxlint.trace.reading import (
    Claim,
    Window,
    claim_of,
    copies_in,
    merged_notes,
    read_group,
    sessions_of,
)
from ctxlint.trace.recorder import Reader, Recorder
from ctxlint.trace.rows import SessionRows, rows_of
from ctxlint.trace.summary import Summary, summarise

_BYTES_A_PROCESS = 4_000_000  # below this, a fork costs more than it saves
_MOST_PROCESSES = 8


class Job(Struct, frozen=True):
    readers: Sequence[Reader]
    checks: Sequence[TraceCheck]
    config: Config
    window: Window = Window()
    each_request: bool = False  # keep a row for every request


class _Digest(Struct):
    sessions: list[SessionRows]
    notes: Notes
    claim: Claim


def analyse(
    groups: list[Group], job: Job, processes: int | None = None, progress: Progress | None = None
) -> Summary:
    """With `processes` of None, the size of the files and the number of cores decide."""
    digests: dict[int, _Digest] = {}
    # A pipe can be read only once, so what came from one is kept.
    piped = {at: read_group(g, job.readers) for at, g in enumerate(groups) if not g.is_on_disk}

    def digest_all(copies: dict[int, set[str]]) -> None:
        indexes = list(copies)
        fresh: dict[int, _Digest] = {}

        def work(position: int) -> None:
            at = indexes[position]
            recorder = piped.get(at) or read_group(groups[at], job.readers)
            fresh[at] = _digest(recorder, job, copies[at])

        size = sum(groups[at].size for at in indexes)
        share(
            len(indexes),
            processes or min(cores(), _MOST_PROCESSES, 1 + size // _BYTES_A_PROCESS),
            work,
            lambda: msgspec.msgpack.encode(fresh),
            lambda data: fresh.update(msgspec.msgpack.decode(data, type=dict[int, _Digest])),
            progress,
        )
        digests.update(fresh)

    # Few files repeat another's requests, so all are read as if none did, and those few again.
    digest_all({at: set() for at in range(len(groups))})
    digest_all(copies_in([digests[at].claim for at in range(len(groups))]))
    ordered = [digests[at] for at in range(len(groups))]
    notes = merged_notes([digest.notes for digest in ordered])
    return summarise([rows for digest in ordered for rows in digest.sessions], notes)


def _digest(recorder: Recorder, job: Job, copies: set[str]) -> _Digest:
    digest = _Digest([], recorder.notes, claim_of(recorder))
    for session in sessions_of(recorder, job.window, copies):
        digest.sessions.append(examine(ledger_of(session, job.config), job, digest.notes))
    return digest


def examine(ledger: Ledger, job: Job, notes: Notes) -> SessionRows:
    """Run the checks on a session, and keep what the reports show of it."""
    try:
        findings = findings_of(ledger, job.checks)
    except Exception as error:  # a plugin's check may raise anything
        notes.errors.append(f"{ledger.session.agents[0].path}: a rule failed: {describe(error)}")
        findings = []
    least = job.config.min_confidence.rank
    shown = [finding for finding in findings if finding.confidence.rank >= least]
    return rows_of(ledger, shown, job.each_request)
