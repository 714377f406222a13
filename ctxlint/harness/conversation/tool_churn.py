"""Every way in which the tool list differs between the requests of one conversation."""

from collections.abc import Iterator

from ctxlint.code import text_outline
from ctxlint.findings import Confidence
from ctxlint.harness.conversation.tool_changes import ToolChange, changes_in_loops
from ctxlint.harness.conversation.tool_choices import choices_by_message
from ctxlint.harness.conversation.tool_switches import (
    switches_between_requests,
    switches_by_mode,
    switches_by_named_mode,
    switches_by_setter,
    switches_on_entering,
)
from ctxlint.project.source import SourceFile


def tool_changes(file: SourceFile) -> Iterator[ToolChange]:
    for switches in (
        switches_by_mode,
        switches_by_named_mode,
        switches_by_setter,
        switches_on_entering,
    ):
        for place, flag in switches(file):
            yield ToolChange(place, flag, "turn", Confidence.MEDIUM, is_switch=True)
    if not text_outline.speaks_of_messages(file):
        return
    in_loops = list(changes_in_loops(file))
    yield from in_loops
    for place, request in choices_by_message(file):
        if not any(place in change.node.walk() for change in in_loops):
            yield ToolChange(place, request, "turn", Confidence.MEDIUM)
    for place, other in switches_between_requests(file):
        yield ToolChange(place, other, "turn", Confidence.MEDIUM, is_switch=True)
