"""Loops whose request is out of sight, and caps that cap nothing."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "in_a_method": {
        "agent.py": """
        class A:
            def run(self, task):
                self.add("user", task)
                while not self.done:  # fires
                    self.tick()
            def tick(self):
                r = self.client.messages.create(model=M, messages=self.messages, tools=T)
                if r.stop_reason != "tool_use":
                    self.done = True
                for b in r.content:
                    if b.type == "tool_use":
                        self.add("user", self.tools[b.name](**b.input))
        """,
    },
    "by_role": {
        "agent.ts": """
        export async function* run(provider, ctx) {
          for (;;) { // fires
            const pending = [];
            for await (const ev of provider.streamTurn(ctx)) {
              if (ev.type === "tool_call") pending.push(ev);
              yield ev;
            }
            if (!pending.length) return;
            for (const p of pending) ctx.addToolResult(p.id, await ctx.registry.execute(p));
          }
        }
        """,
    },
    "in_a_lambda": {
        "agent.py": """
        class A:
            def run(self):
                while True:  # fires
                    try:
                        r = self._patiently(lambda: llm.chat(self.messages, tools=T))
                    except KeyboardInterrupt:
                        return
                    uses = [b for b in r.content if b.type == "tool_use"]
                    if not uses:
                        break
                    self.messages.append({"role": "user", "content": [self.use(b) for b in uses]})
        """,
    },
    "unnamed_request": {
        "agent.py": """
        def go(self, text):
            while True:  # fires
                content, calls = self._read_stream(self._open())
                if not calls:
                    return content
                for c in calls:
                    self.history.append({"role": "tool", "tool_call_id": c.id, "content": use(c)})
        """,
    },
    "huge_range": {
        "agent.py": """
        def go(client, messages):
            for _ in range(100000):  # fires
                r = client.chat.completions.create(model=M, messages=messages, tools=T)
                if not r.choices[0].message.tool_calls:
                    return r
                messages += run_tools(r)
        """,
    },
    "inner_retries": {
        "agent.py": """
        def run(messages):
            while True:  # fires
                for attempt in range(3):
                    try:
                        r = client.chat.completions.create(model=M, messages=messages, tools=T)
                        break
                    except RateLimitError:
                        time.sleep(2)
                else:
                    return
                if r.choices[0].finish_reason == "stop":
                    return
                messages += dispatch(r.choices[0].message.tool_calls)
        """,
    },
    "text_commands": {
        "agent.py": """
        def run(messages):
            while True:  # fires
                out = ""
                for chunk in backend.stream(messages):
                    out += chunk
                cmds = extract_blocks(out)
                messages.append({"role": "assistant", "content": out})
                if not cmds:
                    break
                if input("run? ") != "y":
                    break
                messages.append({"role": "user", "content": shell(cmds)})
        """,
    },
    "count_or_range": {
        "agent.py": """
        import itertools
        def run(client, messages, max_rounds=None):
            rounds = itertools.count() if max_rounds is None else range(max_rounds)
            for _ in rounds:  # fires
                r = client.chat.completions.create(model=M, messages=messages, tools=T)
                if not r.choices[0].message.tool_calls:
                    return r
                messages += run_tools(r)
        """,
    },
    "ok_count_or_range": {
        "agent.py": """
        import itertools
        def run(client, messages, max_rounds=30):
            rounds = itertools.count() if max_rounds is None else range(max_rounds)
            for _ in rounds:
                r = client.chat.completions.create(model=M, messages=messages, tools=T)
                if not r.choices[0].message.tool_calls:
                    return r
                messages += run_tools(r)
        """,
    },
    "only_subagents_capped": {
        "engine.py": """
        class Engine:
            def __init__(self, max_turns=0):
                self.max_turns = max_turns if max_turns > 0 else float("inf")
            def run(self):
                turn = 0
                while turn < self.max_turns:  # fires
                    turn += 1
                    r = self.llm.chat(self.messages, tools=T)
                    if not r.tool_calls:
                        return
                    self.messages += run_tools(r)
        """,
        "subagent.py": """
        from engine import Engine
        def spawn():
            return Engine(max_turns=15).run()
        """,
    },
    "ok_queue": {
        "agent.py": """
        def drain(session, pending):
            while True:
                tool_calls = pending.take()
                if not tool_calls:
                    return
                for call in tool_calls:
                    session.messages.append({"tool_call_id": call.id, "content": "cancelled"})
        """,
    },
    "ok_reader": {
        "agent.py": """
        def main(llm, messages):
            while True:
                messages.append(user(read_boxed_input()))
                r = llm.chat(messages, tools=T)
                messages += run_tools(r.tool_calls)
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_marked(CASES[name], "unbounded-agent-loop")
