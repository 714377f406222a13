"""Findings with their source, their route and their remedy. Copies of a fault are folded."""

import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import TextIO
from unicodedata import combining, east_asian_width

from ctxlint.findings import Finding, Label
from ctxlint.report.quoting import shown_line
from ctxlint.report.summary import closing_line, footnotes, place
from ctxlint.report.terminal import Style, plain
from ctxlint.results import Report

_WIDTH = 100
_LINE_WINDOW = 120  # of a longer line, only the part around the span is shown
_LEAD_IN = 40
_MOST_STEPS = 6
_MOST_COPIES = 5


def write(report: Report, out: TextIO) -> None:
    style = Style.of(out)
    groups: dict[str | int, list[Finding]] = {}
    for number, finding in enumerate(report.findings):
        groups.setdefault(finding.group or number, []).append(finding)
    for finding, *copies in groups.values():
        out.write("\n".join(diagnostic(finding, copies, report, style)) + "\n\n")
    out.write(closing_line(report) + "\n")
    out.writelines(f"{style.strong('help')}: {step}\n" for step in _next_steps(report))


def _next_steps(report: Report) -> Iterator[str]:
    if report.hidden:
        yield "`--min-confidence low` shows what is hidden"
    counts = dict(report.recognised)
    is_whole_project = counts.pop("file", 0) == len(report.files)
    found = report.findings or report.hidden or report.suppressed or report.baselined
    if is_whole_project and not (found or report.fixed or any(counts.values())):
        yield "no agent was recognised; if there is one, set `prompts` or `libraries` in the config"


def diagnostic(
    finding: Finding, copies: list[Finding], report: Report, style: Style
) -> Iterator[str]:
    paint = partial(style.level, finding.severity)
    margin = " " * max(len(str(label.span.line)) for label in (finding.primary, *finding.related))
    yield paint(f"{finding.severity}[{finding.rule}]") + style.strong(f": {plain(finding.message)}")
    yield f"{margin}{style.frame('-->')} {plain(place(finding.primary.span, report))}"
    yield from _snippet(finding.primary, "^", paint, margin, report, style)
    # A long route keeps its first steps and its end.
    skipped = range(_MOST_STEPS - 2, len(finding.related) - 1)
    for number, step in enumerate(finding.related):
        if len(skipped) < 2 or number not in skipped:
            yield f"{margin}{style.frame(':::')} {plain(place(step.span, report))}"
            yield from _snippet(step, "-", style.frame, margin, report, style)
        elif number == skipped[0]:
            yield f"{margin}{style.frame('...')} {len(skipped)} more steps, which JSON output lists"
    notes = list(footnotes(finding))
    if copies:
        places = [place(copy.primary.span, report) for copy in copies[:_MOST_COPIES]]
        rest = len(copies) - len(places)
        notes.append(("also at", ", ".join(places) + (f" and {rest} more" if rest else "")))
    notes.append(("note", f"{finding.confidence} confidence; see `ctxlint explain {finding.rule}`"))
    for title, text in notes:
        first, *wrapped = _wrapped(text, _WIDTH - len(title))
        yield f"{margin} {style.frame('=')} {style.strong(title)}: {first}"
        yield from (f"{margin}{' ' * (len(title) + 5)}{line}" for line in wrapped)


def _wrapped(text: str, width: int) -> list[str]:
    """Keep a remark's line breaks, and never break a piece of code that is meant to be pasted."""
    lines = []
    for line in text.split("\n"):
        # `plain` leaves no NUL, so one can stand for the spaces between backticks.
        parts = plain(line).split("`")
        parts[1:-1:2] = [code.replace(" ", "\0") for code in parts[1:-1:2]]
        lines += textwrap.wrap(
            "`".join(parts), width, break_long_words=False, break_on_hyphens=False
        )
    return [line.replace("\0", " ") for line in lines] or [""]


def _snippet(
    label: Label, mark: str, paint: Callable[[str], str], margin: str, report: Report, style: Style
) -> Iterator[str]:
    span = label.span
    start = span.column - 1
    line = shown_line(report.files[span.path], span.line, start)
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    first = max(0, start - _LEAD_IN) if len(line) > _LINE_WINDOW else 0
    last = first + _LINE_WINDOW
    before, inside, after = (
        plain(part.replace("\t", "    "))
        for part in (line[first:start], line[start : min(end, last)], line[end:last])
    )
    before = ("…" if first else "") + before
    after += "…" if last < len(line) else ""
    bar = style.frame(f"{margin} |")
    underline = f"{mark * max(1, _cells(inside))} {plain(label.message)}".rstrip()
    yield bar
    yield f"{style.frame(f'{span.line:>{len(margin)}} |')} {before}{inside}{after}".rstrip()
    yield f"{bar} {' ' * _cells(before)}{paint(underline)}"
    yield bar


def _cells(text: str) -> int:
    """Return the width of a text in a terminal."""
    return sum(1 + (east_asian_width(char) in "WF") for char in text if not combining(char))
