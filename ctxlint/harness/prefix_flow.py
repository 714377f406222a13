"""The flow from a system prompt or a tool list back to what it is made of."""

from itertools import takewhile

from ctxlint.code import ir
from ctxlint.code.calls import callees, entered, passed
from ctxlint.code.flow import Flow, Step
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.modules import defined_scope
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.data.tool_schemas import SCHEMA_OPTIONS
from ctxlint.harness.contributors import (
    held_functions,
    picks_steady_sections,
    section_makers,
    state_updates,
)
from ctxlint.harness.given import is_skipped
from ctxlint.harness.keeping import builder_site
from ctxlint.harness.names import is_history, is_label, may_be_prose
from ctxlint.harness.receivers import given_functions, is_unresolved, methods_by_class, overrides
from ctxlint.harness.sinks import Cadence
from ctxlint.harness.system_messages import system_messages

_STATEMENTS = (ir.Binding, ir.Exit)


class PrefixFlow(Flow):
    """A flow from a sink. A function that is given as a prompt is asked for its result."""

    of_tools = False
    fills_any_collection = True

    def visit(self, step: Step) -> bool:
        node = step.node
        if step.frame and isinstance(node, _STATEMENTS) and is_skipped(node, step.frame):
            return False
        if isinstance(node, ir.Definition) and self.of_tools and step.previous:
            return False  # a tool, whose result is no part of its definition
        if isinstance(node, (ir.Name, ir.Attr)):
            if self.of_tools and not words_in(node.name).isdisjoint(("used", "called")):
                return False  # what a run reports
            # The system message in a history is a sink of its own, where it is written.
            return not is_history(node.name) and (bool(step.path) or not is_label(node.name))
        if isinstance(node, ir.Field):
            return bool(step.path) or node.name not in SCHEMA_OPTIONS
        if isinstance(node, ir.Record) and step.previous and step.path[:1] == ("content",):
            # A provider picks the system message from a list. That is a sink where it is written.
            return not _is_other_message(node, step.root.node)
        scope = defined_scope(node)
        if (
            scope
            and scope.kind is ScopeKind.FUNCTION
            and not step.path
            and _stands_for_prompt(step)
        ):
            self.follow_all(step, scope.results, ())
        return True

    def unexplained(self, step: Step, param: ir.Param) -> None:
        if param.scope.owner and self._given_to_builder(step, param):
            return
        is_near = step.climbs < 2 and last_word(param.name) not in ("id", "name")
        if step.path or may_be_prose(param.name) or (is_near and "Path" not in param.annotation):
            super().unexplained(step, param)
        for update in state_updates(param, step.path[0]) if step.path else ():
            self.follow_in(None, step, update.value, step.path[1:], climbs=1)

    def _given_to_builder(self, step: Step, param: ir.Param) -> bool:
        """What other code gives to other builders of the same class is in other texts."""
        for write in takewhile(lambda each: each.node.scope is param.scope, step.route()):
            if site := builder_site(write):
                calls = (c for c in site.facts.calls if param.scope in map(entered, callees(c)))
                for value, path in (given for call in calls for given in passed(call, param)):
                    self.follow(step, value, path + step.path)
                return True
        return False

    def functions_of(self, step: Step, call: ir.Call) -> list[Scope]:
        if picks_steady_sections(call):
            return []
        known = super().functions_of(step, call) or held_functions(call, step.frame)
        makers = section_makers(call)
        if len(known) == 1 and not makers:
            return [*known, *overrides(known[0], call)]
        if makers or is_unresolved(call):
            methods, are_all = methods_by_class(call)
            if are_all:
                return methods
            makers = [*makers, *methods]
        return list(dict.fromkeys([*known, *makers])) or given_functions(call, step.frame)


def _is_other_message(record: ir.Record, root: ir.Node) -> bool:
    role = ir.text_of(record.get("role"))
    if role != "system":
        return role in ("user", "assistant", "tool")
    # One that seems to be made once may be merged into a prompt that is made for each turn.
    placed = (sink for sink in system_messages(record.file) if sink.node is record.get("content"))
    return any(record.scope is not root.scope or sink.cadence != Cadence.SESSION for sink in placed)


def _stands_for_prompt(step: Step) -> bool:
    """Tell a prompt callback from a function that is only passed along, such as a tool."""
    passing = (ir.Name, ir.Attr, ir.Binding, ir.Exit, ir.Choice, ir.Import, ir.Definition, ir.Items)
    return all(isinstance(each.node, passing) for each in step.route())
