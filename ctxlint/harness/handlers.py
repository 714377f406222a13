"""A tool, and the functions that a value given as its handler may be."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import methods_named
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import Node
from ctxlint.code.meanings import functions_meant, meanings
from ctxlint.code.modules import family
from ctxlint.code.scopes import Scope
from ctxlint.patterns import lazy_pattern

DISPATCHER = lazy_pattern(
    r"(?i)_?(?:handle_?)?(?:exec(?:ute)?|run|call|invoke|dispatch|handle)_?tools?(?:_?call)?"
)
HANDLER_NAMES = words(
    """execute _execute aexecute execute_async run _run arun _arun run_async __call__ _call call
    forward function invoke handle handler func fn callback coroutine apply implementation
    on_invoke_tool _invoke run_impl _run_impl execute_impl _execute_impl do_execute doExecute"""
)


class Tool(Struct, frozen=True):
    name: str
    handler: Scope
    declared: Node
    is_guessed: bool = False


def is_dispatcher(tool: Tool) -> bool:
    """Tell whether a handler serves every tool, and not one."""
    return not tool.name or DISPATCHER.fullmatch(tool.name) is not None


def handlers_in(node: Node | None) -> Iterator[Scope]:
    """Yield the functions that a value is, also inside a wrapper such as `traced(handler)`."""
    if isinstance(node, ir.Call) and node.name == "bind":
        yield from handlers_in(node.receiver)
    elif isinstance(node, ir.Call):
        for arg in node.args:
            yield from handlers_in(arg) if not isinstance(arg, ir.Call) else ()
    elif isinstance(node, ir.Items):  # a description, a schema and a handler
        for item in node.items:
            yield from handlers_in(item) if not isinstance(item, (ir.Call, ir.Items)) else ()
    elif isinstance(node, (ir.Name, ir.Attr, ir.Definition)):
        yield from functions_meant(node)
        if isinstance(node, ir.Attr) and not meanings(node) and len(parts(node.name)) > 1:
            namesakes = methods_named(node.project, node.name, family(node.file))
            yield from namesakes if len(namesakes) == 1 else ()
