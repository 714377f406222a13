"""The benchmarks of `ctxlint trace`, on generated logs.

Set CTXLINT_BENCHMARK_LOGS to a Claude Code config folder to race ccusage on those logs instead.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec import Struct, structs

from .bench import Bench
from .fetching import call, made_once
from .results import Comparison, Target
from .timing import Command, Failure

_CCUSAGE = "ccusage@20.0.24"
_MODEL = "claude-sonnet-4-6"
_SESSIONS, _REQUESTS = 900, 42  # about 300 MB
_LINE = '    total = price(order, "net") + tax  # rounded once\n'
# What any reader in Python must do: pass over the bytes, on every core, and keep nothing.
_FLOOR = """
import glob, os, msgspec
decode = msgspec.json.Decoder(msgspec.defstruct("Nothing", [])).decode_lines
paths, cores = glob.glob("projects/**/*.jsonl", recursive=True), len(os.sched_getaffinity(0))
mine = next((core for core in range(1, cores) if not os.fork()), 0)
for path in paths[mine::cores]:
    decode(open(path, "rb").read())
for _ in range(0 if mine else cores - 1):
    os.wait()
"""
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


def _turns(session: int, count: int) -> Iterator[_Turn]:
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


def _claude_code(turns: Iterable[_Turn], key: str = "sessionId") -> Iterator[Json]:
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


_FORMATS: dict[str, Callable[[Iterable[_Turn]], Iterable[Json | str]]] = {
    "claude-code": _claude_code,
    "claude-stream-json": partial(_claude_code, key="session_id"),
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


def _write(path: Path, records: Iterable[Json | str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as out:
        out.writelines((one if isinstance(one, str) else _json(one)) + "\n" for one in records)
    return path


def _logs(bench: Bench, sessions: int = _SESSIONS, requests: int = _REQUESTS) -> Path:
    def generate(folder: Path) -> None:
        for session in range(sessions):
            path = folder / f"projects/shop{session % 20}/{session}.jsonl"
            _write(path, _claude_code(_turns(session, requests)))

    return made_once(bench.folder / f"inputs/logs-{sessions}x{requests}", generate)


def _megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_size for path in folder.rglob('*.jsonl')) / 1e6:,.0f} MB"


def _trace(bench: Bench, path: Path, name: str = "ctxlint") -> Command:
    def describe(output: bytes) -> str:
        totals = msgspec.json.decode(output)["totals"]
        if not (totals["complete"] and totals["requests"]):
            raise Failure(f"ctxlint could not read {path}")
        return f"{totals['requests']:,} requests, {totals['cache_read']:,} tokens read"

    arguments = "trace", path, "--format", "json"
    return bench.ctxlint(*arguments, cwd=bench.scratch, name=name, describe=describe)


def logs(bench: Bench) -> Iterator[Comparison]:
    """`trace --format json` on 300 MB of Claude Code logs, beside ccusage"""
    given = os.environ.get("CTXLINT_BENCHMARK_LOGS")
    folder = Path(given).resolve() if given else _logs(bench)
    home = made_once(
        bench.folder / "programs" / _CCUSAGE,
        lambda home: call("npm", "install", "--ignore-scripts", "--prefix", home, _CCUSAGE),
    )
    ccusage = Command(
        "ccusage",
        [home / "node_modules/.bin/ccusage", "claude", "daily", "--offline", "--json"],
        folder,
        env={"CLAUDE_CONFIG_DIR": str(folder)},
        describe=lambda out: (
            f"{msgspec.json.decode(out)['totals']['cacheReadTokens']:,} tokens read"
        ),
    )
    floor = Command("a bare pass", [bench.program.with_name("python"), "-c", _FLOOR], folder)
    rivals = [(ccusage, Target(faster=2, less_memory=True)), (floor, Target())]
    result = bench.race(f"{_megabytes(folder)} of logs", _trace(bench, folder / "projects"), rivals)
    yield structs.replace(result, memory_limit=150 * 10**6)


def log_scaling(bench: Bench) -> Iterator[Comparison]:
    """`trace` on ten times the sessions, and on ten times the requests of one session"""
    for title, small, large in (
        ("Ten times the sessions", _logs(bench), _logs(bench, _SESSIONS * 10)),
        ("One session, ten times as long", _logs(bench, 1, 5_000), _logs(bench, 1, 50_000)),
    ):
        tenth = _trace(bench, small, _megabytes(small)), Target(within=12)
        yield bench.race(title, _trace(bench, large, _megabytes(large)), [tenth])


def reports(bench: Bench) -> Iterator[Comparison]:
    """the other outputs of `trace`, on one session and on 300 MB"""
    for folder in _logs(bench, 1), _logs(bench):
        others = [
            (bench.ctxlint("trace", "--format", name, ".", cwd=folder, name=name), Target())
            for name in ("text", "csv", "html")
        ]
        yield bench.race(f"Outputs, {_megabytes(folder)}", _trace(bench, folder, "json"), others)


def readers(bench: Bench) -> Iterator[Comparison]:
    """each trace format, with 1,000 requests and with 10,000"""
    for name, records in _FORMATS.items():
        commands = []
        for count in 1_000, 10_000:
            path = _write(bench.scratch / f"{count}.trace", records(_turns(0, count)))
            commands.append(_trace(bench, path, f"{path.stat().st_size / 1e6:.0f} MB"))
        yield bench.race(f"Reading {name}", commands[1], [(commands[0], Target(within=12))])
