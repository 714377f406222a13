"""Settings, data files, and the tool definitions and requests that they store."""

from ctxlint.data import Value, documents, values
from ctxlint.settings.dead import SETTING_KINDS, dead_settings
from ctxlint.settings.setting import DeadSetting, Gate, Setting

__all__ = [
    "SETTING_KINDS",
    "DeadSetting",
    "Gate",
    "Setting",
    "Value",
    "dead_settings",
    "documents",
    "values",
]
