"""The functions that a framework or a host calls to get its system prompt."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.harness.arguments import functions_in, meets, parts
from ctxlint.harness.libraries import Callback, Library
from ctxlint.harness.matching import holds, mentions_at, named_uses, names_package, occurrences
from ctxlint.project.source import SourceFile


def callback_texts(file: SourceFile, library: Library, callback: Callback) -> Iterator[Node]:
    """Yield the expressions by which a file's callbacks of one sort give system text."""
    functions = [*_decorated(file, library, callback), *_handlers(file, callback)]
    for function in dict.fromkeys(functions):
        results = [Step(result) for result in function.results]
        for place in callback.returns or ([] if callback.writes else [""]):
            path = tuple(filter(None, place.split(".")))
            yield from (step.node for step in parts(results, path))
        for param in function.params if callback.writes else ():
            for binding in function.bindings(param.name):
                if binding.path and binding.path[0] in callback.writes:
                    yield binding.value


def _decorated(file: SourceFile, library: Library, callback: Callback) -> Iterator[Scope]:
    for name in callback.decorators if names_package(file, library) else ():
        for node, _ in named_uses(file, library, name):
            holder = node.parent
            call = holder if isinstance(holder, ir.Call) and holder.callee is node else None
            if not meets(call, callback.when, callback.unless):
                continue
            if call:
                yield from (function for arg in call.args for function in functions_in(arg))
                holder = call.parent
            if isinstance(holder, ir.Definition):
                yield holder.defined


def _handlers(file: SourceFile, callback: Callback) -> Iterator[Scope]:
    for event in callback.events:
        if not holds(file, event):
            continue
        offsets = list(occurrences(file, event))
        for node in dict.fromkeys(mentions_at(file, event, offsets)):
            if isinstance(node, (ir.Field, ir.Binding)):
                yield from functions_in(node.value)
            elif isinstance(node, ir.Const) and isinstance(node.parent, ir.Call):
                yield from (f for arg in node.parent.args[1:] for f in functions_in(arg))
        for at in offsets:
            method = module_of(file).innermost(at)
            if method.name == event and method.kind is ScopeKind.FUNCTION:
                yield method
