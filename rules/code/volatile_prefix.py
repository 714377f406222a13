"""A framework's option can put the value there, as agno's `add_datetime_to_context` does."""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, Severity, SourceFile, check
from ctxlint.api.cost import estimates, rates_for
from ctxlint.api.requests import exposures, system_texts


@check("volatile-prefix", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in exposures(file, "clock", "live-state"):
        is_clock = found.hazard.kind == "clock"
        remedy = "switch it off, and put what the model needs in the newest user message"
        if found.hazard.time_format:
            remedy = f"set `{found.hazard.time_format}` to a date alone, or {remedy}"
        yield Finding(
            message=f"{found.subject} puts {'the clock' if is_clock else 'live state'} in the"
            " system prompt",
            primary=found.span.label(f"{found.call.library.name} reads it anew for each run"),
            why="the cache is reused only up to the first difference, so the history is paid for"
            " again",
            help=found.hazard.help or remedy,
            severity=found.severity(Severity.ERROR if is_clock else Severity.WARNING),
            confidence=found.confidence,
            estimate=estimates.broken_prefix(
                rates_for(file.project.config), "session" if found.hazard.minor else "turn"
            ),
            evidence=Evidence(texts=system_texts(found.call)),
        )
