"""The output of `ctxlint inspect`."""

from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from ctxlint.credentials import starred
from ctxlint.findings import Item, Row, Span
from ctxlint.report import json
from ctxlint.report.summary import recognised
from ctxlint.report.terminal import Style, plain
from ctxlint.results import Report


def write_text(items: Sequence[Item], report: Report, out: TextIO) -> None:
    style = Style.of(out)

    def place(span: Span | None) -> str:
        return "  " + style.faint(plain(f"{report.shown(span.path)}:{span.line}")) if span else ""

    def branches(rows: Sequence[Row], indent: str) -> Iterator[str]:
        for number, row in enumerate(rows, 1):
            fork, stem = ("└─ ", "   ") if number == len(rows) else ("├─ ", "│  ")
            yield f"{indent}{fork}{plain(starred(row.text))}{place(row.span)}"
            yield from branches(row.rows, indent + stem)

    for item in items:
        name = style.strong(plain(starred(item.title)))
        title = f"{style.frame(item.kind)} {name}{place(item.span)}"
        out.write("\n".join([title, *branches(item.rows, "")]) + "\n\n")
    out.write(f"Inspected {recognised(report)}.\n")


def write_json(items: Sequence[Item], report: Report, out: TextIO) -> None:
    def body(part: Item | Row) -> dict[str, Any]:
        place = json.place(part.span, report.shown) if part.span else {}
        return place | {"rows": [{"text": starred(row.text), **body(row)} for row in part.rows]}

    entries = [{"kind": item.kind, "title": starred(item.title), **body(item)} for item in items]
    json.dump({"version": 1, "items": entries, **json.troubles(report)}, out)


WRITERS = {"text": write_text, "json": write_json}
