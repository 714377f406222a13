"""A row for each request, for DuckDB, Spark or a spreadsheet. A what-if has two an agent."""

import csv
from functools import lru_cache
from typing import TextIO

from msgspec import structs

from ctxlint.report.terminal import plain
from ctxlint.trace.rows import RequestRow
from ctxlint.trace.summary import Summary

_COLUMNS = RequestRow.__struct_fields__
_FROM_THE_TRACE = [_COLUMNS.index(name) for name in ("session", "agent", "model", "calls", "path")]
_POLL = _COLUMNS.index("poll")


def write(summary: Summary, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    if summary.what_if:
        writer.writerow(("session", "agent", "basis", *summary.what_if.recorded.__struct_fields__))
        for agent in summary.what_if.agents:
            for basis, bill in ("measured", agent.recorded), ("projected", agent.projected):
                names = map(as_text, (agent.session, agent.agent))
                writer.writerow((*names, basis, *structs.astuple(bill)))
        return
    writer.writerow(_COLUMNS)
    for requests in summary.requests:
        for request in requests:
            cells = list(structs.astuple(request))
            cells[_POLL] = "true" if request.poll else "false"
            for at in _FROM_THE_TRACE:
                cells[at] = as_text(cells[at])
            writer.writerow(cells)


@lru_cache(1024)
def as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a cell for a formula."""
    cell = plain(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
