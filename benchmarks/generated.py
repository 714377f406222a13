"""Generated runs in every trace format, and result files."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

_MODEL = "claude-sonnet-4-6"
_LINE = '    total = price(order, "net") + tax  # rounded once\n'
Json = dict[str, Any]


class _Turn(Struct):
    """One request, its call and the result."""

    id: str
    time: str
    read: int
    new: int
    arguments: Json
    result: str

    @property
    def usage(self) -> Json:
        cache = {"cache_read_input_tokens": self.read, "cache_creation_input_tokens": self.new}
        return {"input_tokens": 0, "output_tokens": 90, **cache}

    @property
    def reply(self) -> Json:
        use = {"type": "tool_use", "id": self.id, "name": "Bash", "input": self.arguments}
        return {"id": f"msg_{self.id}", "model": _MODEL, "content": [use], "usage": self.usage}

    @property
    def answer(self) -> Json:
        block = {"type": "tool_result", "tool_use_id": self.id, "content": self.result}
        return {"role": "user", "content": [block]}


def turns_of(session: int, count: int) -> Iterator[_Turn]:
    random, time, held = Random(session), 1.78e9 + session * 1e4, 0
    for number in range(count):
        gap = random.choice([400] + [8] * 30)
        time += gap
        result = _LINE * int(random.lognormvariate(3, 1.2))
        held = held if held < 180_000 else 0
        context = (held or 15_000) + 90 + len(result) // 4
        read = held if gap < 300 else 0
        command = random.choice(["cat src/m{}.py", "pytest -k t{}", "git show {}"]).format(number)
        moment = datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        yield _Turn(
            f"{session}x{number}", moment, read, context - read, {"command": command}, result
        )
        held = context


def claude_code(turns: Iterable[_Turn], key: str = "sessionId") -> Iterator[Json]:
    for turn in turns:
        session = turn.id.partition("x")[0].zfill(36)
        line = {"parentUuid": session, "isSidechain": False, "cwd": "/srv/shop", key: session}
        line |= {"version": "2.1.4", "uuid": turn.id.zfill(36), "timestamp": turn.time}
        thinking = {"type": "thinking", "thinking": _LINE * 8, "signature": "A" * 900}
        for content in [thinking], turn.reply["content"]:
            message = {**turn.reply, "role": "assistant", "content": content}
            yield {**line, "type": "assistant", "requestId": f"req_{turn.id}", "message": message}
        shown = {"stdout": turn.result, "stderr": ""}
        yield {**line, "type": "user", "message": turn.answer, "toolUseResult": shown}


def _codex(turns: Iterable[_Turn]) -> Iterator[Json]:
    total = 0
    for turn in turns:
        total += turn.read + turn.new
        last = {"input_tokens": turn.read + turn.new, "cached_input_tokens": turn.read}
        info = {"last_token_usage": last, "total_token_usage": {"input_tokens": total}}
        for kind, payload in (
            ("response_item", {"type": "function_call", "arguments": _json(turn.arguments)}),
            ("event_msg", {"type": "token_count", "info": info}),
            ("response_item", {"type": "function_call_output", "output": turn.result}),
        ):
            yield {"timestamp": turn.time, "type": kind, "payload": payload}


def _pi(turns: Iterable[_Turn]) -> Iterator[Json]:
    yield {"type": "session", "cwd": "/srv/shop"}
    for turn in turns:
        use = {"type": "toolCall", "name": "bash", "arguments": turn.arguments}
        usage = {"cacheRead": turn.read, "cacheWrite": turn.new}
        for message in (
            {"role": "assistant", "usage": usage, "content": [use]},
            {"role": "toolResult", "content": [{"text": turn.result}]},
        ):
            yield {"type": "message", "timestamp": turn.time, "message": message}


def _gemini_cli(turns: Iterable[_Turn]) -> Iterator[Json]:
    yield {"sessionId": "s", "projectHash": "0"}
    for turn in turns:
        use = {"name": "run_shell_command", "args": turn.arguments, "result": turn.result}
        tokens = {"input": turn.read + turn.new, "cached": turn.read}
        yield {"id": turn.id, "type": "gemini", "tokens": tokens, "toolCalls": [use]}


def _opencode(turns: Iterable[_Turn]) -> Iterator[Json]:
    for turn in turns:
        state = {"input": turn.arguments, "output": turn.result}
        tokens = {"input": turn.new, "cache": {"read": turn.read}}
        for part in {"tool": "bash", "state": state}, {"type": "step-finish", "tokens": tokens}:
            yield {"sessionID": "ses_1", "part": part}


def _atif(turns: Iterable[_Turn]) -> Iterator[Json]:
    steps = [
        {
            "metrics": {"prompt_tokens": turn.read + turn.new, "cached_tokens": turn.read},
            "tool_calls": [{"function_name": "bash", "arguments": turn.arguments}],
            "observation": {"results": [{"content": turn.result}]},
        }
        for turn in turns
    ]
    yield {"schema_version": "ATIF-v1.6", "steps": steps}


def _mini_swe_agent(turns: Iterable[_Turn]) -> Iterator[Json]:
    messages: list[Json] = []
    for turn in turns:
        messages.append({"extra": {"response": turn.reply, "actions": [turn.arguments]}})
        messages.append({"role": "tool", "content": turn.result})
    yield {"trajectory_format": "mini-swe-agent-1.1", "messages": messages}


def _otel(turns: Iterable[_Turn]) -> Iterator[Json]:
    for turn in turns:
        facts = {"usage.input_tokens": turn.read + turn.new, "prompt.0.content": turn.result}
        listed = [
            {"key": f"gen_ai.{k}", "value": {"stringValue": str(v)}} for k, v in facts.items()
        ]
        span = {"traceId": "t", "spanId": turn.id, "attributes": listed}
        yield {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


def _plain(turns: Iterable[_Turn]) -> Iterator[Json]:
    """Conversations of ten requests, each of which repeats its history."""
    history: list[Json] = []
    for number, turn in enumerate(turns):
        history = history if number % 10 else [{"role": "user", "content": turn.id}]
        yield {"request": {"system": _LINE * 80, "messages": history}, "response": turn.reply}
        history = [*history, {"role": "assistant", "content": turn.reply["content"]}, turn.answer]


def _http(turns: Iterable[_Turn]) -> Iterator[Json]:
    for line in _plain(turns):
        sent, received = _json(line["request"]), _json(line["response"])
        yield {"url": "https://models.example/v1/messages", "sent": sent, "received": received}


def _har(turns: Iterable[_Turn]) -> Iterator[Json]:
    entries = [
        {
            "request": {"url": one["url"], "postData": {"text": one["sent"]}},
            "response": {"status": 200, "content": {"text": one["received"]}},
        }
        for one in _http(turns)
    ]
    yield {"log": {"entries": entries}}


def _vcr(turns: Iterable[_Turn]) -> Iterator[Json | str]:
    yield "interactions:"
    for one in _http(turns):  # JSON is YAML too
        request = {"url": one["url"], "body": one["sent"]}
        yield "- " + _json({"request": request, "response": {"code": 200, "body": one["received"]}})


FORMATS: dict[str, Callable[[Iterable[_Turn]], Iterable[Json | str]]] = {
    "claude-code": claude_code,
    "claude-stream-json": partial(claude_code, key="session_id"),
    "codex": _codex,
    "pi": _pi,
    "gemini-cli": _gemini_cli,
    "opencode": _opencode,
    "atif": _atif,
    "mini-swe-agent": _mini_swe_agent,
    "otel": _otel,
    "vcr": _vcr,
    "har": _har,
    "plain": _plain,
}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def write(path: Path, records: Iterable[Json | str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as out:
        out.writelines((one if isinstance(one, str) else _json(one)) + "\n" for one in records)
    return path


def results(tasks: int, seed: int) -> Iterator[str]:
    """The lines of a CSV, with a row for each task."""
    random = Random(seed)
    yield "task,success,model,input,cache_read,output,seconds"
    for task in range(tasks):
        figures = (random.randrange(most) for most in (9_000, 900_000, 9_000, 600))
        yield f"t{task},{random.random() < 0.8},{_MODEL},{','.join(map(str, figures))}"
