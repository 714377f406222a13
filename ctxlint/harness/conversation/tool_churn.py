"""Every way in which the tool list differs between the requests of one conversation."""

from collections.abc import Iterator

from ctxlint.code import text_outline
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.tool_changes import ToolChange, changes_in_loops
from ctxlint.harness.conversation.tool_choices import choices_by_message
from ctxlint.harness.conversation.tool_gates import gated_lists, overridden_lists
from ctxlint.harness.conversation.tool_switches import (
    Switch,
    closing_requests,
    switches_between_requests,
    switches_by_mode,
    switches_by_named_mode,
    switches_by_setter,
    switches_on_entering,
)
from ctxlint.project.source import SourceFile


def tool_changes(file: SourceFile) -> list[ToolChange]:
    found = [_switched(each) for each in _mode_switches(file)]
    for made, sent, _ in overridden_lists(file):
        found.append(ToolChange(made, sent, "request", Confidence.MEDIUM))
    if not text_outline.speaks_of_messages(file):
        return found
    in_loops = list(changes_in_loops(file))
    found += in_loops
    for place, request in choices_by_message(file):
        if not any(place in change.node.walk() for change in in_loops):
            found.append(ToolChange(place, request, "turn", Confidence.MEDIUM))
    told = {change.node.scope for change in found if change.confidence is not Confidence.LOW}
    for made, sent, state in gated_lists(file):
        is_told = any(place.scope is state.scope for place, _ in _mode_switches(state.file))
        if made.scope not in told and not is_told:
            found.append(ToolChange(made, sent, "request", Confidence.MEDIUM))
    found += map(_switched, (*switches_between_requests(file), *closing_requests(file)))
    return found


def _mode_switches(file: SourceFile) -> Iterator[Switch]:
    for find in switches_by_mode, switches_by_named_mode, switches_by_setter, switches_on_entering:
        yield from find(file)


def _switched(switch: Switch) -> ToolChange:
    return ToolChange(*switch, "turn", Confidence.MEDIUM, is_switch=True)
