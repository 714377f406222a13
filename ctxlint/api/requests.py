"""Model calls, cache markers and library hazards in code, for rules."""

from ctxlint.harness.libraries import CallModel, Library, libraries
from ctxlint.harness.requests import ModelCall, call_sinks, library_sinks, loop_around, model_calls

__all__ = [
    "CallModel",
    "Library",
    "ModelCall",
    "call_sinks",
    "libraries",
    "library_sinks",
    "loop_around",
    "model_calls",
]
