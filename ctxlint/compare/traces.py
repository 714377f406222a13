"""Recorded runs as one side's spend, and the comparison of two runs with no results."""

from pathlib import Path

from ctxlint.compare.attempts import spend
from ctxlint.compare.comparison import Comparison, PrefixDifference, Side
from ctxlint.compare.gate import Gate
from ctxlint.compare.measures import COSTS, COUNTS, Measure
from ctxlint.config import Config
from ctxlint.cost.estimates import tokens_in
from ctxlint.cost.rates import Usage
from ctxlint.errors import UsageError
from ctxlint.registry import installed
from ctxlint.trace.ledger import Account, Ledger
from ctxlint.trace.loading import load
from ctxlint.trace.masking import both_sides
from ctxlint.trace.model import Body, Difference
from ctxlint.trace.reading import Window
from ctxlint.trace.wire.difference import first_difference

_SECTIONS = {"tools": "the tools", "system": "the system prompt", "messages": "the messages"}


def read(path: Path, config: Config, notes: list[str], keep_text: bool = False) -> list[Ledger]:
    trace = load([str(path)], installed().trace_readers, config, Window(), keep_text)
    accounts = _accounts(trace.ledgers)
    if not accounts:
        raise UsageError(f"{path}: records no request with token counts")
    notes += [f"The totals are incomplete: {problem}" for problem in trace.notes.problems]
    if trace.notes.uncounted_calls:
        notes.append(f"{path}: {trace.notes.uncounted_calls:,} model calls could not be counted.")
    for model in sorted({model for account in accounts for model in account.unpriced}):
        notes.append(f"No price is known for the model `{model or 'unnamed'}`.")
    return trace.ledgers


def _accounts(ledgers: list[Ledger]) -> list[Account]:
    return [account for ledger in ledgers for account in ledger.accounts + ledger.unlisted]


def measures_of(ledgers: list[Ledger]) -> dict[str, float]:
    accounts = _accounts(ledgers)
    priced = not any(account.unpriced for account in accounts)
    measures = spend(
        sum((account.usage for account in accounts), Usage()),
        sum(account.ite for account in accounts),
        sum(account.usd for account in accounts) if priced else None,
    )
    requests = [step.request for ledger in ledgers for a in ledger.accounts for step in a.steps]
    measures["requests"] = len(requests)
    if not all(request.cache_known for request in requests):
        del measures["cache_hits"], measures["uncached_prefill"]
    if times := [time for request in requests for time in (request.time, request.end) if time]:
        measures["trace_duration_s"] = max(times) - min(times)
    return measures


def compare_traces(baseline: Path, candidate: Path, config: Config) -> Comparison:
    notes: list[str] = []
    runs = [read(path, config, notes, keep_text=True) for path in (baseline, candidate)]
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
        _between(runs[0], runs[1], notes),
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


def _between(
    baseline: list[Ledger], candidate: list[Ledger], notes: list[str]
) -> PrefixDifference | None:
    first, second = (_accounts(run)[0].steps[0] for run in (baseline, candidate))
    old, new = first.request.body, second.request.body
    if old is None or new is None:
        notes.append(
            "The prefixes cannot be compared without request bodies."
            f" The runs open at {first.context:,} and {second.context:,} tokens."
        )
        return None
    difference = first_difference(
        old.blocks[: old.history_start + 1], new.blocks[: new.history_start + 1]
    )
    if difference is None:
        notes.append("Both runs open with the same tools and system prompt.")
        return None
    return _described("Baseline and candidate, request 1", new, difference)


def _within(side: str, run: list[Ledger], notes: list[str]) -> PrefixDifference | None:
    steps = [step for account in _accounts(run) for step in account.steps[1:]]
    bodies = [
        (s.number, s.request.body, s.request.sent.difference) for s in steps if s.request.sent
    ]
    breaks = [(number, body, change) for number, body, change in bodies if body and change]
    if not breaks:
        if bodies:
            notes.append(f"Each of the {side}'s requests extends the one before.")
        return None
    number, body, difference = breaks[0]
    notes.append(
        f"The {side} breaks its prefix on {len(breaks):,} of {len(bodies):,} later requests."
    )
    between = f"The {side}'s request {number} and the one before"
    return _described(between, body, difference)


def _described(between: str, body: Body, difference: Difference) -> PrefixDifference:
    shared = sum(len(block.text) for block in body.blocks[: difference.block]) + difference.offset
    return PrefixDifference(
        between, _SECTIONS[difference.section], tokens_in(shared), *both_sides(difference)
    )
