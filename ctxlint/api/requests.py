"""Model calls, cache markers and library hazards in code, for rules."""

from ctxlint.harness.breakpoints import (
    Marker,
    is_left_behind,
    marked_calls,
    marked_throughout,
    together,
)
from ctxlint.harness.cache_keys import changing_keys
from ctxlint.harness.conversation.uncached import Uncached, uncached_calls
from ctxlint.harness.hazards import Exposure, exposures, system_texts
from ctxlint.harness.libraries import CallModel, Library
from ctxlint.harness.marked_content import (
    has_volatile_prefix,
    short_prefix,
    unstable_markers,
    used_once,
)
from ctxlint.harness.markers import marker_sites, removes_markers
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.model_makers import model_name
from ctxlint.harness.new_option import add_option
from ctxlint.harness.requests import model_calls
from ctxlint.harness.switches import switches

__all__ = [
    "CallModel",
    "Exposure",
    "Library",
    "Marker",
    "ModelCall",
    "Uncached",
    "add_option",
    "changing_keys",
    "exposures",
    "has_volatile_prefix",
    "is_left_behind",
    "marked_calls",
    "marked_throughout",
    "marker_sites",
    "model_calls",
    "model_name",
    "removes_markers",
    "short_prefix",
    "switches",
    "system_texts",
    "together",
    "uncached_calls",
    "unstable_markers",
    "used_once",
]
