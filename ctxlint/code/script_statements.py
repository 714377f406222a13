"""Lowers the expressions and statements of scripts, and sees through compiler output."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from tree_sitter import Node as Syntax

from ctxlint.code import ir
from ctxlint.code.dispatch import handles
from ctxlint.code.ir import ANY, THIS, BlockKind, Node, Write
from ctxlint.code.lowering import Lowering, parts_of
from ctxlint.code.parsing import is_left_out, parse_range, statements_despite_errors
from ctxlint.patterns import lazy_pattern

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_TYPES = (
    "type_annotation",
    "type_arguments",
    "type_alias_declaration",
    "interface_declaration",
    "enum_declaration",
    "ambient_declaration",
    "function_signature",
    "method_signature",
    "abstract_method_signature",
)
_REQUIRES = frozenset({"require", "__require", "import", "__webpack_require__"})
# Compiler helpers and wrappers that hand back their first argument, for our purposes.
_WRAPPERS = frozenset(
    {"__toESM", "__importStar", "__importDefault", "_interopRequireDefault", "promisify", "freeze"}
    | {"_interopRequireWildcard", "_interopNamespace", "_interopDefault", "__name", "useCallback"}
)
_SLICES = frozenset({"slice", "substring", "substr", "subarray"})
_ASYNC_HELPERS = frozenset({"__awaiter", "__async"})  # TypeScript's and esbuild's
_AFTER_ASYNC_HELPER = lazy_pattern(rb"__(?:awaiter|async)\([^\n()]*, \Z")
_NOTABLE_CALLS = (
    _REQUIRES
    | _WRAPPERS
    | _SLICES
    | _ASYNC_HELPERS
    | {"await", "__exportStar", "__reExport", "bind", "assign"}
)


class StatementLowering(Lowering):
    @abstractmethod
    def _method(self, syntax: Syntax, decorators: Sequence[Node]) -> ir.Definition: ...

    @handles("comment", "regex", "jsx_text", *_TYPES)
    def _nothing(self, syntax: Syntax) -> None:
        pass

    @handles("statement_block")
    def _block(self, syntax: Syntax) -> None:
        if not is_left_out(syntax):
            return self.search(syntax)
        file, start, end = self.scope.file, syntax.start_byte + 1, syntax.end_byte - 1
        if root := parse_range(file, start, end):
            return self.search(root)
        statements, error = statements_despite_errors(file, start, end)
        self.problem = self.problem or error
        for statement in statements:
            self.lower(statement)
        return None

    @handles("this")
    def _this(self, syntax: Syntax) -> Node:
        return self.name(syntax, THIS)

    @handles("super", "import")
    def _keyword(self, syntax: Syntax) -> Node:
        return self.name(syntax, syntax.type)

    @handles("member_expression")
    def _member(self, syntax: Syntax) -> Node:
        base = self.child(syntax, "object")
        name = self.text(syntax.child_by_field_name("property")).lstrip("#")
        if ir.name_of(base) == "exports":
            return self.name(syntax, name)
        return self.attr(syntax, base, name)

    @handles("subscript_expression")
    def _subscript(self, syntax: Syntax) -> Node:
        return self.index(syntax, self.child(syntax, "object"), self.child(syntax, "index"))

    @handles("call_expression", "new_expression")
    def _call(self, syntax: Syntax) -> Node:
        callee = self.child(
            syntax, "function" if syntax.type == "call_expression" else "constructor"
        )
        listed = syntax.child_by_field_name("arguments")
        if listed and listed.type == "template_string":
            args = [self.lower(listed)]
        else:
            args = self.all_parts(listed) if listed and listed.named_child_count else []
        name = callee.name if isinstance(callee, (ir.Attr, ir.Name)) else ""
        if name.rstrip("0123456789$") not in _NOTABLE_CALLS:
            return self.call(syntax, callee, args, [])
        if args and name == "await":
            return args[-1]  # the grammar reads `await (0, mod.f)(x)` as a call of `await`
        if args and name in _REQUIRES and (module := ir.text_of(args[0])):
            return ir.Import(*self.at(syntax), module, None)
        if args and name.rstrip("0123456789$") in _WRAPPERS:
            return args[0]
        if name in _ASYNC_HELPERS and args and isinstance(args[-1], ir.Definition):
            given = [item for arg in args[1:2] if isinstance(arg, ir.Items) for item in arg.items]
            return self.call(syntax, args[-1], given, [])
        if name in ("__exportStar", "__reExport") and args:
            self.bind(syntax, ANY, args[0] if name == "__exportStar" else args[-1])
        if isinstance(callee, ir.Attr):
            if name in _SLICES:
                low, high = [*args, None, None][:2]
                return self.adopt(ir.Slice(*self.at(syntax), callee.base, low, high))
            if name == "bind":
                return callee.base
            if name == "assign" and args and isinstance(args[0], ir.Name):
                for source in args[1:]:
                    self.bind(syntax, args[0].name, source, write=Write.EXTEND)
        return self.call(syntax, callee, args, [])

    @handles("string")
    def _string(self, syntax: Syntax) -> Node:
        return self.joined(syntax, [self.string(syntax.start_byte + 1, syntax.end_byte - 1)])

    @handles("template_string")
    def _template(self, syntax: Syntax) -> Node:
        parts: list[Node] = []
        at = syntax.start_byte + 1
        for slot in syntax.named_children:
            if slot.type == "template_substitution":
                if at < slot.start_byte:
                    parts.append(self.string(at, slot.start_byte))
                parts.append(self._last(slot) or Node(*self.at(slot)))
                at = slot.end_byte
        if at < syntax.end_byte - 1 or not parts:
            parts.append(self.string(at, syntax.end_byte - 1))
        return self.joined(syntax, parts)

    @handles("number")
    def _number(self, syntax: Syntax) -> Node:
        return self.number(syntax)

    @handles(*_CONSTANTS)
    def _constant(self, syntax: Syntax) -> Node:
        return ir.Const(*self.at(syntax), _CONSTANTS[syntax.type])

    @handles("binary_expression")
    def _binary(self, syntax: Syntax) -> Node:
        return self.binary(syntax)

    @handles("unary_expression")
    def _unary(self, syntax: Syntax) -> Node:
        operator = self.text(syntax.child(0))
        operand = self.child(syntax, "argument")
        if operator == "delete":
            self.facts.deletions.append(operand)
        if operator == "void":
            return ir.Const(*self.at(syntax), None)
        return self.operation(syntax, operator, [operand])

    @handles("update_expression")
    def _update(self, syntax: Syntax) -> Node:
        step = ir.Const(*self.at(syntax), 1 if "++" in self.text(syntax) else -1)
        target = self.child(syntax, "argument")
        self.store(syntax, target, step, Write.EXTEND)
        return target

    @handles("ternary_expression")
    def _ternary(self, syntax: Syntax) -> Node:
        fields = ("condition", "consequence", "alternative")
        return self.conditional(syntax, *map(syntax.child_by_field_name, fields))

    @handles(
        "await_expression",
        "parenthesized_expression",
        "sequence_expression",
        "expression_statement",
        "computed_property_name",
        "type_assertion",
        "decorator",
    )
    def _last(self, syntax: Syntax) -> Node | None:
        return self.last_part(syntax)

    @handles("as_expression", "satisfies_expression", "non_null_expression")
    def _first(self, syntax: Syntax) -> Node:
        return self.lower(syntax.named_child(0))

    @handles("array")
    def _array(self, syntax: Syntax) -> Node:
        return self.adopt(ir.Items(*self.at(syntax), self.all_parts(syntax)))

    @handles("spread_element")
    def _spread(self, syntax: Syntax) -> Node:
        return self.spread(syntax)

    @handles("object")
    def _object(self, syntax: Syntax) -> Node:
        return self.adopt(ir.Record(*self.at(syntax), [*map(self._entry, parts_of(syntax))]))

    def _entry(self, syntax: Syntax) -> ir.Field:
        kind = syntax.type
        if kind == "pair":
            key = self._key(syntax.child_by_field_name("key"))
            return self.field(syntax, key, self.child(syntax, "value"))
        if kind == "shorthand_property_identifier":
            return self.field(syntax, self.text(syntax), self.variable(syntax))
        if kind == "method_definition":
            method = self._method(syntax, ())
            return self.field(syntax, method.defined.name, method)
        return self.field(syntax, None, self.lower(syntax))

    def _key(self, syntax: Syntax | None) -> str | Node:
        if syntax and syntax.type in ("string", "computed_property_name"):
            return self.lower(syntax)
        return self.text(syntax).lstrip("#")

    @handles("variable_declarator")
    def _declarator(self, syntax: Syntax) -> None:
        value = self.optional(syntax.child_by_field_name("value"))
        value = value or ir.Const(*self.at(syntax), None)
        binding = self._assign(syntax, syntax.child_by_field_name("name"), value, True)
        if binding:
            binding.annotation = self._annotation(syntax, "type")

    def _annotation(self, syntax: Syntax, field: str) -> str:
        return self.text(syntax.child_by_field_name(field)).lstrip(": ")

    @handles("assignment_expression")
    def _assignment(self, syntax: Syntax) -> Node:
        value = self.child(syntax, "right")
        target = syntax.child_by_field_name("left")
        text = self.text(target)
        if text == "module.exports":
            self.bind(syntax, "default", value)
        elif not text.startswith("exports."):
            self._assign(syntax, target, value, False)
        elif ir.name_of(value) != text[8:] and not self.text(syntax).endswith("void 0"):
            self.bind(syntax, text[8:], value, declared=True)
        return value

    @handles("augmented_assignment_expression")
    def _augmented(self, syntax: Syntax) -> Node:
        value = self.child(syntax, "right")
        self.store(syntax, self.child(syntax, "left"), value, Write.EXTEND)
        return value

    def _assign(
        self, syntax: Syntax, target: Syntax | None, value: Node, declared: bool
    ) -> ir.Binding | None:
        if target is None:
            return None
        kind = target.type
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            return self.bind(syntax, self.text(target), value, declared=declared)
        if kind in ("assignment_pattern", "object_assignment_pattern"):
            value = self.adopt(ir.Choice(*self.at(target), [value, self.child(target, "right")]))
            return self._assign(syntax, target.child_by_field_name("left"), value, declared)
        if kind not in ("object_pattern", "array_pattern"):
            return self.store(syntax, self.lower(target), value, Write.ASSIGN)
        for name, item in self._destructured(target):
            part = self.attr(item, value, name) if name else value
            self._assign(syntax, item, part, declared)
        return None

    def _destructured(self, pattern: Syntax) -> Iterator[tuple[str, Syntax]]:
        position = 0
        for item in pattern.children:
            position += item.type == ","
            if not item.is_named or item.is_extra:
                continue
            if item.type == "rest_pattern":
                yield "", item.named_children[0]
            elif pattern.type == "array_pattern":
                yield str(position), item
            elif item.type == "pair_pattern":
                name = self.text(item.child_by_field_name("key")).strip("'\"")
                yield name, item.named_children[-1]
            else:
                yield self.text(item.child_by_field_name("left") or item), item

    @handles(
        "return_statement",
        "throw_statement",
        "break_statement",
        "continue_statement",
        "yield_expression",
    )
    def _exit(self, syntax: Syntax) -> Node | None:
        keyword = syntax.type.partition("_")[0].replace("throw", "raise")
        value = None if keyword in ("break", "continue") else self._last(syntax)
        start = self.scope.start
        if keyword == "yield" and _AFTER_ASYNC_HELPER.search(self.data, max(start - 80, 0), start):
            return value  # `__awaiter(this, void 0, void 0, function* () {` spells `await` so
        self.exit(syntax, keyword, value)
        return None

    @handles("if_statement")
    def _if(self, syntax: Syntax) -> None:
        self.branches(self._if_arms(syntax))

    def _if_arms(self, syntax: Syntax) -> Iterator[tuple[Node | None, Syntax | None]]:
        while syntax.type == "if_statement":
            yield self.child(syntax, "condition"), syntax.child_by_field_name("consequence")
            other = syntax.child_by_field_name("alternative")
            if other is None:
                return
            syntax = other.named_children[-1]
        yield None, syntax

    @handles("switch_statement")
    def _switch(self, syntax: Syntax) -> None:
        subject = self.child(syntax, "value")
        body = syntax.child_by_field_name("body")
        self.branches(
            (self.operation(case, "==", [subject, self.child(case, "value")]), case)
            for case in (parts_of(body) if body else ())
        )

    @handles("switch_case", "switch_default")
    def _case(self, syntax: Syntax) -> None:
        for statement in syntax.children_by_field_name("body"):
            self.lower(statement)
        last = self.facts.exits[-1] if self.facts.exits else None
        if last and last.block is self.block and last.keyword == "break":
            # It leaves the switch, not a loop, and what the case wrote lives on.
            self.facts.exits.pop()
            self.block.exits = False

    @handles("for_in_statement")
    def _for_each(self, syntax: Syntax) -> None:
        element = self.open_loop(syntax, self.child(syntax, "right"))
        target = syntax.child_by_field_name("left")
        self._assign(target or syntax, target, element, True)
        self.child(syntax, "body")
        self.close()

    @handles("while_statement", "do_statement", "for_statement")
    def _while(self, syntax: Syntax) -> None:
        self.child(syntax, "initializer")
        self.while_loop(syntax)

    @handles("try_statement")
    def _try(self, syntax: Syntax) -> None:
        for clause in parts_of(syntax):
            self.open(BlockKind.HANDLER if "catch" in clause.type else BlockKind.TRY, clause)
            caught = clause.child_by_field_name("parameter")
            self._assign(caught or clause, caught, Node(*self.at(clause)), True)
            self.lower(clause.child_by_field_name("body") or clause)
            self.close()
