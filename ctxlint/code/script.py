"""The front end for JavaScript, TypeScript and TSX: imports, exports, functions and classes."""

from collections.abc import Sequence

from tree_sitter import Node as Syntax

from ctxlint.code import ir
from ctxlint.code.dispatch import handles
from ctxlint.code.ir import ANY, THIS, Node
from ctxlint.code.lowering import parts_of
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.script_statements import StatementLowering

_FUNCTIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
)
_MODIFIERS = ("private", "public", "protected", "readonly")


class ScriptLowering(StatementLowering):
    @handles("import_statement", "export_statement")
    def _module_statement(self, syntax: Syntax) -> None:
        source = self.text(syntax.child_by_field_name("source"))[1:-1]
        if (value := syntax.child_by_field_name("value")) is not None:
            self.bind(syntax, "default", self.lower(value))
        elif (declaration := syntax.child_by_field_name("declaration")) is not None:
            declared = self.lower(declaration)
            if self.text(syntax.child(1)) == "default":
                self.bind(syntax, "default", declared)
        elif source and self.text(syntax.child(1)) == "*":
            self.bind(syntax, ANY, ir.Import(*self.at(syntax), source, None))
        else:
            self._specifiers(syntax, source)

    def _specifiers(self, syntax: Syntax, source: str) -> None:
        for item in parts_of(syntax):
            if item.type.endswith("_specifier"):
                name = self.text(item.child_by_field_name("name"))
                alias = self.text(item.child_by_field_name("alias"))
                if source:
                    self.bind(item, alias or name, ir.Import(*self.at(item), source, name))
                elif alias:
                    self.bind(item, alias, self.name(item, name))
            elif item.type == "identifier":
                imported = "default" if syntax.type == "import_clause" else None
                self.bind(item, self.text(item), ir.Import(*self.at(item), source, imported))
            else:
                self._specifiers(item, source)

    @handles(*_FUNCTIONS)
    def _function(self, syntax: Syntax) -> Node:
        name = self.text(syntax.child_by_field_name("name"))
        node = self._define_function(syntax, name, ())
        if syntax.type.endswith("declaration"):
            self.bind(syntax, name, node, declared=True)
        return node

    def _define_function(
        self, syntax: Syntax, name: str, decorators: Sequence[Node]
    ) -> ir.Definition:
        kind = ScopeKind.FUNCTION
        node = self.define(kind, syntax, name, lambda inner: inner._body(syntax), decorators)
        node.defined.annotation = self._annotation(syntax, "return_type")
        return node

    def _method(self, syntax: Syntax, decorators: Sequence[Node]) -> ir.Definition:
        name = self.text(syntax.child_by_field_name("name")).strip("#'\"")
        node = self._define_function(syntax, name, decorators)
        node.defined.is_getter = any(child.type == "get" for child in syntax.children)
        return node

    def _body(self, syntax: Syntax) -> None:
        listed = syntax.child_by_field_name("parameters")
        single = syntax.child_by_field_name("parameter")
        for position, each in enumerate(parts_of(listed) if listed else filter(None, [single])):
            self._parameter(each, position)
        body = syntax.child_by_field_name("body")
        value = self.lower(body)
        if body and body.type != "statement_block":
            self.exit(body, "return", value)

    def _parameter(self, syntax: Syntax, position: int) -> None:
        field = syntax.child_by_field_name
        target = field("pattern") or field("left") or syntax
        default = self.optional(field("value") or field("right"))
        is_rest = target.type == "rest_pattern"
        name = self.text(target).lstrip(".") if is_rest or target.type == "identifier" else ""
        param = self.parameter(syntax, name, position, default, self._annotation(syntax, "type"))
        param.rest = "*" * is_rest
        if not name and target.type != "this":
            self._assign(syntax, target, param, True)
        elif self.text(syntax.child(0) if syntax.child_count else None) in _MODIFIERS:
            self.bind(syntax, THIS, param, (name,))

    @handles("class_declaration", "abstract_class_declaration", "class")
    def _class(self, syntax: Syntax) -> Node:
        name = self.text(syntax.child_by_field_name("name"))
        node = self.define(ScopeKind.CLASS, syntax, name, lambda inner: inner._members(syntax))
        for heritage in syntax.named_children:
            if heritage.type == "class_heritage":
                node.defined.bases = [self._base(clause) for clause in parts_of(heritage)]
        if syntax.type != "class":
            self.bind(syntax, name, node, declared=True)
        return node

    def _base(self, clause: Syntax) -> Node:
        if clause.type == "implements_clause":
            return self.name(clause, self.text(clause.named_child(0)).partition("<")[0])
        return self.lower(
            clause.child_by_field_name("value") if "clause" in clause.type else clause
        )

    def _members(self, syntax: Syntax) -> None:
        body = syntax.child_by_field_name("body")
        decorators: list[Node] = []
        for member in parts_of(body) if body else ():
            if member.type == "decorator":
                decorators.append(self.lower(member))
            elif member.type == "method_definition":
                method = self._method(member, decorators)
                self.bind(member, method.defined.name, method)
                decorators = []
            elif member.type.endswith("field_definition"):
                key = member.child_by_field_name("name") or member.child_by_field_name("property")
                value = self.optional(member.child_by_field_name("value")) or Node(*self.at(member))
                binding = self.bind(member, self.text(key).lstrip("#"), value)
                binding.annotation = self._annotation(member, "type")
