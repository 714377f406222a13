"""A model server on the loopback interface, with a scripted model and a real prefix cache.

It shares no code with ctxlint and counts tokens in another way, so it can check ctxlint's figures.
It speaks Anthropic's Messages API and OpenAI's Chat Completions API, and keeps its own clock.
"""

import json
import re
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

MINIMUM = 1024
LOOK_BACK = 20  # blocks
STEP = 128  # tokens
LIFETIMES = {"5m": 300, "1h": 3600}
WEIGHTS = {"input": 1, "read": 0.1, "write_5m": 1.25, "write_1h": 2}


def tokens(value):
    if isinstance(value, dict):
        return [t for key, item in value.items() if key != "cache_control" for t in tokens(item)]
    if isinstance(value, list):
        return [token for item in value for token in tokens(item)]
    return re.findall(r"\w{1,6}|[^\w\s]{1,3}|\n", str(value))


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content or ())


class Provider:
    """`script(body)` returns the model's reply: text, or a tool's name and arguments."""

    def __init__(self, script, seconds_per_request=5):
        self.script = script
        self.seconds_per_request = seconds_per_request
        self.now = 1_790_000_000
        self.entries = {}  # a prefix's hash: when it lapses, and its lifetime
        self.bill = Counter()

    def ite(self, output_weight):
        prompt = sum(self.bill[kind] * weight for kind, weight in WEIGHTS.items())
        return prompt + self.bill["output"] * output_weight

    def hit(self, key):
        lapses, lifetime = self.entries.get(key, (0, 0))
        if lapses >= self.now:
            self.store(key, lifetime)
        return lapses >= self.now

    def store(self, key, lifetime):
        self.entries[key] = self.now + lifetime, lifetime

    def marked_cache(self, body):
        """An entry is written only at a marker, and a read looks back a few blocks from each."""
        blocks = [("tool", tool) for tool in body.get("tools", ())]
        blocks += [("system", block) for block in blocks_of(body.get("system"))]
        blocks += [
            (m["role"], block) for m in body["messages"] for block in blocks_of(m["content"])
        ]
        key, size, ends, markers = body["model"], 0, [], {}
        for index, (role, block) in enumerate(blocks):
            words = [role, *tokens(block)]
            key, size = hash((key, *words)), size + len(words)
            ends.append((key, size))
            marker = block.get("cache_control") or (
                index == len(blocks) - 1 and body.get("cache_control")
            )
            if marker and size >= MINIMUM:
                markers[index] = marker.get("ttl", "5m")
        tried = [ends[i] for at in markers for i in range(max(at - LOOK_BACK + 1, 0), at + 1)]
        covered = max((end for key, end in tried if self.hit(key)), default=0)
        usage = Counter(read=covered)
        for at, ttl in markers.items():
            key, end = ends[at]
            self.store(key, LIFETIMES[ttl])
            usage[f"write_{ttl}"] += max(end - covered, 0)
            covered = max(covered, end)
        usage["input"] = size - covered
        return usage

    def automatic_cache(self, body):
        """The longest equal prefix is read, in steps."""
        words = tokens([body.get("tools", []), body["messages"]])
        key, read = body["model"], 0
        for end in range(STEP, len(words) + 1, STEP):
            key = hash((key, *words[end - STEP : end]))
            if end >= MINIMUM and self.hit(key):
                read = end
            self.store(key, LIFETIMES["5m"])
        return Counter(input=len(words) - read, read=read)

    def answer(self, path, body):
        anthropic = path.partition("?")[0].endswith("/messages")
        usage = self.marked_cache(body) if anthropic else self.automatic_cache(body)
        reply = self.script(body)
        usage.update(output=len(tokens(reply)), requests=1)
        self.bill.update(usage)
        self.now += self.seconds_per_request
        number = self.bill["requests"]
        wire = anthropic_reply if anthropic else openai_reply
        return {
            "id": f"reply_{number}",
            "model": body["model"],
            **wire(reply, usage, number, self.now),
        }


def anthropic_reply(reply, usage, number, _now):
    if isinstance(reply, str):
        block, stop = {"type": "text", "text": reply}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply[0], "input": reply[1]}
        stop = "tool_use"
    return {
        "type": "message",
        "role": "assistant",
        "content": [block],
        "stop_reason": stop,
        "usage": {
            "input_tokens": usage["input"],
            "output_tokens": usage["output"],
            "cache_read_input_tokens": usage["read"],
            "cache_creation_input_tokens": usage["write_5m"] + usage["write_1h"],
            "cache_creation": {
                f"ephemeral_{ttl}_input_tokens": usage[f"write_{ttl}"] for ttl in LIFETIMES
            },
        },
    }


def openai_reply(reply, usage, number, now):
    if isinstance(reply, str):
        message, stop = {"content": reply}, "stop"
    else:
        function = {"name": reply[0], "arguments": json.dumps(reply[1])}
        call = {"id": f"call_{number}", "type": "function", "function": function}
        message, stop = {"content": None, "tool_calls": [call]}, "tool_calls"
    prompt = usage["input"] + usage["read"]
    return {
        "object": "chat.completion",
        "created": now,
        "choices": [
            {"index": 0, "finish_reason": stop, "message": {"role": "assistant", **message}}
        ],
        "usage": {
            "prompt_tokens": prompt,
            "completion_tokens": usage["output"],
            "total_tokens": prompt + usage["output"],
            "prompt_tokens_details": {"cached_tokens": usage["read"]},
        },
    }


class ModelServer(Provider, HTTPServer):
    def __enter__(self):
        HTTPServer.__init__(self, ("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        data = json.dumps(self.server.answer(self.path, body)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.now)

    def log_message(self, *_):
        pass
