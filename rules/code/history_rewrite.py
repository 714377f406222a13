"""A framework's option can keep a sliding window, as AutoGen's buffered context does."""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import exposures, system_texts


@check("history-rewrite", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in exposures(file, "sliding-history"):
        yield Finding(
            message=f"{found.subject} keeps a sliding window of the history",
            primary=found.span.label("once it is full, each turn drops the oldest messages"),
            why="the history then starts differently on every turn, so none of it is reused",
            help=found.hazard.help or "keep the whole history, and summarise in large, rare steps",
            severity=found.severity(),
            confidence=found.confidence,
            estimate=estimates.rewritten_history(rates_for(file.project.config), "turn"),
            evidence=Evidence(texts=system_texts(found.call)),
        )
