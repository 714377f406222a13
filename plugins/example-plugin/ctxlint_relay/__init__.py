"""The hooks. Each imports what it gives, so that a command pays only for what it uses."""

from pathlib import Path
from typing import TYPE_CHECKING

from ctxlint.api import RulePart, hookimpl, parts_in

if TYPE_CHECKING:
    from ctxlint.api.traces import Reader


@hookimpl
def ctxlint_rules() -> list[RulePart]:
    from . import embedded_image

    return parts_in(embedded_image)


@hookimpl
def ctxlint_library_models() -> list[Path]:
    return [Path(__file__).with_name("relay.yaml")]


@hookimpl
def ctxlint_trace_readers() -> "list[Reader]":
    from .relay_log import READER

    return [READER]
