"""Sorts raw calls into conversations. Nothing marks them, so their messages have to tell."""

from collections import Counter

from msgspec import Struct, structs

from ctxlint.cost.rates import Usage
from ctxlint.trace.file import TraceFile
from ctxlint.trace.model import Agent, Block, Body, Difference, Request, Sent, Session
from ctxlint.trace.recorder import Kept, Recorder, Thread
from ctxlint.trace.wire.body import BodyParser, Json
from ctxlint.trace.wire.difference import first_difference, likeness
from ctxlint.trace.wire.layout import layout_of
from ctxlint.trace.wire.reply import Reply

_OPEN = 256  # conversations that a request may continue; memory holds one body of each
_ALIKE = 0.8  # of a prefix, the part that two conversations share if they run one program


class Exchange(Struct, kw_only=True):
    """One call and its answer."""

    line: int
    request: Json | None
    reply: Reply | None  # None if the provider refused it
    time: float | None = None
    end: float | None = None
    session: str = ""
    agent: str = ""
    id: str = ""
    verbatim: bool = True  # the request is as it was sent, markers included


class _Conversation(Struct, eq=False):
    session: Session
    label: str
    thread: Thread
    body: Body | None = None
    history: frozenset[Block] = frozenset()
    reply: Reply | None = None
    whole: Body | None = None  # the last that did not leave its history to the server


class Conversations:
    def __init__(self, file: TraceFile, recorder: Recorder) -> None:
        self._file = file
        self._recorder = recorder
        self._bodies = BodyParser()
        self._open: list[_Conversation] = []  # the most recent last
        self._named: dict[tuple[Session, str], _Conversation] = {}  # for calls with no body
        self._opened: Counter[tuple[Session, str]] = Counter()
        self._threads: dict[Request, Thread] = {}
        self._kept: dict[Block, Block] = {}

    def add(self, exchange: Exchange) -> Request | None:
        """Raise `ValueError` if the request is malformed."""
        session = self._recorder.session(exchange.session or self._file.name)
        body = self._bodies.parse(exchange.request) if exchange.request else None
        reply = exchange.reply
        if reply is None:
            if body:
                self._add_refused(session, exchange, body)
            return None
        if reply.billed is None:
            self._recorder.notes.uncounted_calls += 1
            return None
        conversation = self._continued(session, exchange.agent, body)
        sent = self._compare(conversation, session, body) if body else None
        conversation = conversation or self._start(session, exchange.agent, body)
        thread = conversation.thread
        if body:
            _add_inputs(thread, body, exchange.time)
            _add_settings(thread, conversation.body or body, body)
        model = reply.model or (body.model if body else "")
        usage = reply.billed.usage
        if not reply.billed.lifetimes_known and body and _all_long(body):
            usage = structs.replace(usage, cache_write_long=usage.cache_write)
        request = thread.request(exchange.id, model, usage, exchange.line, sent=exchange.time)
        self._threads[request] = thread
        request.end = exchange.end
        request.sent = sent and structs.replace(sent, verbatim=exchange.verbatim)
        request.cache_known = reply.billed.cache_known
        thread.agent.lifetimes_known |= reply.billed.lifetimes_known or bool(body and body.markers)
        for block in reply.blocks:
            if block.kind == "call":
                thread.call(request, block.id, block.name, block.text.encode())
            else:
                request.output_size += len(block.text)
        if body:
            self._remember(conversation, request, body, reply)
        return request

    def thread_of(self, request: Request) -> Thread:
        return self._threads[request]

    def _remember(
        self, conversation: _Conversation, request: Request, body: Body, reply: Reply
    ) -> None:
        if self._recorder.kept >= Kept.BODIES:  # each block once, however many requests repeat it
            blocks = tuple(self._kept.setdefault(block, block) for block in body.blocks)
            request.body = body = structs.replace(body, blocks=blocks)
        if self._recorder.kept >= Kept.LAYOUT and not body.continues:
            request.layout, conversation.whole = layout_of(body, conversation.whole), body
        conversation.body, conversation.reply = body, reply
        conversation.history = frozenset(body.blocks[body.history_start :])
        if self._open[-1:] != [conversation]:
            if conversation in self._open:
                self._open.remove(conversation)
            self._open.append(conversation)
        for closed in self._open[:-_OPEN]:
            closed.body = closed.whole = closed.reply = None
            closed.history = frozenset()
        del self._open[:-_OPEN]

    def _add_refused(self, session: Session, exchange: Exchange, body: Body) -> None:
        request = Request("", body.model, Usage(), exchange.line, exchange.time, None, None, [])
        request.sent = _sent(body)
        request.body = body if self._recorder.kept >= Kept.BODIES else None
        session.refused.append(Agent(exchange.agent or "main", self._file.name, [request]))

    def _start(self, session: Session, label: str, body: Body | None) -> _Conversation:
        self._opened[session, label] += 1
        count = self._opened[session, label]
        name = (label or "main") + (f" #{count}" if count > 1 else "")
        thread = self._recorder.thread(session, name, self._file)
        if body and not thread.agent.requests:
            thread.agent.continued = any(block.role == "assistant" for block in body.blocks)
        self._named[session, label] = conversation = _Conversation(session, label, thread)
        return conversation

    def _continued(self, session: Session, label: str, body: Body | None) -> _Conversation | None:
        if body is None:
            return self._named.get((session, label))
        candidates = (c for c in reversed(self._open) if c.session is session and c.label == label)
        if body.continues:
            return next((c for c in candidates if c.reply and c.reply.id == body.continues), None)
        history = body.blocks[body.history_start :]
        if len(history) < 2:
            return None
        said = _last_reply(history)
        best, best_score = None, (False, 0)
        for candidate in candidates:
            assert candidate.body and candidate.reply
            earlier = candidate.body.blocks[candidate.body.history_start :]
            follows = any(_gist(block) in said for block in candidate.reply.blocks)
            if len(history) > len(earlier) and history[: len(earlier)] == earlier and follows:
                return candidate
            shared = candidate.history.intersection(history)
            # A second run of one task shares its opening, but none of the model's replies.
            grew = len(history) > len(earlier) and history[:1] == earlier[:1]
            if follows or grew or any(block.role == "assistant" for block in shared):
                score = follows, len(shared)
                if score > best_score:
                    best, best_score = candidate, score
        return best

    def _compare(self, conversation: _Conversation | None, session: Session, body: Body) -> Sent:
        sent = _sent(body)
        earlier = conversation.body if conversation else None
        if earlier is None:
            others = (c.body for c in self._open[:-9:-1] if c.session is session and c.body)
            for other in others:
                difference = first_difference(_prefix(other), _prefix(body))
                if other.model == body.model and _begin_alike(other, body, difference):
                    return structs.replace(sent, shares_prefix=True, difference=difference)
            return sent
        if body.continues:
            difference = first_difference(_prefix(earlier), _prefix(body))
        else:
            difference = first_difference(earlier.blocks, body.blocks)
        return structs.replace(sent, difference=difference)


def _prefix(body: Body) -> tuple[Block, ...]:
    return body.blocks[: body.history_start]


def _size(blocks: tuple[Block, ...]) -> int:
    return sum([len(block.text) for block in blocks])


def _sent(body: Body) -> Sent:
    share = _size(_prefix(body)) / (_size(body.blocks) or 1)
    return Sent(body.markers, body.history_start, share, body.cache_key)


def _all_long(body: Body) -> bool:
    return bool(body.markers) and all(marker.long for marker in body.markers)


def _begin_alike(old: Body, new: Body, difference: Difference | None) -> bool:
    if not old.history_start or old.history_start != new.history_start:
        return False
    if difference is None or difference.kind == "reordered":
        return True
    return likeness(_prefix(old), _prefix(new)) >= _ALIKE


def _gist(block: Block) -> tuple[str, str]:
    """Return what survives when a harness copies a reply into its history."""
    return (block.name, block.id) if block.kind == "call" else ("", block.text.strip())


def _last_reply(history: tuple[Block, ...]) -> set[tuple[str, str]]:
    said: set[tuple[str, str]] = set()
    for block in reversed(history):
        if block.role == "assistant":
            said.add(_gist(block))
        elif said:
            break
    return said


def _add_settings(thread: Thread, earlier: Body, body: Body) -> None:
    for name in sorted(earlier.settings.keys() | body.settings.keys()):
        if earlier.settings.get(name) != body.settings.get(name):
            thread.change_setting(name)


def _add_inputs(thread: Thread, body: Body, time: float | None) -> None:
    """Add what follows the model's last reply."""
    start = len(body.blocks)
    while start > body.history_start and body.blocks[start - 1].role != "assistant":
        start -= 1
    inputs = body.blocks[start:]
    has_results = any(block.kind == "result" for block in inputs)
    for block in inputs:
        if block.kind == "result":
            thread.result(block.id, block.text.encode(), time, block.failed)
        else:
            thread.prompt(block.text.encode(), time, "" if has_results else "person")
