"""How much of a command, path, address or query the model chooses."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import arguments_of
from ctxlint.code.flow import Flow, Frame, Step, is_positional
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import THIS, Node, Write, name_of
from ctxlint.code.ir_questions import facts_of
from ctxlint.code.meanings import constructor
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.variables import definition_of
from ctxlint.harness.branches import tool_in_branch
from ctxlint.harness.lost_ends import WRITES
from ctxlint.harness.usual_tools import calls_a_model
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE

_CHECKS = words("test tests pytest lint linter typecheck verify verification")
_MODEL_ARGUMENTS = words("arguments input args params parameters")
_SUBJECT_OPTIONS = words("args cmd command url file path sql query")
# Programs that run whatever they are given, and the variables that hold one.
_INTERPRETERS = words(
    """sh bash zsh dash fish cmd cmd.exe powershell powershell.exe pwsh python python3 node deno
    ruby perl osascript ssh sudo env nohup timeout wsl sandbox-exec bwrap exec cd php"""
)
_INTERPRETER_NAMES = words("shell bash interpreter python")
_PARSES = lazy_pattern(r"(?i)parse|load|validate|^Object|^dict")
_NOT_INPUTS = words("ctx context config deps runtime extra signal state agent")
_SCRIPT_FLAGS = words("-c -lc /c -e -m -Command")
_CHECK_FLAGS = words("--check --version py_compile")
_LINES = words("command commands cmd")
_COMMANDS = _LINES | words("script sql code")
_COMMAND_LINES = words("args argv subcommand")
_REPLIES = words("plan action step reply response decision suggestion")
_ASKS = lazy_pattern(r"(?i)(?:^|_)(?:ask|llm|model|generate|plan|request_next|next_action|decide)")
_PATH = lazy_pattern(r"(?i)path|file")
_SCHEMES = ("http://", "https://")


class Subject(NamedTuple):
    """What a call acts on."""

    chosen_at: Step | None  # where the model's input enters
    is_free: bool  # the model's input is its start: the program, the host, the verb of a query
    is_interpreted: bool  # it starts a shell or an interpreter
    is_fed: bool  # it is given no script, and takes commands on its input
    openings: list[str]  # the literal text with which it may start
    literals: list[str]
    is_a_job: bool  # no literal gives it, and it is a shell's line or is named as a test

    @property
    def leading_words(self) -> set[str]:
        """The words that may name a program, its subcommand or a first flag."""
        said = {word for text in self.literals for word in text.split()[:3]}
        return said | {"test"} if self.is_a_job else said

    @property
    def hands_on_command(self) -> bool:
        """A fixed program is given a command of the model's, for a host or a device to run."""
        at = self.chosen_at
        return at is not None and _input_name(at) in _COMMANDS

    @property
    def hands_on_arguments(self) -> bool:
        """The model writes the whole command line of a fixed program."""
        return self.chosen_at is not None and _input_name(self.chosen_at) in _COMMAND_LINES

    @property
    def hands_on_address(self) -> bool:
        """A fixed service, such as a reader of pages, is given an address of the model's."""
        is_detail = any("?" in text for text in self.literals)
        return self.chosen_at is not None and _input_name(self.chosen_at) == "url" and not is_detail

    @property
    def hands_on_path(self) -> bool:
        at = self.chosen_at
        return at is not None and (self.is_free or bool(_PATH.search(_input_name(at))))

    @property
    def is_any_command(self) -> bool:
        """The model can run what it likes, directly or through a shell."""
        if self.is_interpreted:
            # A name that is filled into a script of the program's own is no command.
            route = self.chosen_at.route() if self.chosen_at else ()
            starts = (
                ir.text_of(s.node.parts[0])
                for s in route
                if isinstance(s.node, ir.Concat) and s.node.parts
            )
            is_filled_in = any(" " in (text or "").strip() for text in starts)
            return (
                self.hands_on_command
                or self.is_free
                or (self.chosen_at is not None and not is_filled_in)
                or self.is_fed
            )
        return self.is_free


class _Choice(Flow):
    """The mark says that the value does not stand at the start of the subject."""

    through_unknown = True
    most_steps = 1500
    most_hops = 4

    def __init__(self, is_handler: Callable[[Scope], bool], climbs: int) -> None:
        super().__init__()
        self.is_handler, self.most_climbs = is_handler, climbs
        self.chosen: list[Step] = []
        self.texts: list[Step] = []
        self.names_interpreter = False
        self.names_check = False

    def visit(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, (ir.Name, ir.Attr)) and not (step.mark or self.names_check):
            self.names_check = _names_a_check(step)
        if ir.text_of(node) is not None:
            self.texts.append(step)
        elif self._is_model_input(step):
            self.chosen.append(step)
            return False
        elif isinstance(node, ir.Binding):
            step.mark = step.mark or (node.write is not Write.ASSIGN and not step.path)
        elif not step.mark and not step.path:
            return self._from_start(step)
        return True

    def _from_start(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, (ir.Name, ir.Attr)):
            is_self = node.source_text == "sys.executable"
            self.names_interpreter |= is_self or last_word(node.name) in _INTERPRETER_NAMES
        elif isinstance(node, ir.Call) and node.receiver and node.name in ("replace", "format"):
            self.follow(step, node.receiver, ())
            step.mark = True
            self.follow_all(step, node.children()[1:], ())
            return False
        elif isinstance(node, ir.Call) and node.name == "Request" and node.args:
            self.follow(step, node.args[0], ())  # its body and headers choose no address
            return False
        elif isinstance(node, (ir.Concat, ir.Items)):
            parts = [part for part in node.children() if ir.text_of(part) not in _SCHEMES]
            self.follow_all(step, parts[:1], ())
            step.mark = True
            self.follow_all(step, parts[1:], ())
            return False
        return True

    def functions_of(self, step: Step, call: ir.Call) -> list[Scope]:
        """A validator that is bundled with the program is still a library."""
        is_validator = call.receiver and call.name in ("parse", "safeParse")
        return [] if is_validator else super().functions_of(step, call)

    def library_call(self, step: Step, call: ir.Call) -> None:
        """Parsing and validating hand the model's input on, whatever part is asked for."""
        if step.path and _PARSES.search(call.name):
            self.follow_all(step, call.args[:1], step.path[-1:])
        super().library_call(step, call)

    def _is_model_input(self, step: Step) -> bool:
        node = step.node
        if isinstance(node, ir.Param):
            return last_word(node.name) not in _NOT_INPUTS and self.is_handler(node.scope)
        if not isinstance(node, (ir.Name, ir.Attr)) or not step.path:
            return False
        if step.path[0] in _LINES and _is_reply(node):
            return calls_a_model(node.project)  # the model answers with a command, not a tool call
        if node.name == THIS:
            return step.path[0] in _SUBJECT_OPTIONS and self._is_schema_class(step)
        is_subject = step.path[0] in _SUBJECT_OPTIONS | _COMMANDS and isinstance(
            definition_of(node), ir.Param
        )
        if (is_subject or last_word(node.name) in _MODEL_ARGUMENTS) and tool_in_branch(node):
            return True
        # Out among the callers, `args` may be those of the command line.
        is_ours = isinstance(node, ir.Attr) and name_of(node.base) != THIS
        return not self.most_climbs and is_ours and last_word(node.name) in _MODEL_ARGUMENTS

    def _is_schema_class(self, step: Step) -> bool:
        """Tell whether `self` is a tool that holds its arguments in its fields."""
        frame = step.frame
        while frame and frame.outer:
            frame = frame.outer
        handler = frame.call.scope if frame else step.node.scope
        owner = handler.owner
        return (
            owner is not None
            and owner is step.node.scope.owner
            and self.is_handler(handler)
            and not constructor(owner)
            and not any(param.name in _SUBJECT_OPTIONS for param in handler.params)
        )


def _input_name(step: Step) -> str:
    return next(
        (part for part in reversed(step.path) if not is_positional(part)), name_of(step.node)
    )


def _names_a_check(step: Step) -> bool:
    """Recognise `test_command`, and a `command` that is read in `run_tests`."""
    said = words_in(_input_name(step))
    return bool(said & _LINES and (said | words_in(step.node.scope.named.name)) & _CHECKS)


def _is_given_a_line(run: ir.Call) -> bool:
    shell = run.option("shell")
    is_shell = run.name.endswith("_shell") or (isinstance(shell, ir.Const) and bool(shell.value))
    # A setting such as `login_command` names one purpose, and may print little.
    given = (last_word(a.name) if isinstance(a, ir.Name) else name_of(a) for a in run.args[:1])
    return is_shell and not _LINES.isdisjoint(given)


def _rank(step: Step) -> tuple[bool, bool]:
    name = _input_name(step)
    return name not in _COMMANDS, name not in _COMMAND_LINES


def _is_reply(node: ir.Name | ir.Attr) -> bool:
    made = definition_of(node)
    asked = isinstance(made, ir.Call) and _ASKS.search(made.name) is not None
    if asked or last_word(node.name) not in _REPLIES:
        return asked
    # Where a model calls tools, a plan or a step with a command is the program's own.
    return not any(node.project.holds(word, CODE) for word in (b"tool_calls", b"tool_use"))


def _operands(call: ir.Call) -> Iterator[tuple[Node, ir.Path]]:
    """Yield what names the subject, the part that leads first."""
    if call.receiver and (
        call.name in ("read_text", "read_bytes") or name_of(call.receiver) == "Path"
    ):
        yield call.receiver, ()
        return
    if call.name == "all" and isinstance(call.receiver, ir.Call):
        call = call.receiver  # a prepared statement, whose own arguments are only bound values
    yield from ((entry.value, ()) for entry in call.keywords if entry.name in _SUBJECT_OPTIONS)
    args = arguments_of(call)
    for arg in args[1:] if call.name == "request" and len(args) > 1 else args:
        if isinstance(arg, ir.Record):
            yield from (
                (entry.value, ())
                for entry in arg.fields
                if entry.name in ("url", "cmd", "command", "name")
            )
        elif not isinstance(arg, ir.Definition):
            yield arg, ()
    yield from ((entry, ("url",)) for entry in call.keywords if entry.name is None)


def _scripts(run: ir.Call) -> Iterator[Node]:
    """Yield what an interpreter may run unnamed: its input, and the files written before it."""
    yield from filter(None, [run.option("input")])
    for call in facts_of(run).calls if run.scope.kind is ScopeKind.FUNCTION else ():
        if call.name in WRITES and call.end <= run.start:
            yield from call.args[1:2] if call.name.startswith("writeFile") else call.args[:1]


def _written_code(
    run: ir.Call, frame: Frame | None, is_handler: Callable[[Scope], bool], climbs: int
) -> Step | None:
    """Return where the model's code enters, if it reaches an interpreter by a file or a pipe."""
    flow = _Choice(is_handler, climbs)
    flow.run(*(Step(script, (), frame, True) for script in _scripts(run)))
    return next((at for at in flow.chosen if last_word(_input_name(at)) in _COMMANDS), None)


def subject_of(
    call: ir.Call, frame: Frame | None, is_handler: Callable[[Scope], bool], climbs: int = 0
) -> Subject:
    """Describe the command, path, address or query of a call to a source."""
    flow = _Choice(is_handler, climbs)
    flow.run(*(Step(node, path, frame, i > 0) for i, (node, path) in enumerate(_operands(call))))
    literals = [ir.text_of(step.node) or "" for step in flow.texts]
    openings = [
        text
        for text, step in zip(literals, flow.texts, strict=True)
        if not step.mark and not step.path and text.strip() and not _is_argument(step)
    ]
    programs = {text.split()[0].rpartition("/")[2] for text in openings}
    chosen_at = min(flow.chosen, key=_rank, default=None)
    # `docker exec` runs anything only if it starts a shell, or is given a command.
    is_open = not _INTERPRETERS.isdisjoint(set(literals) - {"exec"}) or (
        chosen_at is not None and not all(_rank(chosen_at))
    )
    interprets = (
        flow.names_interpreter or bool(programs & _INTERPRETERS) or ("exec" in literals and is_open)
    )
    if (
        interprets
        and _CHECK_FLAGS.isdisjoint(literals)
        and not (chosen_at and not _rank(chosen_at)[0])
    ):
        chosen_at = _written_code(call, frame, is_handler, climbs) or chosen_at
    has_own_script = any(text.startswith(("import ", "from ")) for text in literals)
    # In `python fit.py --name {name} --size {size}`, the model gives only the options of a script.
    has_options = sum(text.startswith("--") for text in literals) > 2 and _SCRIPT_FLAGS.isdisjoint(
        literals
    )
    has_own_script = has_own_script or (
        has_options and chosen_at is not None and all(_rank(chosen_at))
    )
    listed = any(isinstance(step.node.parent, ir.Items) and not step.mark for step in flow.texts)
    # In `["bash", script, name]` too, unless the model gives code, a file or the arguments.
    if listed and chosen_at and all(_rank(chosen_at)) and not _PATH.search(_input_name(chosen_at)):
        has_own_script = has_own_script or not any(
            text.startswith(("-", "/c")) for text in literals
        )
    return Subject(
        chosen_at=chosen_at,
        is_free=not listed and any(not step.mark for step in flow.chosen),
        is_interpreted=interprets and not has_own_script and _CHECK_FLAGS.isdisjoint(literals),
        is_fed=b"stdin" in call.file.words
        and bool(programs)
        and (call.name not in ("run", "check_output") or call.option("input") is not None)
        and _SCRIPT_FLAGS.isdisjoint(literals)
        and all(" " not in text for text in literals),
        openings=openings,
        literals=literals,
        is_a_job=not openings and (flow.names_check or _is_given_a_line(call)),
    )


def _is_argument(step: Step) -> bool:
    """Tell the text in `command.replace("rm", "")` from the command."""
    call = step.node.parent
    return isinstance(call, ir.Call) and call.name in ("replace", "split", "sub", "strip", "join")
