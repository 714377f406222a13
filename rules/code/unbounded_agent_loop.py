"""Some frameworks run the loop with no cap unless one is given, as `tool_runner` does."""

from collections.abc import Iterator

from ctxlint.api import CODE, Evidence, Finding, SourceFile, check
from ctxlint.api.requests import exposures, system_texts


@check("unbounded-agent-loop", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in exposures(file, "no-step-limit"):
        call = found.call
        option = next((f"`{name}`" for name in call.form.step_limit), "a step limit")
        yield Finding(
            message=f"`{call.name}` leaves the agent's loop with no practical limit on steps",
            primary=found.span.label("only the model can end the run"),
            why="a run that goes in circles pays for its whole context again at every step",
            help=found.hazard.help or f"set {option}, at about twice the p95 of good runs",
            severity=found.severity(),
            confidence=found.confidence,
            evidence=Evidence(texts=system_texts(call)),
        )
