"""The harness model of prompts and tools in code, for rules."""

from ctxlint.harness.caps import Cap
from ctxlint.harness.carry import Carried
from ctxlint.harness.deadlines import Command, commands
from ctxlint.harness.handlers import Tool
from ctxlint.harness.head_cuts import HeadCut, head_cuts
from ctxlint.harness.leaks import Leak, uncapped_outputs, uncapped_results
from ctxlint.harness.listings import unsorted_listings
from ctxlint.harness.openings import opening_messages
from ctxlint.harness.order import Unordered, unordered_values
from ctxlint.harness.outputs import (
    Payload,
    payloads,
)
from ctxlint.harness.prefixes import prefixes, usage
from ctxlint.harness.routes import head_span, hops, telling_texts, text_beside
from ctxlint.harness.sinks import Cadence, Sink
from ctxlint.harness.tools import tools
from ctxlint.harness.volatility import Content, Volatile, content_of

__all__ = [
    "Cadence",
    "Cap",
    "Carried",
    "Command",
    "Content",
    "HeadCut",
    "Leak",
    "Payload",
    "Sink",
    "Tool",
    "Unordered",
    "Volatile",
    "commands",
    "content_of",
    "head_cuts",
    "head_span",
    "hops",
    "opening_messages",
    "payloads",
    "prefixes",
    "telling_texts",
    "text_beside",
    "tools",
    "uncapped_outputs",
    "uncapped_results",
    "unordered_values",
    "unsorted_listings",
    "usage",
]
