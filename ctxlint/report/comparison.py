"""A comparison as text, JSON or one HTML page."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import msgspec

from ctxlint.compare.comparison import Comparison, Side
from ctxlint.compare.gate import points
from ctxlint.compare.measures import Measure
from ctxlint.cost.quantities import SECONDS
from ctxlint.cost.wording import amount, dollars
from ctxlint.report.terminal import json_text, plain

_NAMED_TASKS = 10  # JSON names them all
_GATE_WORDS = {
    "passed": "Eligible",
    "failed": "Ineligible",
    "undecided": "Ineligible",
    "unchecked": "Quality was not checked",
}
_TIME_UNITS = ("ms", *SECONDS)
_QUANTILES = {"p50": "median", "p95": "95th percentile"}
_SECTIONS = {"quality": "Quality", "spend": "Spend", "latency": "Latency", "other": "Other"}


def as_json(comparison: Comparison) -> str:
    report = msgspec.to_builtins(comparison)
    for side in ("baseline", "candidate"):
        figures = {measure.name: getattr(measure, side) for measure in comparison.measures}
        report[side] = {"success_rate": None, "usd_per_success": None} | figures | report[side]
    eligible = {"passed": True, "unchecked": None}.get(comparison.gate.status, False)
    document = msgspec.json.encode({"version": 1, "eligible": eligible, **report})
    return json_text(msgspec.json.format(document))


def as_text(comparison: Comparison) -> str:
    lines = [*_headlines(comparison), "", *_sides(comparison), ""]
    heading = _heading(comparison)
    sections = _sections(comparison)
    rows = [heading]
    for title, measures in sections.items():
        rows += [[title], *([f"  {name}", *cells] for name, *cells in measures)]
    lines += _aligned(rows)
    if closing := [*_prefixes(comparison), *_notes(comparison)]:
        lines += ["", *closing]
    return "".join(f"{plain(line)}\n" for line in lines)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()


def as_html(comparison: Comparison) -> str:
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    template = jinja2.Environment(loader=loader, autoescape=True).get_template(
        "comparison.html.jinja"
    )
    return template.render(
        status=comparison.gate.status,
        headlines=list(_headlines(comparison)),
        sides=_sides(comparison),
        heading=_heading(comparison),
        sections=_sections(comparison),
        prefixes=list(_prefixes(comparison)),
        notes=list(_notes(comparison)),
    )


def _headlines(comparison: Comparison) -> Iterator[str]:
    yield f"{_GATE_WORDS[comparison.gate.status]}: {comparison.gate.reason}."
    cost = next((m for m in comparison.measures if m.name.endswith("_per_success")), None)
    if comparison.verdict and cost:
        word = {"cheaper": "Cheaper", "dearer": "Dearer"}.get(comparison.verdict, "No clear change")
        unit = "" if cost.name.startswith("usd") else " ITE"
        yield (
            f"{word}: {_spell(cost, cost.candidate)}{unit} per success,"
            f" against {_spell(cost, cost.baseline)}{unit}."
        )


def _sides(comparison: Comparison) -> list[str]:
    lines = [f"baseline:  {comparison.baseline.path}", f"candidate: {comparison.candidate.path}"]
    if comparison.tasks:
        groups = f" in {comparison.groups:,} groups" if comparison.groups < comparison.tasks else ""
        lines.append(f"paired:    {comparison.tasks:,} tasks{groups}; failures stay in every total")
    return lines


def _heading(comparison: Comparison) -> list[str]:
    return [
        "measured",
        "baseline",
        "candidate",
        "change",
        "",
        *["95% interval"] * bool(comparison.tasks),
    ]


def _sections(comparison: Comparison) -> dict[str, list[list[str]]]:
    sections = {
        title: [_row(measure) for measure in comparison.measures if measure.section == section]
        for section, title in _SECTIONS.items()
    }
    return {title: rows for title, rows in sections.items() if rows}


def _title(measure: Measure) -> str:
    words = measure.name.split("_")
    if measure.section != "latency":
        return " ".join({"usd": "cost", "ite": "ITE"}.get(word, word) for word in words)
    quantile = f", {_QUANTILES[words.pop()]}" if words[-1] in _QUANTILES else ""
    unit = f" ({words.pop()})" if words[-1] in _TIME_UNITS else ""
    name = "wall time" if words == ["wall"] else " ".join(words) or "time"
    return name + unit + quantile


def _row(measure: Measure) -> list[str]:
    relative = ""
    if measure.baseline and measure.change and measure.section != "quality":
        relative = f"{measure.change / abs(measure.baseline):+.1%}"
    bounds = (_spell(measure, end, signed=True) for end in measure.change_interval or ())
    return [
        _title(measure),
        _spell(measure, measure.baseline),
        _spell(measure, measure.candidate),
        _spell(measure, measure.change, signed=True),
        relative,
        " to ".join(bounds),
    ]


def _spell(measure: Measure, value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return "none"
    value = round(value, 9) + 0
    sign = "+" * (signed and value > 0)
    if measure.section == "quality":
        return f"{sign}{points(value)}{' pt' if signed else '%'}"
    if measure.name.startswith("usd"):
        return sign + dollars(value)
    return sign + (amount(value) if abs(value) >= 100 else f"{value:.3g}")


def _prefixes(comparison: Comparison) -> Iterator[str]:
    for difference in comparison.prefixes:
        yield (
            f"{difference.between}: first difference in {difference.where},"
            f" after about {amount(difference.shared_tokens)} shared tokens"
        )
        yield f"  - {difference.first}"
        yield f"  + {difference.second}"


def _notes(comparison: Comparison) -> Iterator[str]:
    if build := comparison.amortisation:
        payback = (
            f" It pays back after {build.break_even_queries:,}." if build.break_even_queries else ""
        )
        yield (
            f"The candidate's costs include a build cost of {dollars(build.build_cost_usd)},"
            f" spread over {build.queries:,} queries.{payback}"
        )
    yield from _task_notes("baseline", comparison.baseline)
    yield from _task_notes("candidate", comparison.candidate)
    yield from comparison.notes


def _task_notes(name: str, side: Side) -> Iterator[str]:
    for tasks, fate in (
        (side.missing, f"Missing from the {name}, and so from the figures"),
        (side.repeated, f"Repeated in the {name}, and counted once, by the mean"),
    ):
        if tasks:
            rest = len(tasks) - _NAMED_TASKS
            more = f" and {rest:,} more (`--format json` names all)" if rest > 0 else ""
            yield f"{fate}: {', '.join(tasks[:_NAMED_TASKS])}{more}."
