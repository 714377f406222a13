"""Analyses traces of any size: a group of files at a time, on each core, keeping only rows."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import Struct

from ctxlint.config import Config
from ctxlint.errors import describe
from ctxlint.processes import Progress, cores, share
from ctxlint.rule import TraceCheck
from ctxlint.trace.accounting import ledger_of
from ctxlint.trace.discovery import Group
from ctxlint.trace.findings import TraceFinding, findings_of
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
_BYTES_A_BATCH = 3_000_000
_FEWEST_BATCHES = 16  # for each process, so that they end together
_MOST_PROCESSES = 8


class Job(Struct, frozen=True):
    readers: Sequence[Reader]
    checks: Sequence[TraceCheck]
    config: Config
    window: Window = Window()
    each_request: bool = False  # keep a row for every request


class _Digest(Struct, array_like=True):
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
        size = sum(groups[at].size for at in copies)
        count = processes or min(cores(), _MOST_PROCESSES, 1 + size // _BYTES_A_PROCESS)
        batches = list(
            _batches(copies, groups, min(_BYTES_A_BATCH, size // count // _FEWEST_BATCHES))
        )
        fresh: dict[int, _Digest] = {}

        def work(position: int) -> None:
            batch = batches[position]
            recorders = [piped.get(at) or read_group(groups[at], job.readers) for at in batch]
            found = _digests(recorders, job, [copies[at] for at in batch])
            fresh.update(zip(batch, found, strict=True))

        share(
            len(batches),
            count,
            work,
            lambda: msgspec.msgpack.encode(fresh),
            lambda data: fresh.update(msgspec.msgpack.decode(data, type=dict[int, _Digest])),
            progress and (lambda done, all: progress(done * len(copies) // all, len(copies))),
        )
        digests.update(fresh)

    # Few files repeat another's requests, so all are read as if none did, and those few again.
    digest_all({at: set() for at in range(len(groups))})
    digest_all(copies_in([digests[at].claim for at in range(len(groups))]))
    ordered = [digests[at] for at in range(len(groups))]
    notes = merged_notes([digest.notes for digest in ordered])
    return summarise([rows for digest in ordered for rows in digest.sessions], notes)


def _batches(indexes: Iterable[int], groups: list[Group], enough: int) -> Iterator[list[int]]:
    batch, size = [], 0
    for at in indexes:
        batch.append(at)
        size += groups[at].size
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _digests(recorders: list[Recorder], job: Job, copies: list[set[str]]) -> list[_Digest]:
    """Take all of a batch through each stage in turn, so that its code stays in the CPU's cache."""
    digests = [_Digest([], recorder.notes, claim_of(recorder)) for recorder in recorders]
    ledgers = [
        (digest, ledger_of(session, job.config))
        for digest, recorder, left_out in zip(digests, recorders, copies, strict=True)
        for session in sessions_of(recorder, job.window, left_out)
    ]
    findings = [shown_findings(ledger, job, digest.notes) for digest, ledger in ledgers]
    for (digest, ledger), shown in zip(ledgers, findings, strict=True):
        digest.sessions.append(rows_of(ledger, shown, job.each_request))
    return digests


def shown_findings(ledger: Ledger, job: Job, notes: Notes) -> list[TraceFinding]:
    try:
        findings = findings_of(ledger, job.checks)
    except Exception as error:  # a plugin's check may raise anything
        notes.errors.append(f"{ledger.session.agents[0].path}: a rule failed: {describe(error)}")
        findings = []
    least = job.config.min_confidence
    return [finding for finding in findings if finding.confidence.rank >= least.rank]


def examine(ledger: Ledger, job: Job, notes: Notes) -> SessionRows:
    return rows_of(ledger, shown_findings(ledger, job, notes), job.each_request)
