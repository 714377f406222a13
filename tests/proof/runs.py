"""A bare agent that records itself in the plain trace format, against the loopback cache."""

import json
from pathlib import Path

from .loopback import Provider

CLAUDE, GPT = "claude-sonnet-4-6", "gpt-5"


def words(count, name="w"):
    """Return text of `count` tokens, as the loopback server counts them."""
    return " ".join(f"{name}{n % 97}" for n in range(count))


class Run:
    """`shape` may rewrite the messages before each request, as a harness's policy would."""

    def __init__(self, model=CLAUDE, system="", ttl="5m", tools=(), shape=list, agent="main"):
        self.model, self.ttl, self.tools, self.shape, self.agent = model, ttl, tools, shape, agent
        self.system = system or words(2_000, "rule")
        self.provider = Provider(lambda _: self._reply)
        self.messages = [{"role": "user", "content": "Start the work."}]
        self.lines = []

    def ask(self, reply="Done."):
        self._reply = reply
        system = self.system() if callable(self.system) else self.system
        request = {
            "model": self.model,
            "tools": list(self.tools),
            "messages": self.shape(self.messages),
        }
        if self.model == GPT:
            request["messages"].insert(0, {"role": "system", "content": system})
        else:
            request["system"] = system
            request["cache_control"] = self.ttl and {"type": "ephemeral", "ttl": self.ttl}
        time = self.provider.now
        response = self.provider.answer("/chat" if self.model == GPT else "/messages", request)
        record = {"request": request, "response": response, "time": time, "agent": self.agent}
        self.lines.append(json.dumps(record))
        said = response["choices"][0]["message"] if self.model == GPT else response
        self.messages.append({k: said[k] for k in ("role", "content", "tool_calls") if k in said})
        return self

    def call(self, tool, result="ok", seconds=0, **arguments):
        said = self.ask((tool, arguments)).messages[-1]
        self.provider.now += seconds
        if self.model == GPT:
            call_id = said["tool_calls"][0]["id"]
            self.messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
        else:
            block = {
                "type": "tool_result",
                "tool_use_id": said["content"][0]["id"],
                "content": result,
            }
            self.messages.append({"role": "user", "content": [block]})
        return self

    def work(self, steps, tokens=300):
        for _ in range(steps):
            self.call("bash", words(tokens), command=f"./step-{len(self.lines)}")
        return self

    def tell(self, text, seconds=0):
        self.provider.now += seconds
        self.messages.append({"role": "user", "content": text})
        return self

    @property
    def ite(self):
        return self.provider.ite(8 if self.model == GPT else 5)

    def save(self, path):
        Path(path).write_text("\n".join(self.lines) + "\n")
        return path
