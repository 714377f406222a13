"""Loops that are told by what they do with a reply, and limits that belong to something else."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "decodes_chunks": {
        "stream.py": """
        def collect(response):
            calls = []
            while line := response.readline():
                delta = json.loads(line)["delta"]
                calls.extend(delta.get("tool_calls", []))
            return {"role": "assistant", "tool_calls": calls}
        """,
    },
    "drives_a_generator": {
        "driver.py": """
        def drive(plan, llm):
            answer = None
            while True:
                try:
                    wish = plan.send(answer)
                except StopIteration:
                    return
                answer = llm.chat(wish.messages) if wish.messages else run_tool(wish.tool_call)
        """,
    },
    "handles_commands": {
        "console.py": """
        async def serve(typed, llm, messages):
            while True:
                text = await typed.pull()
                if await handle_command(text):
                    continue
                messages.append(await llm.chat(messages, tools=TOOLS))
        """,
    },
    "helper_answers_the_calls": {
        "agent.py": """
        async def work(self, context):
            while True:  # fires
                tool_calls = []
                async for piece in self._request(context.payload()):
                    if piece["type"] == "tool_call":
                        tool_calls.append(piece)
                if not tool_calls:
                    break
                await self._execute_tool_calls(tool_calls, context)
        """,
    },
    "step_function": {
        "machine.py": """
        def step_once(state, deps):
            state.reply = deps.call_llm(state.messages)
            deps.execute_tools(state.reply)
            return state

        def drive(state, deps):
            while not state.finished:  # fires
                state = step_once(state, deps)
        """,
    },
    "falls_back_on_another_model": {
        "agent.py": """
        def solve(messages):
            while True:  # fires
                reply = post_json("/api/chat", messages)
                if not reply:
                    return backup_llm.chat(messages)
                if not reply.tool_calls:
                    return reply
                messages += map(run_tool, reply.tool_calls)
        """,
    },
    "notices_repeats": {
        "agent.ts": """
        async function solve(messages, history) {
          while (true) { // fires
            const reply = await llm.chat(messages, tools);
            if (!reply.toolCalls.length) return reply;
            if (history.length >= 3 && allAlike(history)) break;
            messages.push(await runTools(reply.toolCalls));
          }
        }
        """,
    },
    "answers_in_a_callback": {
        "agent.ts": """
        async function solve(reply) {
          while (reply.output.length) { // fires
            const input = reply.output.map((o) => ({ type: "function_call_output", output: f(o) }));
            reply = await client.responses.create({ model, input, tools });
          }
        }
        """,
    },
    "helper_limits_a_text": {
        "agent.py": """
        def ask(messages, limit=None):
            if limit:
                return llm.chat(messages, tools=TOOLS)[:limit]
            return llm.chat(messages, tools=TOOLS)

        def solve(messages):
            while True:  # fires
                reply = ask(messages)
                if not reply.tool_calls:
                    return reply
                messages += map(run_tool, reply.tool_calls)
        """,
    },
    "helper_limits_the_run": {
        "agent.py": """
        def ask(messages, meter):
            if meter.budget_exceeded:
                raise Stop
            return llm.chat(messages, tools=TOOLS)

        def solve(messages, meter):
            while True:
                reply = ask(messages, meter)
                if not reply.tool_calls:
                    return reply
                messages += map(run_tool, reply.tool_calls)
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked(CASES[name], "unbounded-agent-loop")


@pytest.mark.parametrize(("options", "mark"), [("{}", "// fires"), ("{ maxSteps: 40 }", "")])
@pytest.mark.parametrize(
    "test",
    [
        "options.maxSteps && step >= options.maxSteps",
        "options.maxSteps !== undefined && step >= options.maxSteps",
        "step >= (options.maxSteps ?? Infinity)",
    ],
)
def test_a_cap_that_may_be_left_out(test, options, mark):
    source = f"""
        async function solve(messages, options) {{
          for (let step = 0; ; step++) {{ {mark}
            if ({test}) return;
            const reply = await llm.chat(messages, tools);
            if (!reply.toolCalls.length) return reply;
            messages.push(await runTools(reply.toolCalls));
          }}
        }}
        solve([], {options});
    """
    assert_marked({"agent.ts": source}, "unbounded-agent-loop")
