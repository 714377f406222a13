"""The output of `claude -p --output-format stream-json --verbose`, and of the Agent SDK."""

from msgspec import Struct, structs

from ctxlint.cost.rates import Usage, maker_name
from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Request, Session
from ctxlint.trace.readers.claude_messages import Message, add_input, add_reply
from ctxlint.trace.recorder import Count, Recorder
from ctxlint.trace.times import parse_time

_USED = ("assistant", "user", "result")
_BOOKKEEPING = ("system", "rate_limit_event", "stream_event", "tool_progress")


class _Total(Struct, rename="camel"):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    cache_creation_input_tokens: Count = 0


class _Line(Struct):
    type: str = ""
    subtype: str | None = None
    session_id: str = ""
    uuid: str = ""
    parent_tool_use_id: str | None = None
    timestamp: str | None = None
    message: Message | None = None
    modelUsage: dict[str, _Total] = {}


def read(file: TraceFile, recorder: Recorder) -> None:
    results: dict[Session, list[tuple[int, _Line]]] = {}
    for number, line in file.records(_Line, _USED):
        session = recorder.session(line.session_id or file.stem)
        parent = line.parent_tool_use_id
        name = f"agent-{parent[-8:]}" if parent else "main"
        thread = recorder.thread(session, name, file, bool(parent))
        thread.agent.lifetimes_known = True
        time = parse_time(line.timestamp)
        if line.type == "assistant" and line.message:
            add_reply(recorder, thread, line.message, number, time)
        elif line.type == "user" and line.message:
            add_input(thread, line.message, time, typed=not parent)
        elif line.type == "result":
            results.setdefault(session, []).append((number, line))
        elif line.subtype == "compact_boundary":
            thread.compact()
        elif line.type not in _BOOKKEEPING:
            recorder.notes.skipped_records += 1
    for session, closing in results.items():
        _add_unlisted(session, closing)


def _add_unlisted(session: Session, results: list[tuple[int, _Line]]) -> None:
    """Add what the totals hold beyond the lines: final output counts, side calls, subagents."""
    number, last = results[-1]
    requests = [request for agent in session.agents for request in agent.requests]
    time = max((request.time or 0 for request in requests), default=0) or None
    for model, total in _totals([line for _, line in results]).items():
        usages = [r.usage for r in requests if maker_name(r.model) == model]
        listed = structs.astuple(sum(usages, Usage()))
        rest = [max(whole - part, 0) for whole, part in zip(total, listed, strict=False)]
        if any(rest):
            id = last.uuid and f"{last.uuid}:{model}"
            session.unlisted.append(Request(id, model, Usage(*rest), number, time, None, None, []))


def _totals(results: list[_Line]) -> dict[str, list[int]]:
    """A result either continues the count of the one before or, if it is lower, starts again."""
    totals: dict[str, list[int]] = {}
    latest: dict[str, tuple[int, ...]] = {}
    for result in results:
        for model, total in result.modelUsage.items():
            now, before = structs.astuple(total), latest.get(model, (0, 0, 0, 0))
            continues = all(a >= b for a, b in zip(now, before, strict=True))
            sums = totals.setdefault(maker_name(model), [0, 0, 0, 0])
            for at, count in enumerate(now):
                sums[at] += count - before[at] if continues else count
            latest[model] = now
    return totals
