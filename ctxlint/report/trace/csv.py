"""A row for each request, for DuckDB, Spark or a spreadsheet. A what-if has two an agent."""

import csv
import io
from functools import lru_cache
from typing import TextIO

from msgspec import structs

from ctxlint.report.terminal import plain
from ctxlint.trace.ledger import Account
from ctxlint.trace.model import Session
from ctxlint.trace.rebuilds import gap_before
from ctxlint.trace.summary import Summary
from ctxlint.trace.times import spell_time

_HEADER = (
    "session,agent,request,time,model,input,output,cache_read,cache_write,cache_write_long,"
    "context,added,ite,usd,carry_ite,miss_ite,gap_seconds,rebuild,poll,calls,path,line\n"
)


def pack_requests(account: Account, session: Session, listed: bool) -> bytes:
    """Return an agent's lines."""
    causes = {rebuild.step: rebuild.cause for rebuild in account.rebuilds}
    polls = {step for poll in account.polls for step in poll.steps}
    id, name, path = map(as_text, (session.id, account.agent.name, account.agent.path))
    lines = io.StringIO()
    write_row = csv.writer(lines, lineterminator="\n").writerow
    for step in account.steps:
        request, usage, gap = step.request, step.request.usage, gap_before(step)
        write_row(
            (
                id,
                name,
                step.number if listed else None,
                spell_time(request.time),
                as_text(request.model),
                *structs.astuple(usage),
                step.context,
                step.added,
                round(step.ite, 3),
                step.usd and round(step.usd, 8),
                round(step.carry_ite, 3),
                round(step.miss_ite, 3),
                gap and round(gap, 3),
                causes.get(step, ""),
                "true" if step in polls else "false",
                as_text(" ".join([call.name for call in request.calls])),
                path,
                request.line,
            )
        )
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
    out.write(_HEADER)
    out.writelines(lines.decode() for lines in summary.requests)


@lru_cache(1024)
def as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a cell for a formula."""
    cell = plain(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
