"""Agent loops, the history and tools that they send, and their waits."""

from ctxlint.harness.conversation.evidence import system_lines
from ctxlint.harness.conversation.history import Change, Rewrite
from ctxlint.harness.conversation.live_state import live_state
from ctxlint.harness.conversation.loop_aborts import is_capped_from_outside
from ctxlint.harness.conversation.loop_caps import cap_of
from ctxlint.harness.conversation.loops import AgentLoop, agent_loops
from ctxlint.harness.conversation.masks import content_rewrites
from ctxlint.harness.conversation.routing import routings
from ctxlint.harness.conversation.sections import by_section
from ctxlint.harness.conversation.template_filling import Filling, fillings
from ctxlint.harness.conversation.tool_changes import ToolChange
from ctxlint.harness.conversation.tool_churn import tool_changes
from ctxlint.harness.conversation.transcripts import ahead_of_transcripts
from ctxlint.harness.conversation.waits import Wait, waits
from ctxlint.harness.conversation.watchdogs import Watchdog, watchdogs
from ctxlint.harness.conversation.windows import sliding_windows

__all__ = [
    "AgentLoop",
    "Change",
    "Filling",
    "Rewrite",
    "ToolChange",
    "Wait",
    "Watchdog",
    "agent_loops",
    "ahead_of_transcripts",
    "by_section",
    "cap_of",
    "content_rewrites",
    "fillings",
    "is_capped_from_outside",
    "live_state",
    "routings",
    "sliding_windows",
    "system_lines",
    "tool_changes",
    "waits",
    "watchdogs",
]
