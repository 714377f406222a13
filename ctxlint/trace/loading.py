"""Whole traces in memory, for programs that look across sessions."""

from collections.abc import Sequence

from msgspec import Struct

from ctxlint.config import Config
from ctxlint.errors import UsageError
from ctxlint.trace.accounting import ledger_of
from ctxlint.trace.discovery import find_groups
from ctxlint.trace.ledger import Ledger
from ctxlint.trace.model import Notes
from ctxlint.trace.reading import Window, claim_of, copies_in, merged_notes, read_group, sessions_of
from ctxlint.trace.recorder import KeepText, Kept, Reader


class Trace(Struct, frozen=True):
    ledgers: list[Ledger]  # one for each session
    notes: Notes


def load(
    paths: Sequence[str],
    readers: Sequence[Reader],
    config: Config,
    window: Window,
    keep_text: KeepText | None,
) -> Trace:
    level = Kept.BODIES if keep_text else Kept.FIGURES
    recorders = [read_group(group, readers, level, keep_text) for group in find_groups(paths)]
    copies = copies_in([claim_of(recorder) for recorder in recorders])
    ledgers = [
        ledger_of(session, config)
        for index, recorder in enumerate(recorders)
        for session in sessions_of(recorder, window, copies.get(index, set()))
    ]
    notes = merged_notes([recorder.notes for recorder in recorders])
    if notes.errors:
        raise UsageError(notes.errors[0])
    kept = [
        ledger for ledger in ledgers if ledger.accounts or ledger.unlisted or ledger.session.refused
    ]
    return Trace(kept, notes)
