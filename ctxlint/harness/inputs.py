"""How much of a command, path, address or query the model chooses."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import arguments_of
from ctxlint.code.flow import Flow, Frame, Step
from ctxlint.code.ir import THIS, Node, name_of
from ctxlint.code.meanings import constructor
from ctxlint.code.scopes import Scope
from ctxlint.code.values import values

_MODEL_ARGUMENTS = words(
    """arguments input tool_input toolInput tool_args toolArgs function_args input_data args params
    parameters"""
)
_SUBJECT_OPTIONS = words("args cmd command url file path sql query")
# Programs that run whatever they are given.
_INTERPRETERS = words(
    """sh bash zsh dash fish cmd cmd.exe powershell powershell.exe pwsh python python3 node deno ruby
    perl osascript ssh sudo env nohup timeout wsl sandbox-exec bwrap"""
)


class Subject(NamedTuple):
    """What a call acts on."""

    chosen_at: Step | None  # where the model's input enters
    openings: list[str]  # the literal text with which it starts, where that is fixed
    literals: list[str]

    @property
    def programs(self) -> set[str]:
        return {text.split()[0].rpartition("/")[2] for text in self.openings if text.strip()}

    @property
    def is_any_command(self) -> bool:
        """The model can run what it likes, directly or through a shell."""
        if self.programs & _INTERPRETERS or {"exec", "-c"}.intersection(self.literals):
            return self.chosen_at is not None or all(" " not in text for text in self.literals)
        return self.chosen_at is not None and not self.programs


class _Choice(Flow):
    through_unknown = True
    most_steps = 1500

    def __init__(self, is_handler: Callable[[Scope], bool], climbs: int) -> None:
        super().__init__()
        self.is_handler, self.most_climbs = is_handler, climbs
        self.chosen_at: Step | None = None
        self.literals: list[str] = []

    def visit(self, step: Step) -> bool:
        node = step.node
        if (text := ir.text_of(node)) is not None:
            self.literals.append(text)
        elif self._is_model_input(step):
            self.chosen_at = self.chosen_at or step
            return False
        return True

    def _is_model_input(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Param):
            return self.is_handler(node.scope)
        if isinstance(node, ir.Name) and node.name == THIS:
            # A tool that is a schema class holds its arguments in its fields.
            owner, frame = node.scope.owner, step.frame
            while frame and frame.outer:
                frame = frame.outer
            handler = frame.call.scope if frame else node.scope
            in_schema = owner and owner is handler.owner and not constructor(owner)
            if in_schema and self.is_handler(handler) and step.path:
                return (
                    bool(owner)
                    and step.path[0] in _SUBJECT_OPTIONS
                    and not any(p.name in _SUBJECT_OPTIONS for p in handler.params)
                )
        return self.most_climbs == 0 and isinstance(node, ir.Attr) and node.name in _MODEL_ARGUMENTS


def _operands(call: ir.Call, by_receiver: bool) -> list[Node]:
    if by_receiver and call.receiver and not call.args[:1] * (call.name.startswith("readFile")):
        return [call.receiver]
    given = [arg for arg in arguments_of(call) if not isinstance(arg, (ir.Record, ir.Definition))]
    named = [entry.value for entry in call.keywords if entry.name in _SUBJECT_OPTIONS]
    return [*named, *given] or [value for name in ("url", "cmd") if (value := call.option(name))]


def _openings(node: Node, frame: Frame | None, climbs: int, depth: int = 3) -> Iterator[str]:
    for made in values(node, (), frame, climbs) if depth else ():
        value = made.node
        if isinstance(value, (ir.Concat, ir.Items)) and value.children():
            if made.previous is None or not any(_is_addition(s.node) for s in made.route()):
                yield from _openings(value.children()[0], made.frame, climbs, depth - 1)
        elif (text := ir.text_of(value)) and not any(_is_addition(s.node) for s in made.route()):
            yield text
        elif (
            name_of(value) in ("which", "join", "split")
            and isinstance(value, ir.Call)
            and value.args
        ):
            yield from _openings(value.args[0], made.frame, climbs, depth - 1)


def _is_addition(node: Node) -> bool:
    return isinstance(node, ir.Binding) and node.write is not ir.Write.ASSIGN


def subject_of(
    call: ir.Call, frame: Frame | None, is_handler: Callable[[Scope], bool], climbs: int = 0
) -> Subject:
    """Describe the command, path, address or query of a call to a source."""
    operands = _operands(
        call, by_receiver=call.name.startswith("read") or name_of(call.receiver) == "Path"
    )
    if call.name == "request" and len(operands) > 1:
        operands = operands[1:]  # after the HTTP method
    flow = _Choice(is_handler, climbs)
    flow.run(*(Step(operand, frame=frame) for operand in operands))
    openings = list(_openings(operands[0], frame, climbs)) if operands else []
    return Subject(flow.chosen_at, openings, flow.literals)
