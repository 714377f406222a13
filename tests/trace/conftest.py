"""Writers of small traces. They share no code with ctxlint."""

import itertools
import json
from datetime import UTC, datetime

import pytest

START = datetime(2026, 3, 2, 9, tzinfo=UTC).timestamp()
MODEL = "claude-sonnet-4-6"
_ids = itertools.count()


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


class Log:
    """One agent's Claude Code log, billed by a cache that holds its whole context."""

    def __init__(self, agent=None, session="s1", opening=10_000, ttl=300, model=MODEL):
        self.common = {"sessionId": session, "isSidechain": bool(agent), "parentUuid": None}
        self.common |= {"agentId": agent} if agent else {}
        self.ttl, self.model = ttl, model
        self.now, self.renewed = START, START
        self.context, self.cached = opening, 0
        self.records = []
        self.add("user", message={"role": "user", "content": "Start."})

    def add(self, kind, **fields):
        time = datetime.fromtimestamp(self.now, UTC).isoformat()
        uuid = f"u{next(_ids)}"
        self.records.append(
            {**self.common, "type": kind, "uuid": uuid, "timestamp": time, **fields}
        )
        self.common["parentUuid"] = uuid

    def reply(self, *blocks, output=100, read=None):
        """Answer after two seconds. `read` overrides what the cache serves."""
        if read is None:
            read = self.cached if self.now - self.renewed <= self.ttl else 0
        written = self.context - read
        usage = {
            "input_tokens": 0,
            "output_tokens": output,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "cache_creation": {"ephemeral_1h_input_tokens": written if self.ttl > 300 else 0},
        }
        self.renewed, self.now = self.now, self.now + 2
        message = {"id": f"msg_{next(_ids)}", "model": self.model, "usage": usage}
        for block in blocks or [{"type": "text", "text": "Done."}]:
            self.add("assistant", message={**message, "content": [block]})
        self.cached, self.context = self.context, self.context + output
        return self

    def call(self, name, tokens=50, seconds=1, text=None, failed=False, read=None, **arguments):
        """Make one call, whose result adds `tokens` after `seconds`."""
        id = f"toolu_{next(_ids)}"
        self.reply({"type": "tool_use", "id": id, "name": name, "input": arguments}, read=read)
        self.now += seconds
        content = (text or f"{id} ").ljust(tokens * 4, ".")
        result = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}
        self.add("user", message={"role": "user", "content": [result]})
        self.context += tokens
        return self

    def work(self, requests):
        for _ in range(requests):
            self.call("Edit", file_path=f"src/part{next(_ids)}.py")
        return self

    def say(self, text, after):
        self.now += after
        self.add("user", message={"role": "user", "content": text})
        self.context += 10
        return self

    def compact(self, to):
        self.add("system", subtype="compact_boundary")
        self.context, self.cached = to, 0
        return self

    def __str__(self):
        return jsonl(self.records)


class Calls:
    """A plain trace of Messages calls, billed by a prefix cache at four characters a token."""

    SYSTEM = "You review invoices for the night desk. " * 200

    def __init__(self, model=MODEL):
        self.model, self.now = model, START
        self.stored, self.records, self.history = set(), [], []

    def send(self, messages, system=SYSTEM, tools=(), marks=(-1,), reply="ok", **settings):
        blocks = [dict(tool) for tool in tools] + [{"type": "text", "text": system}]
        texts = [{"type": "text", "text": text} for _, text in messages]
        blocks += texts
        keyed = [json.dumps([self.model, block]) for block in blocks]
        volatile = {k: v for k, v in settings.items() if k != "ttl"}
        keyed[len(tools) + 1] += json.dumps(volatile)
        prefixes = list(itertools.accumulate(keyed))
        read = max((len(p) // 4 for p in prefixes if p in self.stored), default=0)
        marked = [prefixes[at] for at in marks if len(prefixes[at]) >= 4 * 1024]
        written = max(max((len(p) // 4 for p in marked), default=0) - read, 0)
        self.stored.update(marked)
        for at in marks:
            blocks[at]["cache_control"] = {"type": "ephemeral", "ttl": settings.get("ttl", "5m")}
        request = {
            "model": self.model,
            "tools": blocks[: len(tools)],
            "system": [blocks[len(tools)]],
            "messages": [
                {"role": role, "content": [text]}
                for (role, _), text in zip(messages, texts, strict=True)
            ],
            **volatile,
        }
        usage = {
            "input_tokens": len(prefixes[-1]) // 4 - read - written,
            "output_tokens": 10,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "cache_creation": {"ephemeral_1h_input_tokens": 0},
        }
        response = {
            "model": self.model,
            "usage": usage,
            "content": [{"type": "text", "text": reply}],
        }
        self.records.append({"request": request, "response": response, "time": self.now})
        self.now += 5
        return self

    def turn(self, edit=lambda history: history, **options):
        """Continue the conversation. `edit` changes the history on its way out."""
        number = len(self.records)
        self.history.append(("user", f"Check invoice {number}. " * 100))
        self.send(edit(list(self.history)), reply=f"Invoice {number} is fine.", **options)
        self.history.append(("assistant", f"Invoice {number} is fine."))
        return self

    def __str__(self):
        return jsonl(self.records)


@pytest.fixture(scope="session")
def log():
    return Log


@pytest.fixture(scope="session")
def calls():
    return Calls


@pytest.fixture
def report(write, cli):
    """Give a function from a trace, or `{path: trace}`, to its JSON report."""

    def run(traces, *options):
        files = traces if isinstance(traces, dict) else {"trace.jsonl": traces}
        write({name: t if isinstance(t, bytes) else str(t) for name, t in files.items()})
        status, out, err = cli("trace", ".", "--format", "json", *options)
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def found(report):
    """Give a function from a trace to its findings of one rule, with every rule running."""
    return lambda traces, rule: [f for f in report(traces)["findings"] if f["rule"] == rule]
