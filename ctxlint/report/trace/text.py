"""The terminal report. It leads with the changes that would save most."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import TextIO

from ctxlint.cost.wording import amount, counted
from ctxlint.report.terminal import Style, plain
from ctxlint.report.trace import wording
from ctxlint.report.trace.wording import Figure, Table, cost
from ctxlint.trace.summary import Summary

_ROWS = 10
_FINDINGS_A_RULE = 3
_WIDTH = 100


def write(summary: Summary, out: TextIO) -> None:
    style = Style.of(out)
    sections = _what_if(summary, style) if summary.what_if else _report(summary, style)
    out.write("\n\n".join(filter(None, map("\n".join, sections))) + "\n")


def _what_if(summary: Summary, style: Style) -> Sequence[Iterable[str]]:
    from ctxlint.report.trace import what_if

    assert summary.what_if
    totals, *details = (table_lines(table, style) for table in what_if.tables(summary.what_if))
    remarks = (line for text in what_if.remarks(summary.what_if) for line in _paragraph(text, 2))
    return totals, remarks, *details, _totals(summary, style)


def _report(summary: Summary, style: Style) -> Sequence[Iterable[str]]:
    tables = (
        wording.sources(summary),
        wording.dearest_turns(summary),
        wording.rebuilds(summary, _ROWS, away=False),
        wording.rebuilds(summary, _ROWS, away=True),
        wording.agents(summary, _ROWS),
        wording.wall_time(summary),
    )
    return (
        _changes(summary, style),
        _totals(summary, style),
        *(table_lines(table, style) for table in tables),
        _findings(summary, style),
        wording.scale(summary),
    )


def _paragraph(text: str, indent: int) -> list[str]:
    margin = " " * indent
    return wrap(
        plain(text), _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def _changes(summary: Summary, style: Style) -> Iterator[str]:
    if not summary.changes:
        yield from _paragraph(wording.no_changes(summary), 0)
        return
    yield style.strong("Changes that would save most")
    for rank, change in enumerate(summary.changes, 1):
        share = f"{change.ite / summary.totals.ite:.1%} of the total"
        times = f" in {change.findings:,} findings; the dearest:" if change.findings > 1 else ""
        rule = style.frame(change.rule)
        yield f"  {rank}. {rule}: {cost(change.ite, change.usd)}, {share}{times}"
        yield from _paragraph(change.message, 5)
        yield from _paragraph(f"help: {change.help}", 5)


def _totals(summary: Summary, style: Style) -> Iterator[str]:
    totals = summary.totals
    agents = sum(1 for agent in summary.agents if agent.requests)
    yield style.strong("Totals, measured" if totals.complete else "Totals, measured but incomplete")
    yield (
        f"  {counted(totals.requests, 'request')} by {counted(agents, 'agent')}"
        f" in {counted(totals.sessions, 'session')}"
    )
    yield plain(f"  {amount(totals.ite)} input-token equivalents (ITE), {wording.price(totals)}")
    long = f" ({totals.cache_write_long:,} long-lived)" if totals.cache_write_long else ""
    yield (
        f"  tokens: {totals.input:,} uncached input, {totals.cache_read:,} cache read,"
        f" {totals.cache_write:,} cache write{long}, {totals.output:,} output"
    )
    yield f"  hit rate: {wording.rate(totals.hit_rate)}"
    for remark in wording.remarks(summary.notes):
        yield style.faint(f"  {remark}")


def table_lines(table: Table, style: Style) -> Iterator[str]:
    if not table.rows:
        return
    texts = [
        [cell.text if isinstance(cell, Figure) else plain(cell) for cell in row]
        for row in table.rows
    ]
    widths = [max(map(len, column)) for column in zip(table.columns, *texts, strict=True)]
    aligners = [str.rjust if isinstance(cell, Figure) else str.ljust for cell in table.rows[0]]

    def line(cells: Sequence[str]) -> str:
        padded = (
            pad(cell, width) for pad, cell, width in zip(aligners, cells, widths, strict=True)
        )
        return ("  " + "  ".join(padded)).rstrip()

    yield style.strong(table.title)
    yield style.faint(line(table.columns))
    yield from map(line, texts)
    if table.left_out:
        yield style.faint(f"  and {table.left_out:,} more")
    for note in table.notes:
        yield from map(style.faint, _paragraph(note, 2))


def _findings(summary: Summary, style: Style) -> Iterator[str]:
    if not summary.findings:
        return
    yield style.strong(f"Findings: {len(summary.findings):,}")
    shown: Counter[str] = Counter()
    for finding in summary.findings:
        shown[finding.rule] += 1
        if shown[finding.rule] <= _FINDINGS_A_RULE:
            head = style.level(finding.severity, f"{finding.severity}[{finding.rule}]")
            yield f"  {head} {wording.finding_cost(finding)}"
            yield from _paragraph(finding.message, 4)
            yield style.faint(plain(f"    {finding.agent}, at {finding.path}:{finding.line}"))
    for rule, count in shown.items():
        if count > _FINDINGS_A_RULE:
            yield style.faint(f"  and {count - _FINDINGS_A_RULE:,} more of {rule}")
