"""What would tell a request's conversation from others in a recorded run."""

from ctxlint.code.ir import Node
from ctxlint.harness.prefixes import prefixes
from ctxlint.harness.routes import telling_texts
from ctxlint.harness.volatility import content_of


def system_lines(request: Node | None) -> tuple[str, ...]:
    """Return lines of the system prompt that is sent by a request's function, or by its file."""
    if request is None:
        return ()
    sinks = [sink for sink in prefixes(request.file) if sink.part == "system"]
    own = [sink for sink in sinks if sink.node.scope is request.scope] or sinks[:1]
    return telling_texts([str(text.value) for sink in own for text in content_of(sink).literals])
