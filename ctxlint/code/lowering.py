"""What the front ends share: building IR nodes and recording the facts of one part of a scope."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, ClassVar, Self, TypeVar

from tree_sitter import Node as Syntax

from ctxlint.code import ir
from ctxlint.code.escapes import unescape
from ctxlint.code.ir import ANY, Block, BlockKind, Facts, Node, Write
from ctxlint.code.scopes import Part, Scope, ScopeKind

N = TypeVar("N", bound=Node)
Handler = Callable[[Any, Syntax], Node | None]

_WRITING_METHODS = {
    **dict.fromkeys(["append", "appendleft", "push", "unshift", "add", "insert"], Write.INSERT),
    **dict.fromkeys(["set", "setdefault", "put", "put_nowait"], Write.INSERT),
    **dict.fromkeys(["extend", "update", "write"], Write.EXTEND),
}
_KEYED_METHODS = frozenset({"set", "setdefault", "insert"})
_OPERATORS = {"===": "==", "!==": "!=", "&&": "and", "!": "not", "is": "==", "is not": "!="}
_LONGEST_WORD = 60
_DEEPEST_SCOPE = 100
_start_of = attrgetter("start")


def handles(*syntax_types: str) -> Callable[[Handler], Handler]:
    def mark(method: Handler) -> Handler:
        method.syntax_types = syntax_types  # type: ignore[attr-defined]
        return method

    return mark


def parts_of(syntax: Syntax) -> list[Syntax]:
    """Return the named children, without comments."""
    children = syntax.named_children
    for child in children:
        if child.is_extra:
            return [each for each in children if not each.is_extra or each.is_error]
    return children


class Lowering:
    handlers: ClassVar[dict[str, Handler]]

    def __init_subclass__(cls) -> None:
        methods = [getattr(cls, name) for name in dir(cls)]
        cls.handlers = {kind: m for m in methods for kind in getattr(m, "syntax_types", ())}

    def __init__(self, scope: Scope, base: int) -> None:
        self.scope = scope
        self.base = base  # where the parsed text begins in the file
        self.data = scope.file.data
        self.facts = Facts()
        self.mentions = self.facts.mentions
        self.block = Block(BlockKind.BODY, scope, None, scope.start, scope.end)

    def run(self, part: Part, lower: Callable[[Self], object]) -> Facts:
        try:
            if any(islice(self.scope.outwards(), _DEEPEST_SCOPE, None)):
                raise RecursionError
            lower(self)
        except RecursionError:
            line = self.scope.file.position(part.start)[0]
            part.problem = f"the code from line {line} is nested too deeply to analyse in full"
        self.facts.scopes.sort(key=_start_of)
        self.facts.sentences.sort(key=_start_of)
        return self.facts

    def lower(self, syntax: Syntax | None) -> Node:
        """Lower an expression or a statement. Syntax with no handler is searched for more."""
        if syntax is None:
            return Node(self.block.start, self.block.start, self.block)
        handler = self.handlers.get(syntax.type)
        if handler is not None:
            return handler(self, syntax) or Node(*self.at(syntax))
        self._search(syntax)
        return Node(*self.at(syntax))

    def _search(self, syntax: Syntax) -> None:
        """Lower what some syntax holds for its facts alone."""
        handlers = self.handlers
        for child in syntax.named_children:
            if handler := handlers.get(child.type):
                handler(self, child)
            else:
                self._search(child)

    def child(self, syntax: Syntax, field: str) -> Node:
        return self.lower(syntax.child_by_field_name(field))

    def variable(self, syntax: Syntax) -> ir.Name:
        """Lower an identifier. Half of all nodes are these, so no helper is called."""
        start, end = syntax.start_byte + self.base, syntax.end_byte + self.base
        name = self.data[start:end].decode()
        node = ir.Name(start, end, self.block, name)
        self.mentions.setdefault(name, []).append(node)
        return node

    def optional(self, syntax: Syntax | None) -> Node | None:
        return None if syntax is None else self.lower(syntax)

    def at(self, syntax: Syntax) -> tuple[int, int, Block]:
        return syntax.start_byte + self.base, syntax.end_byte + self.base, self.block

    def text(self, syntax: Syntax | None) -> str:
        if syntax is None:
            return ""
        return self.data[syntax.start_byte + self.base : syntax.end_byte + self.base].decode()

    def adopt(self, node: N) -> N:
        for child in node.children():
            child.parent = node
        return node

    def mention(self, word: str, node: N) -> N:
        self.mentions.setdefault(word, []).append(node)
        return node

    def name(self, syntax: Syntax, name: str) -> ir.Name:
        return self.mention(name, ir.Name(*self.at(syntax), name))

    def attr(self, syntax: Syntax, base: Node, name: str) -> ir.Attr:
        start, end = syntax.start_byte + self.base, syntax.end_byte + self.base
        base.parent = node = ir.Attr(start, end, self.block, base, name)
        self.mentions.setdefault(name, []).append(node)
        return node

    def index(self, syntax: Syntax, base: Node, key: Node | None) -> Node:
        if isinstance(key, ir.Const) and isinstance(key.value, (str, int)):
            return self.attr(syntax, base, str(key.value))
        return self.adopt(ir.Index(*self.at(syntax), base, key))

    def field(self, syntax: Syntax, key: str | Node | None, value: Node) -> ir.Field:
        name = key if isinstance(key, str) or key is None else ir.text_of(key)
        computed = key if name is None and isinstance(key, Node) else None
        node = self.adopt(ir.Field(*self.at(syntax), name, value, computed))
        if name is None:
            return node
        self.name_function(value, name)
        return self.mention(name, node)

    def spread(self, syntax: Syntax) -> ir.Spread:
        return self.adopt(ir.Spread(*self.at(syntax), self.lower(syntax.named_children[-1])))

    def string(self, start: int, end: int, raw: bool = False) -> ir.Const:
        """Make a constant of the text between two offsets of the parsed text."""
        start, end = start + self.base, end + self.base
        text = self.data[start:end].decode()
        node = ir.Const(start, end, self.block, text if raw else unescape(text), raw, start)
        if len(text) < _LONGEST_WORD and " " not in text:
            return self.mention(text, node)
        self.facts.sentences.append(node)
        return node

    def joined(self, syntax: Syntax, parts: list[Node]) -> Node:
        """Make the node of a string literal from its text and slots."""
        if len(parts) == 1 and isinstance(parts[0], ir.Const):
            parts[0].start, parts[0].end, _ = self.at(syntax)
            return parts[0]
        return self.adopt(ir.Concat(*self.at(syntax), parts, interpolated=True))

    def number(self, syntax: Syntax) -> Node:
        text = self.text(syntax).replace("_", "")
        try:
            value = int(text, 0) if text.isdigit() or text[1:2] in "xob" else float(text)
        except ValueError:
            return Node(*self.at(syntax))
        return ir.Const(*self.at(syntax), value)

    def binary(self, syntax: Syntax) -> Node:
        """Lower a chain of one operator flat, since generated ones are very long."""
        operator = self.text(syntax.child_by_field_name("operator"))
        sides = [syntax.child_by_field_name("right")]
        left = syntax.child_by_field_name("left")
        while (
            left is not None
            and left.type == syntax.type
            and self.text(left.child_by_field_name("operator")) == operator
        ):
            sides.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        operands = [self.lower(side) for side in (left, *reversed(sides))]
        if operator == "+":
            return self.adopt(ir.Concat(*self.at(syntax), operands))
        if operator in ("or", "||", "??"):
            return self.adopt(ir.Choice(*self.at(syntax), operands))
        return self.operation(syntax, operator, operands)

    def operation(self, syntax: Syntax, operator: str, operands: list[Node]) -> Node:
        first = operands[0]
        if operator == "-" and len(operands) == 1 and isinstance(first, ir.Const):
            value = -first.value if isinstance(first.value, (int, float)) else None
            return ir.Const(*self.at(syntax), value)
        return self.adopt(ir.Op(*self.at(syntax), _OPERATORS.get(operator, operator), operands))

    def call(
        self, syntax: Syntax, callee: Node, args: list[Node], keywords: list[ir.Field]
    ) -> Node:
        method = callee.name if isinstance(callee, ir.Attr) else ""
        key = ir.text_of(args[0]) if method == "get" and args and not keywords else None
        if key is not None and isinstance(callee, ir.Attr) and _is_key(key):
            entry = self.attr(syntax, callee.base, key)
            return (
                self.adopt(ir.Choice(*self.at(syntax), [entry, *args[1:]])) if args[1:] else entry
            )
        call = self.adopt(ir.Call(*self.at(syntax), callee, args, keywords))
        self.facts.calls.append(call)
        if isinstance(callee, ir.Attr) and method in _WRITING_METHODS:
            self._record_method_write(call, callee.base, _WRITING_METHODS[method])
        return call

    def _record_method_write(self, call: ir.Call, target: Node, write: Write) -> None:
        if isinstance(target, ir.Call) and target.name == "setdefault" and target.receiver:
            target = ir.Index(target.start, target.end, target.block, target.receiver, None)
        root, path = ir.place_of(target)
        if not isinstance(root, ir.Name) or (root.name == ir.THIS and not path):
            return
        key, values = None, list(call.args)
        if call.name in _KEYED_METHODS and len(values) == 2:
            key = values.pop(0)
        if (name := ir.text_of(key)) is not None:
            path, write = (*path, name), Write.ASSIGN
        if call.keywords and call.name == "update":
            values.append(ir.Record(call.start, call.end, call.block, call.keywords))
        for value in values:
            spread = isinstance(value, ir.Spread)
            binding = ir.Binding(call.start, call.end, self.block, root.name, path, value)
            binding.write, binding.key, binding.call = Write.EXTEND if spread else write, key, call
            self._record(binding)

    def _record(self, binding: ir.Binding) -> ir.Binding:
        self.facts.bindings.setdefault(binding.name, []).append(binding)
        return self.mention(ir.name_of(binding), binding)

    def bind(
        self,
        syntax: Syntax,
        name: str,
        value: Node,
        path: ir.Path = (),
        write: Write = Write.ASSIGN,
        declared: bool = False,
    ) -> ir.Binding:
        binding = ir.Binding(*self.at(syntax), name, path, value, write, declared)
        value.parent = value.parent or binding
        if isinstance(value, ir.Definition):
            self.name_function(value, ir.name_of(binding))
        return self._record(binding)

    def store(self, syntax: Syntax, target: Node, value: Node, write: Write) -> ir.Binding | None:
        """Record a write to a target that was lowered as if it were read."""
        word = ir.name_of(target)
        if word and (reads := self.facts.mentions.get(word)) and reads[-1] is target:
            reads.pop()
        if isinstance(target, ir.Slice):
            target = target.base
        key = None
        if isinstance(target, ir.Index) and write is Write.ASSIGN:
            key, write = target.key, Write.INSERT
            target = target.base
        root, path = ir.place_of(target)
        binding = self.bind(
            syntax, root.name if isinstance(root, ir.Name) else ANY, value, path, write
        )
        binding.key = key
        return binding

    def name_function(self, value: Node, name: str) -> None:
        if isinstance(value, ir.Definition) and not value.defined.name:
            value.defined.name = name

    def exit(self, syntax: Syntax, keyword: str, value: Node | None) -> None:
        self.facts.exits.append(self.adopt(ir.Exit(*self.at(syntax), keyword, value)))
        self.block.exits = self.block.exits or keyword != "yield"

    def open(self, kind: BlockKind, syntax: Syntax, test: Node | None = None) -> Block:
        start, end, parent = self.at(syntax)
        self.block = Block(kind, self.scope, parent, start, end, test)
        self.facts.blocks.append(self.block)
        return self.block

    def close(self) -> None:
        closed = self.block
        self.block = closed.parent or closed
        if closed.kind is BlockKind.WITH and closed.exits:
            self.block.exits = True

    def within(self, kind: BlockKind, syntax: Syntax | None, test: Node | None = None) -> None:
        if syntax is not None:
            self.open(kind, syntax, test)
            self.lower(syntax)
            self.close()

    def branches(self, arms: Iterable[tuple[Node | None, Syntax | None]]) -> list[Node]:
        """Lower bodies that exclude one another, each with its condition."""
        blocks: list[Block] = []
        values = []
        for test, body in arms:
            if body is not None:
                blocks.append(self.open(BlockKind.BRANCH, body, test))
                self.block.arms = blocks
                values.append(self.lower(body))
                self.close()
        return values

    def conditional(self, syntax: Syntax, test: Syntax | None, *arms: Syntax | None) -> Node:
        condition = self.lower(test)
        options = self.branches(zip((condition, None), arms, strict=False))
        return self.adopt(ir.Choice(*self.at(syntax), options, condition))

    def open_loop(self, syntax: Syntax, source: Node) -> Node:
        """Open a loop over a value, and return its element."""
        self.open(BlockKind.LOOP, syntax).source = source
        return self.adopt(ir.Index(source.start, source.end, self.block, source, None))

    def while_loop(self, syntax: Syntax) -> None:
        block = self.open(BlockKind.LOOP, syntax)
        block.test = self.child(syntax, "condition")
        self.child(syntax, "body")
        self.close()

    def define(
        self,
        kind: ScopeKind,
        syntax: Syntax,
        name: str,
        lower_body: Callable[[Self], object],
        decorators: Sequence[Node] = (),
    ) -> ir.Definition:
        """Make a nested scope, whose body is lowered when it is first needed."""
        start, end, block = self.at(syntax)
        scope = Scope(kind, name, self.scope.file, self.scope, start, end)
        front_end, base = type(self), self.base
        scope.parts = [
            Part(scope.file, start, end, lambda part: front_end(scope, base).run(part, lower_body))
        ]
        scope.decorators = decorators
        scope.definition = ir.Definition(start, end, block, scope)
        for decorator in decorators:
            decorator.parent = scope.definition
        self.facts.scopes.append(scope)
        return scope.definition

    def parameter(
        self, syntax: Syntax, name: str, position: int, default: Node | None, annotation: str
    ) -> ir.Param:
        param = ir.Param(*self.at(syntax), name, position, default, annotation)
        if default:
            default.parent = param
        self.facts.params.append(param)
        if name:
            self.bind(syntax, name, param, declared=True)
        return param


def _is_key(text: str) -> bool:
    """Tell `mapping.get("name")` from `client.get("/path")`."""
    return "/" not in text
