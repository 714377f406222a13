"""Where the wall time went: to the model, to tools, or to nobody."""

import math

from msgspec import Struct

from ctxlint.trace.ledger import Account
from ctxlint.trace.model import Session
from ctxlint.trace.rebuilds import INSTANT_SECONDS, waiting_on

_IDLE_SECONDS = 1.0  # a shorter pause is the harness at work


class Spells(Struct):
    """The seconds of each reply, each round of tools, and each pause."""

    model: list[float] = []
    tools: list[float] = []
    idle: list[float] = []


def add_spells(spells: Spells, account: Account, session: Session) -> None:
    """Add the spells that the record has a start and an end for."""
    model, tools, idle = spells.model, spells.tools, spells.idle
    for step in account.steps:
        request, previous = step.request, step.previous
        sent, end = request.time, request.end
        if sent is None:
            continue
        if end is not None and end > sent:
            model.append(end - sent)
        if previous is None or (start := previous.end) is None or sent <= start:
            continue
        done = start
        for call in previous.calls:
            if (end := call.end) is not None and end > done:
                done = end if end < sent else sent
        if (busy := done - start) > INSTANT_SECONDS:
            wait = waiting_on(previous, request, session)
            if wait.call and wait.is_person:
                done = start
        if done > start:
            tools.append(busy)
        if sent - done >= _IDLE_SECONDS:
            idle.append(sent - done)


def percentile(ordered: list[float], share: float) -> float:
    """Return the nearest-rank percentile of sorted values."""
    return ordered[max(math.ceil(share * len(ordered)) - 1, 0)]
