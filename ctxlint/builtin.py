"""The built-in library models, trace readers and reporters, registered as any plugin's are."""

from collections.abc import Iterable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

from ctxlint.hooks import Reporter, hookimpl
from ctxlint.results import Report

_FORMATS = ("text", "concise", "json", "sarif", "github")


@hookimpl
def ctxlint_library_models() -> Iterable[Path]:
    return sorted(Path(__file__).with_name("libraries").glob("*.yaml"))


@hookimpl
def ctxlint_trace_readers() -> Iterable[Any]:
    from ctxlint.trace.readers import READERS

    return READERS


@hookimpl
def ctxlint_reporters() -> Mapping[str, Reporter]:
    return {name: partial(_write, name) for name in _FORMATS}


def _write(name: str, report: Report, out: TextIO) -> None:
    import_module(f"ctxlint.report.{name}").write(report, out)
