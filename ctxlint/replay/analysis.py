"""The report on a trace with its projection, from one pass over the files."""

from collections.abc import Sequence

from msgspec import Struct, structs

from ctxlint.errors import UsageError
from ctxlint.replay.changes import Change
from ctxlint.replay.projection import Replayed, project, replay
from ctxlint.trace.analysis import Job
from ctxlint.trace.discovery import Group
from ctxlint.trace.ledger import Ledger
from ctxlint.trace.recorder import Kept
from ctxlint.trace.rows import SessionRows
from ctxlint.trace.summary import Summary, summarise
from ctxlint.trace.sweep import Sweep


class _Session(Struct, array_like=True):
    rows: SessionRows
    replays: list[Replayed]


def analyse_under(
    changes: Sequence[Change], groups: list[Group], sweep: Sweep, job: Job
) -> Summary:
    def examine(ledgers: list[Ledger]) -> list[_Session]:
        pairs = zip(job.examine(ledgers), ledgers, strict=True)
        return [_Session(rows, replay(ledger, changes)) for rows, ledger in pairs]

    sessions, notes = structs.replace(sweep, kept=Kept.LAYOUT).rows(groups, examine, _Session)
    if notes.errors:
        raise UsageError(notes.errors[0])
    summary = summarise([session.rows for session in sessions], notes)
    summary.what_if = project([one for session in sessions for one in session.replays], changes)
    return summary
