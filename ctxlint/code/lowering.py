"""What the front ends share: building IR nodes and recording the facts of one part of a scope."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from typing import Self, TypeVar, cast

from tree_sitter import Node as Syntax

from ctxlint.code import ir
from ctxlint.code.dispatch import handlers_of, handles
from ctxlint.code.escapes import unescape
from ctxlint.code.ir import ANY, Block, BlockKind, Facts, Node, Write
from ctxlint.code.scopes import Part, Scope, ScopeKind

N = TypeVar("N", bound=Node)

_WRITING_METHODS = {
    **dict.fromkeys(["append", "appendleft", "push", "unshift", "add", "insert"], Write.INSERT),
    **dict.fromkeys(["set", "setdefault", "put", "put_nowait"], Write.INSERT),
    **dict.fromkeys(["extend", "update", "write"], Write.EXTEND),
}
_KEYED_METHODS = frozenset({"set", "setdefault", "insert"})
_OPERATORS = {"===": "==", "!==": "!=", "&&": "and", "!": "not", "is": "==", "is not": "!="}
_LONGEST_WORD = 60
_DEEPEST_SCOPE = 100
_BODY, _BRANCH = BlockKind.BODY, BlockKind.BRANCH
_start_of = attrgetter("start")


def parts_of(syntax: Syntax) -> list[Syntax]:
    """Return the named children, without comments."""
    children = syntax.named_children
    for child in children:
        if child.is_extra:
            return [each for each in children if not each.is_extra or each.is_error]
    return children


class Lowering:
    """The methods that nearly every node passes through call no helpers, which would slow them."""

    other_this: str | None = None  # a second name for `self` in a class

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.data = scope.file.data
        self.handlers = handlers_of(cast(Hashable, type(self)), scope.file.kind)
        self.problem = ""
        self.facts = Facts()
        self.mentions = self.facts.mentions
        self.block = Block(_BODY, scope, None, scope.start, scope.end)

    def run(self, part: Part, lower: Callable[[Self], object]) -> Facts:
        try:
            if self.scope.depth >= _DEEPEST_SCOPE:
                raise RecursionError
            lower(self)
            part.problem = part.problem or self.problem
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
        handler = self.handlers.get(syntax.kind_id, Lowering.search)
        return handler(self, syntax) or Node(syntax.start_byte, syntax.end_byte, self.block)

    def search(self, syntax: Syntax) -> None:
        """Lower what some syntax holds for its facts alone."""
        handlers, search = self.handlers, Lowering.search
        for child in syntax.named_children:
            handlers.get(child.kind_id, search)(self, child)

    def child(self, syntax: Syntax, field: str) -> Node:
        child = syntax.child_by_field_name(field)
        if child is None:
            return self.lower(None)
        handler = self.handlers.get(child.kind_id, Lowering.search)
        return handler(self, child) or Node(child.start_byte, child.end_byte, self.block)

    def all_parts(self, syntax: Syntax) -> list[Node]:
        """Lower the named children, without comments."""
        nodes, handlers, search = [], self.handlers, Lowering.search
        for child in syntax.named_children:
            if not child.is_extra or child.is_error:
                node = handlers.get(child.kind_id, search)(self, child)
                nodes.append(node or Node(child.start_byte, child.end_byte, self.block))
        return nodes

    def last_part(self, syntax: Syntax) -> Node | None:
        """Lower the named children, and return the last."""
        if syntax.named_child_count == 1:
            child = syntax.named_child(0)
            if child is not None and not child.is_extra:
                return self.lower(child)
        nodes = self.all_parts(syntax)
        return nodes[-1] if nodes else None

    @handles("identifier")
    def variable(self, syntax: Syntax) -> ir.Name:
        start, end = syntax.start_byte, syntax.end_byte
        name = self.data[start:end].decode()
        node = ir.Name(start, end, self.block, name)
        self.mentions.setdefault(name, []).append(node)
        is_this = name == self.other_this and self.scope.owner
        return self.name(syntax, ir.THIS) if is_this else node

    def optional(self, syntax: Syntax | None) -> Node | None:
        return None if syntax is None else self.lower(syntax)

    def at(self, syntax: Syntax) -> tuple[int, int, Block]:
        return syntax.start_byte, syntax.end_byte, self.block

    def text(self, syntax: Syntax | None) -> str:
        if syntax is None:
            return ""
        return self.data[syntax.start_byte : syntax.end_byte].decode()

    def adopt(self, node: N) -> N:
        for child in node.children():
            child.parent = node
        return node

    def mention(self, word: str, node: N) -> N:
        self.mentions.setdefault(word, []).append(node)
        return node

    def name(self, syntax: Syntax, name: str) -> ir.Name:
        return self.mention(name, ir.Name(syntax.start_byte, syntax.end_byte, self.block, name))

    def attr(self, syntax: Syntax, base: Node, name: str) -> ir.Attr:
        base.parent = node = ir.Attr(syntax.start_byte, syntax.end_byte, self.block, base, name)
        self.mentions.setdefault(name, []).append(node)
        return node

    def index(self, syntax: Syntax, base: Node, key: Node | None) -> Node:
        if isinstance(key, ir.Const) and isinstance(key.value, (str, int)):
            return self.attr(syntax, base, str(key.value))
        return self.adopt(ir.Index(*self.at(syntax), base, key))

    def field(self, syntax: Syntax, key: str | Node | None, value: Node) -> ir.Field:
        name = key if isinstance(key, str) or key is None else ir.text_of(key)
        if name is None:
            return self.adopt(ir.Field(*self.at(syntax), None, value, cast("Node | None", key)))
        value.parent = node = ir.Field(syntax.start_byte, syntax.end_byte, self.block, name, value)
        if type(value) is ir.Definition:
            self.name_function(value, name)
        self.mentions.setdefault(name, []).append(node)
        return node

    def spread(self, syntax: Syntax) -> ir.Spread:
        return self.adopt(ir.Spread(*self.at(syntax), self.lower(syntax.named_children[-1])))

    def string(self, start: int, end: int, raw: bool = False) -> ir.Const:
        """Make a constant of the text between two offsets."""
        text = self.data[start:end].decode("utf-8", "ignore")  # unclosed, it may end mid-character
        value = text if raw else unescape(text)
        node = ir.Const(start, end, self.block, value, raw, start)
        if len(text) < _LONGEST_WORD and " " not in text:
            self.mentions.setdefault(text, []).append(node)
        else:
            self.facts.sentences.append(node)
        return node

    def joined(self, syntax: Syntax, parts: list[Node]) -> Node:
        """Make the node of a string literal from its text and slots."""
        if len(parts) == 1 and type(parts[0]) is ir.Const:
            parts[0].start, parts[0].end = syntax.byte_range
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
            and left.kind_id == syntax.kind_id
            and self.text(left.child_by_field_name("operator")) == operator
        ):
            sides.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        operands = [*map(self.lower, (left, *reversed(sides)))]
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
        operator = _OPERATORS.get(operator, operator)
        node = ir.Op(syntax.start_byte, syntax.end_byte, self.block, operator, operands)
        for operand in operands:
            operand.parent = node
        return node

    def call(
        self, syntax: Syntax, callee: Node, args: list[Node], keywords: list[ir.Field]
    ) -> Node:
        method = callee if type(callee) is ir.Attr else None
        if method and method.name == "get" and args and not keywords:
            key = ir.text_of(args[0])
            if key is not None and _is_key(key):
                entry = self.attr(syntax, method.base, key)
                options = [entry, *args[1:]]
                return self.adopt(ir.Choice(*self.at(syntax), options)) if args[1:] else entry
        call = ir.Call(syntax.start_byte, syntax.end_byte, self.block, callee, args, keywords)
        for child in callee, *args, *keywords:
            child.parent = call
        self.facts.calls.append(call)
        if method and method.name in _WRITING_METHODS:
            self._record_method_write(call, method.base, _WRITING_METHODS[method.name])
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
        word = ir.name_of(binding) if binding.path else binding.name
        self.mentions.setdefault(word, []).append(binding)
        return binding

    def bind(
        self,
        syntax: Syntax,
        name: str,
        value: Node,
        path: ir.Path = (),
        write: Write = Write.ASSIGN,
        declared: bool = False,
    ) -> ir.Binding:
        start, end = syntax.start_byte, syntax.end_byte
        binding = ir.Binding(start, end, self.block, name, path, value, write, declared)
        if value.parent is None:
            value.parent = binding
        if type(value) is ir.Definition:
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
        self.block.returns = self.block.returns or keyword in ("return", "raise")

    def open(self, kind: BlockKind, syntax: Syntax, test: Node | None = None) -> Block:
        self.block = Block(kind, self.scope, self.block, syntax.start_byte, syntax.end_byte, test)
        self.facts.blocks.append(self.block)
        return self.block

    def close(self) -> None:
        closed = self.block
        self.block = closed.parent or closed
        if closed.exits and closed.kind is BlockKind.WITH:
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
                blocks.append(self.open(_BRANCH, body, test))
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
        front_end = type(self)
        scope.parts = [
            Part(scope.file, start, end, lambda part: front_end(scope).run(part, lower_body))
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
