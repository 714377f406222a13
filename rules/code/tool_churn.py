"""A framework's option can choose the tools anew at each step: `activeTools`, a tool retriever."""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import exposures, system_texts


@check("tool-churn", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in exposures(file, "varying-tools"):
        yield Finding(
            message=f"{found.subject} changes the tool list inside a conversation",
            primary=found.span.label("the tools are chosen anew for each request"),
            why="tools come first in a request, so a change loses the whole cache",
            help=found.hazard.help or "choose the tools once for a conversation",
            severity=found.severity(),
            confidence=found.confidence,
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(texts=system_texts(found.call)),
        )
