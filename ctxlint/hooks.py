"""The whole contract with plugins. Each hook is called only when its answer is needed."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, TextIO

import pluggy

from ctxlint.rule import RulePart

if TYPE_CHECKING:
    from ctxlint.results import Report

Reporter = Callable[["Report", TextIO], None]

hookspec = pluggy.HookspecMarker("ctxlint")
hookimpl = pluggy.HookimplMarker("ctxlint")


class Hooks(Protocol):
    @hookspec
    def ctxlint_rules(self) -> Iterable[RulePart]:
        """Give pages, checks, trace checks, fixers, surveys and censuses."""

    @hookspec
    def ctxlint_library_models(self) -> Iterable[str | PathLike[str]]:
        """Give the paths of YAML files that describe libraries."""

    @hookspec
    def ctxlint_trace_readers(self) -> Iterable[Any]:
        """Give readers of trace formats, as `ctxlint.api.traces` defines them."""

    @hookspec
    def ctxlint_reporters(self) -> Mapping[str, Reporter]:
        """Give the writers of `ctxlint check`, by their names for `--format`."""
