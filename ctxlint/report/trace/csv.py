"""A row for each request, for DuckDB, Spark or a spreadsheet. A what-if has two an agent."""

import csv
import io
from functools import lru_cache
from typing import TextIO

from msgspec import Struct, structs

from ctxlint.report.terminal import plain
from ctxlint.report.trace.steps import marked_steps
from ctxlint.trace.ledger import Account
from ctxlint.trace.rebuilds import gap_before
from ctxlint.trace.rows import AgentRow
from ctxlint.trace.summary import Summary
from ctxlint.trace.times import spell_time


class _Row(Struct, gc=False):
    """The columns, in order."""

    session: str
    agent: str
    request: int | None
    time: str
    model: str
    input: int
    output: int
    cache_read: int
    cache_write: int
    cache_write_long: int
    context: int
    added: int
    ite: float
    usd: float | None
    carry_ite: float
    miss_ite: float
    gap_seconds: float | None
    rebuild: str | None
    poll: str
    calls: str
    path: str
    line: int


def pack_requests(account: Account, agent: AgentRow) -> bytes:
    """Return an agent's lines."""
    id, name, path = map(as_text, (agent.session, agent.name, agent.path))
    lines = io.StringIO()
    write_row = csv.writer(lines, lineterminator="\n").writerow
    for step, cause, is_poll in marked_steps(account):
        request, usage, gap = step.request, step.request.usage, gap_before(step)
        row = _Row(
            session=id,
            agent=name,
            request=step.number if agent.requests else None,
            time=spell_time(request.time),
            model=as_text(request.model),
            input=usage.input,
            output=usage.output,
            cache_read=usage.cache_read,
            cache_write=usage.cache_write,
            cache_write_long=usage.cache_write_long,
            context=step.context,
            added=step.added,
            ite=round(step.ite, 3),
            usd=step.usd and round(step.usd, 8),
            carry_ite=round(step.carry_ite, 3),
            miss_ite=round(step.miss_ite, 3),
            gap_seconds=gap and round(gap, 3),
            rebuild=cause,
            poll="true" if is_poll else "false",
            calls=as_text(" ".join([call.name for call in request.calls])),
            path=path,
            line=request.line,
        )
        write_row(structs.astuple(row))
    return lines.getvalue().encode()


def write(summary: Summary, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    if summary.what_if:
        writer.writerow(("session", "agent", "basis", *summary.what_if.recorded.__struct_fields__))
        for agent in summary.what_if.agents:
            for basis, bill in ("measured", agent.recorded), ("projected", agent.projected):
                names = map(as_text, (agent.session, agent.agent))
                writer.writerow((*names, basis, *structs.astuple(bill)))
        return
    writer.writerow(_Row.__struct_fields__)
    out.writelines(lines.decode() for lines in summary.requests)


@lru_cache(1024)
def as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a cell for a formula."""
    cell = plain(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
