"""The harness model of prompts and tools in code, for rules."""

from ctxlint.harness.caps import Cap
from ctxlint.harness.deadlines import Command, commands
from ctxlint.harness.order import Unordered, unordered_values, unsorted_listings
from ctxlint.harness.outputs import (
    Payload,
    names_a_shared_cap,
    payloads,
    place_of_call,
    place_of_read,
    untraced_mcp_results,
    untraced_outputs,
)
from ctxlint.harness.prefixes import prefixes, usage
from ctxlint.harness.results import Carried
from ctxlint.harness.routes import head_span, hops, telling_texts, text_beside
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.tools import Tool, tools
from ctxlint.harness.volatility import Content, Volatile, content_of, volatile_values

__all__ = [
    "Cadence",
    "Cap",
    "Carried",
    "Command",
    "Content",
    "Payload",
    "Sink",
    "Tool",
    "Unordered",
    "Volatile",
    "commands",
    "content_of",
    "head_span",
    "hops",
    "names_a_shared_cap",
    "payloads",
    "place_of_call",
    "place_of_read",
    "prefixes",
    "telling_texts",
    "text_beside",
    "tools",
    "unordered_values",
    "unsorted_listings",
    "untraced_mcp_results",
    "untraced_outputs",
    "usage",
    "volatile_values",
]
