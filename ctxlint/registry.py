"""Loads the plugins and gathers what they give. One that fails is named, and the rest still run."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from ctxlint.errors import UsageError, describe, did_you_mean
from ctxlint.hooks import Hooks, Reporter
from ctxlint.rule import Census, Page, RulePart, Survey

_GROUP = "ctxlint"
_BUILT_IN = ("ctxlint.builtin", "ctxlint_rules")

Part = TypeVar("Part")


class Registry:
    def __init__(self, loaders: Iterable[tuple[str, Callable[[], object]]]) -> None:
        self.failures: list[str] = []
        self._manager = pluggy.PluginManager(_GROUP)
        self._manager.add_hookspecs(Hooks)
        for name, load in loaders:
            with self.blaming(name):
                self._manager.register(load(), name)

    @property
    def packages(self) -> set[str]:
        """The top-level modules that hold the plugins' code."""
        plugins = self._manager.get_plugins()
        names = (p.__name__ if isinstance(p, ModuleType) else p.__module__ for p in plugins)
        return {name.partition(".")[0] for name in names}

    def parts(self, sort: type[Part]) -> list[Part]:
        return [part for part in self._parts if isinstance(part, sort)]

    @cached_property
    def pages(self) -> dict[str, Page]:
        """Every rule's page by its name, sorted."""
        names = {part.rule for part in self._parts if not isinstance(part, Survey | Census)}
        written = {page.rule: page for page in self.parts(Page)}
        return {name: written.get(name, Page(name, name)) for name in sorted(names)}

    def require_rules(self, names: Iterable[str]) -> None:
        for name in names:
            # A plugin that failed may be the one that defines the name.
            if name not in self.pages and not self.failures:
                raise UsageError(f"unknown rule `{name}`{did_you_mean(name, self.pages)}")

    def selected(self, select: Iterable[str], ignore: Iterable[str]) -> frozenset[str]:
        """Return the names of the rules that run. Selecting none selects all."""
        select, ignore = list(select), list(ignore)
        self.require_rules(select + ignore)
        return frozenset(select or self.pages).difference(ignore)

    @cached_property
    def library_models(self) -> list[tuple[str, Path]]:
        """Each path, with the name of the plugin that gave it."""
        return self._gather_by_plugin("ctxlint_library_models", partial(map, Path))

    @cached_property
    def trace_readers(self) -> list[Any]:
        return self._gather("ctxlint_trace_readers", iter)

    @cached_property
    def reporters(self) -> Mapping[str, Reporter]:
        return dict(self._gather("ctxlint_reporters", lambda given: given.items()))

    @cached_property
    def _parts(self) -> list[RulePart]:
        return self._gather("ctxlint_rules", partial(map, _require_part))

    def _gather(self, hook: str, unpack: Callable[[Any], Iterable[Part]]) -> list[Part]:
        return [part for _, part in self._gather_by_plugin(hook, unpack)]

    def _gather_by_plugin(
        self, hook: str, unpack: Callable[[Any], Iterable[Part]]
    ) -> list[tuple[str, Part]]:
        """Call each plugin's hook on its own, since pluggy would stop at the first error."""
        gathered: list[tuple[str, Part]] = []
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            name = implementation.plugin_name
            with self.blaming(name):
                gathered += [(name, part) for part in unpack(implementation.function())]
        return gathered

    @contextmanager
    def blaming(self, plugin: str) -> Iterator[None]:
        """Turn an error into a failure of the plugin, listed once."""
        try:
            yield
        except (Exception, SystemExit) as error:
            cause = error if isinstance(error, UsageError) else describe(error)
            if (failure := f"plugin `{plugin}` failed: {cause}") not in self.failures:
                self.failures.append(failure)


def _require_part(part: object) -> RulePart:
    if not isinstance(part, RulePart):
        raise TypeError(f"`ctxlint_rules` gave a {type(part).__name__}, not a part of a rule")
    return part


def built_in() -> list[tuple[str, Callable[[], object]]]:
    return [(name, partial(import_module, name)) for name in _BUILT_IN]


@cache
def installed() -> Registry:
    """Return the built-in plugins and those installed beside ctxlint."""
    return Registry([*built_in(), *_entry_points()])


def _entry_points() -> Iterator[tuple[str, Callable[[], object]]]:
    # The working folder holds the code under check, which is never loaded.
    folders = [os.path.abspath(folder) for folder in sys.path]
    seen = set()
    for folder in folders:
        if folder == os.getcwd() or not os.path.isdir(folder):
            continue
        for name in sorted(os.listdir(folder)):
            metadata = f"{folder}/{name}"
            if name.endswith(".dist-info") and _declares_plugin(metadata):
                from importlib.metadata import Distribution  # slow, and most runs have no plugin

                for point in Distribution.at(metadata).entry_points.select(group=_GROUP):
                    if point.name not in seen:
                        seen.add(point.name)
                        yield point.name, point.load


def _declares_plugin(metadata: str) -> bool:
    try:
        with open(f"{metadata}/entry_points.txt", "rb") as file:
            return f"[{_GROUP}]".encode() in file.read()
    except OSError:
        return False
