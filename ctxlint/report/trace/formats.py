"""The outputs by name. Each is imported only when it is asked for."""

from collections.abc import Callable
from typing import TextIO

from msgspec import Struct

from ctxlint.trace.rows import PackRequests
from ctxlint.trace.summary import Summary


class Output(Struct, frozen=True):
    write: Callable[[Summary, TextIO], None]
    pack_requests: PackRequests | None = None  # fills `Summary.requests` for `write`


def _text() -> Output:
    from ctxlint.report.trace import text

    return Output(text.write)


def _json() -> Output:
    from ctxlint.report.trace import json

    return Output(json.write, json.pack_requests)


def _csv() -> Output:
    from ctxlint.report.trace import csv

    return Output(csv.write, csv.pack_requests)


def _html() -> Output:
    from ctxlint.report.trace import chart, html

    return Output(html.write, chart.pack_requests)


FORMATS: dict[str, Callable[[], Output]] = {
    "text": _text,
    "json": _json,
    "csv": _csv,
    "html": _html,
}
