"""The comparison of two sets of results: the gate, the figures and the verdict on cost."""

import math
from typing import Literal

from msgspec import Struct

from ctxlint.compare import gate
from ctxlint.compare.attempts import Results
from ctxlint.compare.measures import COSTS, COUNTS, Measure, Measurer
from ctxlint.compare.pairing import Pairing
from ctxlint.errors import UsageError

Verdict = Literal["cheaper", "dearer", "unclear"]


class Terms(Struct, frozen=True):
    margin: float = 0.05
    min_success: float | None = None
    build_cost: float = 0  # dollars that the candidate spends once
    queries: int = 1  # over which the build cost is spread


class Side(Struct, frozen=True):
    path: str
    attempts: int
    totals: dict[str, float]
    missing: list[str] = []  # tasks that only the other side has
    repeated: list[str] = []


class Amortisation(Struct, frozen=True):
    build_cost_usd: float
    queries: int
    break_even_queries: int | None


class PrefixDifference(Struct, frozen=True):
    """Where two prompts first differ."""

    between: str
    where: str
    shared_tokens: int  # estimated from characters
    first: str  # masked excerpts
    second: str


class Comparison(Struct, frozen=True, kw_only=True):
    gate: gate.Gate
    verdict: Verdict | None = None  # on cost per success, for an eligible candidate only
    tasks: int = 0
    groups: int = 0
    baseline: Side
    candidate: Side
    measures: list[Measure]
    amortisation: Amortisation | None = None
    prefixes: list[PrefixDifference] = []
    notes: list[str]


def compare(baseline: Results, candidate: Results, terms: Terms) -> Comparison:
    pairing = Pairing(baseline, candidate)
    notes = list(dict.fromkeys(baseline.notes + candidate.notes))
    names = _shared_measures(pairing, notes)
    if terms.build_cost and "usd" not in names:
        raise UsageError(
            "--build-cost needs dollar costs: add `cost_usd` or `model` to the results"
        )
    measures = Measurer(pairing, terms.build_cost / terms.queries).measures(names)
    by_name = {measure.name: measure for measure in measures}

    quality = gate.judge(pairing, measures[0], terms.margin, terms.min_success)
    cost = by_name.get("usd_per_success") or by_name.get("ite_per_success")
    if cost is None:
        notes.append("No cost is compared: give both sides `trace`, token columns or `cost_usd`.")
    passed = quality.status == "passed"
    if passed and (warning := gate.blind_spot(pairing, measures[0], terms.margin)):
        notes.append(warning)
    return Comparison(
        gate=quality,
        verdict=_verdict(cost) if passed and cost else None,
        tasks=len(pairing.tasks),
        groups=len(pairing.groups),
        baseline=_side(pairing, 0, baseline.path, names),
        candidate=_side(pairing, 1, candidate.path, names),
        measures=measures,
        amortisation=_amortisation(by_name, terms, passed) if terms.build_cost else None,
        notes=notes,
    )


def _shared_measures(pairing: Pairing, notes: list[str]) -> list[str]:
    """Return the measures that every paired attempt has, and note the others."""
    kinds = {tuple(attempt.measures) for attempts in pairing.attempts for attempt in attempts}
    seen = {name for kind in kinds for name in kind}
    shared = seen.intersection(*kinds)
    if partial := sorted(seen - shared):
        names = ", ".join(f"`{name}`" for name in partial)
        notes.append(f"Not compared, because one side or some rows lack it: {names}.")
    known = [name for name in COSTS + COUNTS if name in shared]
    return known + sorted(shared.difference(known))


def _side(pairing: Pairing, side: int, path: str, names: list[str]) -> Side:
    attempts = pairing.attempts[side]
    totals: dict[str, float] = {"successes": sum(attempt.success for attempt in attempts)}
    for name in names:
        if name in COSTS + COUNTS:
            totals[name] = math.fsum(pairing.values(side, name))
    missing = pairing.only_baseline if side else pairing.only_candidate
    return Side(path, len(attempts), totals, missing, pairing.repeated[side])


def _verdict(cost: Measure) -> Verdict:
    lowest, highest = cost.change_interval or (0, 0)
    noise = 1e-9 * (cost.baseline or 0)
    return "cheaper" if highest < -noise else "dearer" if lowest > noise else "unclear"


def _amortisation(by_name: dict[str, Measure], terms: Terms, eligible: bool) -> Amortisation:
    saving = terms.build_cost / terms.queries - (by_name["usd_per_attempt"].change or 0)
    pays_back = eligible and saving > 1e-12
    break_even = math.ceil(round(terms.build_cost / saving, 6)) if pays_back else None
    return Amortisation(terms.build_cost, terms.queries, break_even)
