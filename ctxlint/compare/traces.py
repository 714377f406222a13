"""Recorded runs as one side's spend, and the comparison of two runs with no results."""

from pathlib import Path

from msgspec import Struct

from ctxlint.compare.attempts import spend
from ctxlint.compare.comparison import Comparison, PrefixDifference, Side
from ctxlint.compare.gate import Gate
from ctxlint.compare.measures import COSTS, COUNTS, Measure
from ctxlint.config import Config
from ctxlint.cost.estimates import tokens_in
from ctxlint.cost.rates import Usage
from ctxlint.errors import UsageError
from ctxlint.registry import installed
from ctxlint.trace.discovery import find_groups
from ctxlint.trace.ledger import Ledger
from ctxlint.trace.masking import both_sides
from ctxlint.trace.model import Block, Difference
from ctxlint.trace.recorder import Kept
from ctxlint.trace.sweep import Sweep
from ctxlint.trace.wire.difference import first_difference

_SECTIONS = {"tools": "the tools", "system": "the system prompt", "messages": "the messages"}


class _Break(Struct):
    """The first request of a session that does not extend the one before."""

    request: int
    shared: int  # characters
    difference: Difference


class _Session(Struct):
    """What a comparison needs of one session."""

    usage: Usage
    costs: list[tuple[float, float]]  # the ITE and dollars of each account
    unpriced: list[str]
    requests: int
    cache_known: bool
    times: list[float]  # the first and the last
    opening: int  # tokens
    blocks: tuple[Block, ...] | None  # of the first request, up to its first message
    later_bodies: int
    breaks: int
    first_break: _Break | None


def read(path: Path, config: Config, notes: list[str], kept: Kept = Kept.FIGURES) -> list[_Session]:
    sweep = Sweep(installed().trace_readers, config, kept=kept)
    sessions, left_out = sweep.rows(
        find_groups([str(path)]), lambda ledgers: list(map(_session, ledgers)), _Session
    )
    if left_out.errors:
        raise UsageError(left_out.errors[0])
    if not (sessions := [session for session in sessions if session.costs]):
        raise UsageError(f"{path}: records no request with token counts")
    notes += [f"The totals are incomplete: {problem}" for problem in left_out.problems]
    if left_out.uncounted_calls:
        notes.append(f"{path}: {left_out.uncounted_calls:,} model calls could not be counted.")
    for model in sorted({model for session in sessions for model in session.unpriced}):
        notes.append(f"No price is known for the model `{model or 'unnamed'}`.")
    return sessions


def _session(ledger: Ledger) -> _Session:
    accounts = ledger.accounts + ledger.unlisted
    requests = [request for account in ledger.accounts for request in account.agent.requests]
    times = [time for request in requests for time in (request.time, request.end) if time]
    first = accounts[0].steps[0] if accounts else None
    body = first and first.request.body
    later = [(s, sent) for a in accounts for s in a.steps[1:] if (sent := s.request.sent)]
    breaks = [
        _Break(step.number, _shared(step.request.body.blocks, sent.difference), sent.difference)
        for step, sent in later
        if step.request.body and sent.difference
    ]
    return _Session(
        sum((account.usage for account in accounts), Usage()),
        [(account.ite, account.usd) for account in accounts],
        [model for account in accounts for model in account.unpriced],
        len(requests),
        all(request.cache_known for request in requests),
        [min(times), max(times)] if times else [],
        first.context if first else 0,
        body.blocks[: body.history_start + 1] if body else None,
        len(later),
        len(breaks),
        breaks[0] if breaks else None,
    )


def measures_of(run: list[_Session]) -> dict[str, float]:
    costs = [cost for session in run for cost in session.costs]
    priced = not any(session.unpriced for session in run)
    measures = spend(
        sum((session.usage for session in run), Usage()),
        sum(ite for ite, _ in costs),
        sum(usd for _, usd in costs) if priced else None,
    )
    measures["requests"] = sum(session.requests for session in run)
    if not all(session.cache_known for session in run):
        del measures["cache_hits"], measures["uncached_prefill"]
    if times := [time for session in run for time in session.times]:
        measures["trace_duration_s"] = max(times) - min(times)
    return measures


def compare_traces(baseline: Path, candidate: Path, config: Config) -> Comparison:
    notes: list[str] = []
    runs = [read(path, config, notes, Kept.BODIES) for path in (baseline, candidate)]
    before, after = map(measures_of, runs)
    measures = [
        Measure(
            name,
            "spend" if name in COSTS + COUNTS else "latency",
            before[name],
            after[name],
            after[name] - before[name],
        )
        for name in (*COSTS, *COUNTS, "trace_duration_s")
        if name in before and name in after
    ]
    prefixes = [
        _between(runs[0][0], runs[1][0], notes),
        _within("baseline", runs[0], notes),
        _within("candidate", runs[1], notes),
    ]
    return Comparison(
        gate=Gate(
            "unchecked", "two traces show what the runs cost, and not whether they succeeded"
        ),
        baseline=Side(str(baseline), 1, before),
        candidate=Side(str(candidate), 1, after),
        measures=measures,
        prefixes=[difference for difference in prefixes if difference],
        notes=list(dict.fromkeys(notes)),
    )


def _between(baseline: _Session, candidate: _Session, notes: list[str]) -> PrefixDifference | None:
    old, new = baseline.blocks, candidate.blocks
    if old is None or new is None:
        notes.append(
            "The prefixes cannot be compared without request bodies."
            f" The runs open at {baseline.opening:,} and {candidate.opening:,} tokens."
        )
        return None
    difference = first_difference(old, new)
    if difference is None:
        notes.append("Both runs open with the same tools and system prompt.")
        return None
    return _described("Baseline and candidate, request 1", _shared(new, difference), difference)


def _within(side: str, run: list[_Session], notes: list[str]) -> PrefixDifference | None:
    bodies = sum(session.later_bodies for session in run)
    first = next((session.first_break for session in run if session.first_break), None)
    if first is None:
        if bodies:
            notes.append(f"Each of the {side}'s requests extends the one before.")
        return None
    breaks = sum(session.breaks for session in run)
    notes.append(f"The {side} breaks its prefix on {breaks:,} of {bodies:,} later requests.")
    between = f"The {side}'s request {first.request} and the one before"
    return _described(between, first.shared, first.difference)


def _shared(blocks: tuple[Block, ...], difference: Difference) -> int:
    return sum(len(block.text) for block in blocks[: difference.block]) + difference.offset


def _described(between: str, shared: int, difference: Difference) -> PrefixDifference:
    return PrefixDifference(
        between, _SECTIONS[difference.section], tokens_in(shared), *both_sides(difference)
    )
