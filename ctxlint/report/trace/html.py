"""One page that needs no other file and no network."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ctxlint.cost.wording import amount
from ctxlint.report.terminal import plain
from ctxlint.report.trace import chart, what_if, wording
from ctxlint.report.trace.wording import Figure, Table
from ctxlint.trace.summary import Summary

_CHARTS = 48
_ROWS = 2_000


def write(summary: Summary, out: TextIO) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    script = templates.get_template("sort.js.jinja").render()
    pairs = [
        pair for pair in zip(summary.agents, summary.requests, strict=True) if pair[0].requests
    ]
    pairs.sort(key=lambda pair: -pair[0].ite)
    page = templates.get_template("page.html.jinja").render(
        summary=summary,
        wording=wording,
        amount=amount,
        size=chart,
        charts=[(agent, chart.chart_of(requests)) for agent, requests in pairs[:_CHARTS]],
        uncharted=len(pairs[_CHARTS:]),
        tables=(
            wording.agents(summary, _ROWS),
            _findings(summary),
            wording.dearest_turns(summary),
            wording.rebuilds(summary, _ROWS, away=False),
            wording.rebuilds(summary, _ROWS, away=True),
            wording.wall_time(summary),
        ),
        what_if=what_if,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    out.write(page + "\n")


def _findings(summary: Summary) -> Table:
    return Table(
        "Findings",
        ("agent", "rule", "severity", "ITE", "shared ITE", "what happened"),
        [
            (
                wording.label(finding.session, finding.agent, summary),
                finding.rule,
                str(finding.severity),
                Figure(amount(finding.ite), finding.ite),
                Figure(
                    amount(finding.shared_ite) if finding.shared_ite else "", finding.shared_ite
                ),
                finding.message,
            )
            for finding in summary.findings[:_ROWS]
        ],
        len(summary.findings[_ROWS:]),
    )
