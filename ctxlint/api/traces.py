"""Recorded runs: reading them, their ledgers, and what trace checks and readers are made of."""

import os
from collections.abc import Sequence

from ctxlint.config import Config
from ctxlint.trace.file import TraceFile
from ctxlint.trace.findings import Premium, TraceFinding, evidence_of
from ctxlint.trace.ledger import Account, Ledger, Load, Poll, Rebuild, Step, Wait
from ctxlint.trace.loading import Trace, load
from ctxlint.trace.masking import described, quoted, quoted_call
from ctxlint.trace.model import (
    Agent,
    Block,
    Body,
    Difference,
    Marker,
    Request,
    Sent,
    Session,
    ToolCall,
)
from ctxlint.trace.questions import broken_by, is_new_day, large_results, polling
from ctxlint.trace.reading import Window
from ctxlint.trace.rebuilds import cache_age, changes_in
from ctxlint.trace.recorder import Reader, Recorder, Thread, plain_text
from ctxlint.trace.streams import Unreadable

__all__ = [
    "Account",
    "Agent",
    "Block",
    "Body",
    "Difference",
    "Ledger",
    "Load",
    "Marker",
    "Poll",
    "Premium",
    "Reader",
    "Rebuild",
    "Recorder",
    "Request",
    "Sent",
    "Session",
    "Step",
    "Thread",
    "ToolCall",
    "Trace",
    "TraceFile",
    "TraceFinding",
    "Unreadable",
    "Wait",
    "Window",
    "broken_by",
    "cache_age",
    "changes_in",
    "described",
    "evidence_of",
    "is_new_day",
    "large_results",
    "polling",
    "quoted",
    "quoted_call",
    "read_trace",
]


def read_trace(
    paths: Sequence[str | os.PathLike[str]],
    config: Config | None = None,
    *,
    window: Window | None = None,
    keep_text: bool = False,
) -> Trace:
    """Read files and folders in any installed format. Raise `UsageError` if one is no trace.

    With `keep_text`, requests keep their bodies and messages, and calls their results.
    """
    from ctxlint.registry import installed

    named = [os.fspath(path) for path in paths]
    keep = plain_text if keep_text else None
    return load(named, installed().trace_readers, config or Config(), window or Window(), keep)
