"""The Python front end."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node as Syntax

from ctxlint.code import ir
from ctxlint.code.dispatch import handles
from ctxlint.code.ir import ANY, THIS, BlockKind, Node, Write
from ctxlint.code.lowering import Lowering, parts_of
from ctxlint.code.scopes import ScopeKind

_CONSTANTS = {"true": True, "false": False, "none": None}
_SEQUENCE_TARGETS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_QUOTES = frozenset(b"\"'")
_GETTERS = frozenset({"property", "cached_property"})


class PythonLowering(Lowering):
    other_this = "cls"

    @handles("comment", "pass_statement", "future_import_statement", "type_alias_statement")
    def _nothing(self, syntax: Syntax) -> None:
        pass

    @handles("attribute")
    def _attribute(self, syntax: Syntax) -> Node:
        name = self.text(syntax.child_by_field_name("attribute"))
        return self.attr(syntax, self.child(syntax, "object"), name)

    @handles("dotted_name")
    def _constant_in_pattern(self, syntax: Syntax) -> Node:
        first, *rest = syntax.named_children
        node: Node = self.variable(first)
        for part in rest:
            node = self.attr(syntax, node, self.text(part))
        return node

    @handles("subscript")
    def _subscript(self, syntax: Syntax) -> Node:
        base = self.child(syntax, "value")
        key = syntax.child_by_field_name("subscript")
        if key is None or key.type != "slice":
            return self.index(syntax, base, self.lower(key))
        bounds: list[Node | None] = [None]
        for child in key.children:
            if child.type == ":":
                bounds.append(None)
            else:
                bounds[-1] = self.lower(child)
        return self.adopt(ir.Slice(*self.at(syntax), base, bounds[0], bounds[1]))

    @handles("call")
    def _call(self, syntax: Syntax) -> Node:
        callee = self.child(syntax, "function")
        listed = syntax.child_by_field_name("arguments")
        args: list[Node] = []
        keywords = []
        if listed is None or listed.type != "argument_list":
            args.append(self.lower(listed))
        elif listed.named_child_count:
            for arg in parts_of(listed):
                kind = arg.type
                if kind == "keyword_argument":
                    name = self.text(arg.child_by_field_name("name"))
                    keywords.append(self.field(arg, name, self.child(arg, "value")))
                elif kind == "dictionary_splat":
                    keywords.append(self.field(arg, None, self.spread(arg)))
                else:
                    args.append(self.lower(arg))
        if isinstance(callee, ir.Name):
            if callee.name == "getattr" and len(args) > 1:
                read = self.index(syntax, args[0], args[1])
                return (
                    self.adopt(ir.Choice(*self.at(syntax), [read, args[2]])) if args[2:] else read
                )
            if callee.name == "dict" and not args:
                return self.adopt(ir.Record(*self.at(syntax), keywords))
        return self.call(syntax, callee, args, keywords)

    @handles("string")
    def _string(self, syntax: Syntax) -> Node:
        start, end = syntax.byte_range
        quote = self.data[start]
        if quote in _QUOTES and self.data[start + 1] != quote and not syntax.has_error:
            return self.joined(syntax, [self.string(start + 1, end - 1)])
        return self.joined(syntax, list(self._string_parts(syntax)))

    @handles("concatenated_string")
    def _strings(self, syntax: Syntax) -> Node:
        strings = [each for each in syntax.named_children if each.type == "string"]
        parts = [part for string in strings for part in self._string_parts(string)]
        return self.joined(syntax, parts)

    def _string_parts(self, syntax: Syntax) -> Iterator[Node]:
        opening, *content, closing = syntax.children
        raw = "r" in self.text(opening).lower()
        if not content:
            yield self.string(opening.end_byte, closing.start_byte)
        for child in content:
            if child.type == "interpolation":
                value = self.child(child, "expression")
                spec = child.child_by_field_name("format_specifier")
                if spec:
                    text = self.string(spec.start_byte + 1, spec.end_byte)
                    value = self.operation(child, "format", [value, text])
                yield value
            else:
                yield self.string(child.start_byte, child.end_byte, raw)

    @handles("integer", "float")
    def _number(self, syntax: Syntax) -> Node:
        return self.number(syntax)

    @handles(*_CONSTANTS)
    def _constant(self, syntax: Syntax) -> Node:
        return ir.Const(*self.at(syntax), _CONSTANTS[syntax.type])

    @handles("binary_operator", "boolean_operator")
    def _binary(self, syntax: Syntax) -> Node:
        return self.binary(syntax)

    @handles("comparison_operator")
    def _comparison(self, syntax: Syntax) -> Node:
        operator = self.text(syntax.child_by_field_name("operators"))
        return self.operation(syntax, operator, self.all_parts(syntax))

    @handles("not_operator", "unary_operator")
    def _unary(self, syntax: Syntax) -> Node:
        return self.operation(syntax, self.text(syntax.child(0)), [self.child(syntax, "argument")])

    @handles("conditional_expression")
    def _conditional(self, syntax: Syntax) -> Node:
        chosen, test, *other = parts_of(syntax)
        return self.conditional(syntax, test, chosen, *other)

    @handles(
        "await", "parenthesized_expression", "expression_statement", "decorator", "case_pattern"
    )
    def _wrapper(self, syntax: Syntax) -> Node | None:
        return self.last_part(syntax)

    @handles("list", "tuple", "set", "expression_list")
    def _items(self, syntax: Syntax) -> Node:
        items = self.all_parts(syntax)
        return self.adopt(ir.Items(*self.at(syntax), items, syntax.type == "set"))

    @handles("list_splat")
    def _splat(self, syntax: Syntax) -> Node:
        return self.spread(syntax)

    @handles("dictionary")
    def _dictionary(self, syntax: Syntax) -> Node:
        return self.adopt(ir.Record(*self.at(syntax), [*map(self._entry, parts_of(syntax))]))

    def _entry(self, syntax: Syntax) -> ir.Field:
        if syntax.type == "dictionary_splat":
            return self.field(syntax, None, self.spread(syntax))
        return self.field(syntax, self.child(syntax, "key"), self.child(syntax, "value"))

    @handles(
        "list_comprehension",
        "set_comprehension",
        "generator_expression",
        "dictionary_comprehension",
    )
    def _comprehension(self, syntax: Syntax) -> Node:
        outer = self.block
        body, *clauses = parts_of(syntax)
        for clause in clauses:
            if clause.type == "for_in_clause":
                element = self.open_loop(syntax, self.child(clause, "right"))
                # The variable is bound for the whole comprehension, wherever it is written.
                self._assign(syntax.children[0], clause.child_by_field_name("left"), element, True)
            else:
                self.lower(clause)
        item = self._entry(body) if body.type == "pair" else self.lower(body)
        self.block = outer
        if isinstance(item, ir.Field):
            return self.adopt(ir.Record(*self.at(syntax), [item]))
        return self.adopt(ir.Items(*self.at(syntax), [item], syntax.type == "set_comprehension"))

    @handles("assignment")
    def _assignment(self, syntax: Syntax) -> Node:
        value = self.optional(syntax.child_by_field_name("right")) or Node(*self.at(syntax))
        binding = self._assign(syntax, syntax.child_by_field_name("left"), value)
        if binding:
            binding.annotation = self.text(syntax.child_by_field_name("type"))
        return value

    @handles("named_expression")
    def _walrus(self, syntax: Syntax) -> Node:
        value = self.child(syntax, "value")
        self._assign(syntax, syntax.child_by_field_name("name"), value)
        return value

    @handles("augmented_assignment")
    def _augmented(self, syntax: Syntax) -> None:
        value = self.child(syntax, "right")
        self.store(syntax, self.child(syntax, "left"), value, Write.EXTEND)

    def _assign(
        self, syntax: Syntax, target: Syntax | None, value: Node, declared: bool = False
    ) -> ir.Binding | None:
        if target is None:
            return None
        if target.type == "identifier":
            return self.bind(syntax, self.text(target), value, declared=declared)
        if target.type in ("list_splat_pattern", "as_pattern_target"):
            return self._assign(syntax, target.named_child(0), value, declared)
        if target.type not in _SEQUENCE_TARGETS:
            return self.store(syntax, self.lower(target), value, Write.ASSIGN)
        for position, item in enumerate(parts_of(target)):
            self._assign(syntax, item, self.attr(item, value, str(position)), declared)
        return None

    @handles(
        "return_statement", "raise_statement", "break_statement", "continue_statement", "yield"
    )
    def _exit(self, syntax: Syntax) -> None:
        values = self.all_parts(syntax)
        self.exit(syntax, syntax.type.removesuffix("_statement"), values[0] if values else None)

    @handles("delete_statement")
    def _delete(self, syntax: Syntax) -> None:
        self.facts.deletions += self.all_parts(syntax)

    @handles("global_statement", "nonlocal_statement")
    def _outer(self, syntax: Syntax) -> None:
        self.facts.outer_names.update(map(self.text, parts_of(syntax)))

    @handles("if_statement")
    def _if(self, syntax: Syntax) -> None:
        arms = (syntax, *syntax.children_by_field_name("alternative"))
        self.branches(map(self._arm, arms))

    def _arm(self, syntax: Syntax) -> tuple[Node | None, Syntax | None]:
        field = syntax.child_by_field_name
        return self.optional(field("condition")), field("consequence") or field("body")

    @handles("match_statement")
    def _match(self, syntax: Syntax) -> None:
        subject = self.child(syntax, "subject")
        body = syntax.child_by_field_name("body")
        self.branches(
            (
                self.operation(case, "==", [subject, self.lower(case.named_child(0))]),
                case.child_by_field_name("consequence"),
            )
            for case in (parts_of(body) if body else ())
        )

    @handles("for_statement")
    def _for(self, syntax: Syntax) -> None:
        element = self.open_loop(syntax, self.child(syntax, "right"))
        target = syntax.child_by_field_name("left")
        self._assign(target or syntax, target, element)
        self.child(syntax, "body")
        self.close()
        self.within(BlockKind.HANDLER, syntax.child_by_field_name("alternative"))

    @handles("while_statement")
    def _while(self, syntax: Syntax) -> None:
        self.while_loop(syntax)
        self.within(BlockKind.HANDLER, syntax.child_by_field_name("alternative"))

    @handles("try_statement")
    def _try(self, syntax: Syntax) -> None:
        for clause in parts_of(syntax):
            self.within(BlockKind.HANDLER if "except" in clause.type else BlockKind.TRY, clause)

    @handles("with_statement")
    def _with(self, syntax: Syntax) -> None:
        items = parts_of(parts_of(syntax)[0])
        for item in items:
            self.open(BlockKind.WITH, syntax, self.child(item, "value"))
        self.child(syntax, "body")
        for _ in items:
            self.close()

    @handles("as_pattern")
    def _as(self, syntax: Syntax) -> Node:
        value = self.lower(syntax.named_child(0))
        self._assign(syntax, syntax.child_by_field_name("alias"), value)
        return value

    @handles("import_statement", "import_from_statement")
    def _import(self, syntax: Syntax) -> None:
        source = self.text(syntax.child_by_field_name("module_name"))
        if syntax.named_children[-1].type == "wildcard_import":
            self.bind(syntax, ANY, ir.Import(*self.at(syntax), source, None))
        for item in syntax.children_by_field_name("name"):
            alias = self.text(item.child_by_field_name("alias"))
            name = self.text(item.child_by_field_name("name") if alias else item)
            if source:
                self.bind(item, alias or name, ir.Import(*self.at(item), source, name))
            else:
                module = name if alias else name.partition(".")[0]
                self.bind(item, alias or module, ir.Import(*self.at(item), module, None))

    @handles("decorated_definition")
    def _decorated(self, syntax: Syntax) -> None:
        *decorators, definition = parts_of(syntax)
        self._define(definition, [self.lower(decorator) for decorator in decorators])

    @handles("function_definition", "class_definition", "lambda")
    def _definition(self, syntax: Syntax) -> Node:
        return self._define(syntax, ())

    def _define(self, syntax: Syntax, decorators: Sequence[Node]) -> Node:
        name = self.text(syntax.child_by_field_name("name"))
        kind = ScopeKind.CLASS if syntax.type == "class_definition" else ScopeKind.FUNCTION
        node = self.define(kind, syntax, name, lambda inner: inner._body(syntax), decorators)
        bases = syntax.child_by_field_name("superclasses")
        node.defined.bases = self.all_parts(bases) if bases else ()
        node.defined.annotation = self.text(syntax.child_by_field_name("return_type"))
        node.defined.is_getter = not _GETTERS.isdisjoint(map(ir.name_of, decorators))
        if name:
            self.bind(syntax, name, node)
        return node

    def _body(self, syntax: Syntax) -> None:
        parameters = syntax.child_by_field_name("parameters")
        self._parameters(parts_of(parameters) if parameters else [])
        value = self.child(syntax, "body")
        if syntax.type == "lambda":
            self.exit(syntax, "return", value)

    def _parameters(self, parameters: list[Syntax]) -> None:
        keyword_only = False
        for syntax in parameters:
            target = syntax.child_by_field_name("name") or syntax
            text = self.text(target.named_child(0) if syntax.type == "typed_parameter" else target)
            name = text.lstrip("*")
            if name in (THIS, "cls") and self.scope.owner:
                continue
            if name.isidentifier():
                position = -1 if keyword_only or text[:2] == "**" else len(self.facts.params)
                default = self.optional(syntax.child_by_field_name("value"))
                annotation = self.text(syntax.child_by_field_name("type"))
                param = self.parameter(syntax, name, position, default, annotation)
                param.rest = text.removesuffix(name)
            keyword_only = keyword_only or text.startswith("*")
