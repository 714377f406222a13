"""A declared setting, and the verdict on one that has no effect."""

from typing import Literal

from msgspec import Struct

from ctxlint.findings import Confidence, Label, Span
from ctxlint.settings.names import seconds_in


class Setting(Struct, frozen=True):
    name: str
    span: Span
    default: float | None = None
    section: str = ""  # the key above it
    owner: str = ""  # the class that declares it

    @property
    def seconds(self) -> float | None:
        return None if self.default is None else seconds_in(self.name, self.default)


class Gate(Struct, frozen=True):
    """A flag that is off by default, and the place where it shuts out a use."""

    flag: str
    span: Span
    default_path: Span | None = None  # where the same job is done without the setting


class DeadSetting(Struct, frozen=True):
    setting: Setting
    fate: Literal["unread", "dropped", "gated"]
    confidence: Confidence
    route: tuple[Label, ...] = ()  # the reads that lead nowhere, or that are gated
    gate: Gate | None = None
