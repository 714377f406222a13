"""Settings, data files, and the tool definitions and requests that they store."""

from ctxlint.data import Value, documents, values
from ctxlint.settings.agents import Interval, model_intervals, switched_off_caps
from ctxlint.settings.dead import dead_settings
from ctxlint.settings.prefix import loaded_with, standing_instructions
from ctxlint.settings.setting import DeadSetting, Gate, Setting
from ctxlint.settings.slots import VolatileSlot, volatile_slots
from ctxlint.settings.stored import (
    StoredMarker,
    StoredTool,
    stored_markers,
    stored_tools,
    tool_lists,
)

__all__ = [
    "DeadSetting",
    "Gate",
    "Interval",
    "Setting",
    "StoredMarker",
    "StoredTool",
    "Value",
    "VolatileSlot",
    "dead_settings",
    "documents",
    "loaded_with",
    "model_intervals",
    "standing_instructions",
    "stored_markers",
    "stored_tools",
    "switched_off_caps",
    "tool_lists",
    "values",
    "volatile_slots",
]
