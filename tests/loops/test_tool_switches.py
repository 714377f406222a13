"""Tool lists that one conversation switches between."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "mode_set_by_a_tool": {
        "agent.py": """
        class A:
            def run(self):
                while True:
                    tools = READ_TOOLS if self.mode == "plan" else ALL_TOOLS  # fires
                    r = self.llm.chat(self.messages, tools=tools)
                    if not r.tool_calls:
                        return
                    for c in r.tool_calls:
                        if c.name == "exit_plan_mode":
                            self.mode = "act"
                        self.messages.append(self.execute_tool(c))
        """,
    },
    "failed_tools_left_out": {
        "agent.py": """
        def run(messages):
            disabled = set()
            for i in range(20):
                tools = [t for t in TOOLS if t["name"] not in disabled]  # fires
                r = client.chat.completions.create(model=M, messages=messages, tools=tools)
                for c in r.choices[0].message.tool_calls:
                    if failed(run_tool(c)):
                        disabled.add(c.function.name)
        """,
    },
    "left_out_for_the_answer": {
        "agent.py": """
        def chat(client, messages, text):
            messages.append({"role": "user", "content": text})
            r = client.chat.completions.create(model=M, messages=messages, tools=TOOLS)
            m = r.choices[0].message
            if m.tool_calls:
                messages.append(m)
                for c in m.tool_calls:
                    messages.append({"role": "tool", "tool_call_id": c.id, "content": run_tool(c)})
                r = client.chat.completions.create(model=M, messages=messages)  # fires
            messages.append(r.choices[0].message)
        """,
    },
    "phases": {
        "agent.py": """
        class A:
            def solve(self):
                self.call_llm(tools=self.only(READERS), system=PLAN)
                self.call_llm(tools=self.only(WRITERS), system=EDIT)  # fires
            def call_llm(self, tools, system):
                return self.llm.chat(messages=self.messages, tools=tools, system=system)
        """,
    },
    "plan_mode": {
        "agent.py": """
        class A:
            def toggle(self):
                self.plan_mode = not self.plan_mode
            def step(self):
                tools = READERS if self.plan_mode else EVERYTHING  # fires
                return self.llm.chat(self.messages, tools=tools)
        """,
    },
    "ok_plan_flag": {
        "agent.py": """
        class A:
            def __init__(self, plan_mode):
                self.plan_mode = plan_mode
            def step(self):
                tools = READERS if self.plan_mode else EVERYTHING
                return self.llm.chat(self.messages, tools=tools)
        """,
    },
    "ok_other_history": {
        "agent.py": """
        def chat(client, messages):
            r = client.chat.completions.create(model=M, messages=messages, tools=TOOLS)
            messages.append({"role": "tool", "tool_call_id": r.id, "content": run_tool(r)})
            client.chat.completions.create(model=M, messages=title_prompt)
        """,
    },
    "ok_same_tools": {
        "agent.py": """
        def chat(client, messages):
            r = client.chat.completions.create(model=M, messages=messages, tools=TOOLS)
            messages.append({"role": "tool", "tool_call_id": r.id, "content": run_tool(r)})
            client.chat.completions.create(model=M, messages=messages, tools=TOOLS)
        """,
    },
    "picked": {
        "agent.py": """
        class A:
            def chat(self, user_input):
                tools_now = self.tools.select(query=user_input, earlier=self.messages)  # fires
                self.streamer(tools_now).start()
        """,
    },
    "named_mode": {
        "agent.py": """
        def command(ctx, cmd):
            if cmd == "/plan":
                ctx.mode = "plan"
                ctx.agent = build(tools_for_mode(ctx.mode))  # fires
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_marked(CASES[name], "tool-churn")
