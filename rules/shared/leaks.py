"""What the rules on uncapped output and uncapped results say alike."""

from __future__ import annotations

from ctxlint.api import Evidence, Finding, SourceFile, code
from ctxlint.api.cost import estimates, rates_for

_LARGE_TOKENS = 25_000


def leak_finding(file: SourceFile, leak: code.Leak, what: str, help: str) -> Finding:
    tool = f"`{leak.tool}`" if leak.tool else "a tool"
    return Finding(
        message=f"{tool} returns {what} with no cap",
        primary=leak.span.label("the size of this is not bounded"),
        related=leak.related,
        why="it stays in the context, and every later request reads it again",
        help=help,
        confidence=leak.confidence,
        estimate=estimates.carried(rates_for(file.project.config), _LARGE_TOKENS),
        evidence=Evidence(tool=leak.tool),
    )
