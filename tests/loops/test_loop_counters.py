"""Which counters bound an agent loop, and which only count its mishaps."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "unbounded-agent-loop"

CASES = {
    "continues_below_the_limit.py": """
        def run(llm, messages):
            done = 0
            while True:
                done += 1
                reply = llm.chat(messages=messages, tools=TOOLS)
                if reply.tool_calls and done < 5:
                    messages += execute_tools(reply.tool_calls)
                    continue
                break
    """,
    "counts_reminders.ts": """
        async function run(llm, messages) {
          let reminderCount = 0;
          while (true) { // fires
            const reply = await llm.chat({ messages, tools });
            if (!reply.toolCalls.length) {
              reminderCount += 1;
              if (reminderCount > 2) return reply;
              continue;
            }
            messages.push(await executeTools(reply.toolCalls));
          }
        }
    """,
    "deep_request.py": """
        class Agent:
            def run(self):
                status = "go"
                while status == "go":  # fires
                    status = self.run_one_iteration()
            def run_one_iteration(self):
                reply = self.request_reply()
                self.execute_function_calls(reply.function_calls)
                return "go" if reply.function_calls else "stop"
            def request_reply(self):
                return self.request_once()
            def request_once(self):
                return self.send_request()
            def send_request(self):
                return self.llm.generate_content(model=M, contents=self.contents)
    """,
    "own_approvals.py": """
        def run(provider, state, tools):
            while True:  # fires
                reply = provider.complete(model=M, request=build_request(state, tools=tools))
                if not reply.tool_calls:
                    return
                for wanted in reply.tool_calls:
                    if needs_approval(wanted):
                        return
                    state.messages.append(answer(tool_call_id=wanted.id))
    """,
    "withdrawn_by_depth.ts": """
        async function requestAnswer(messages, level) {
          const isLast = level > 6;
          return llm.chat({ model, messages, tools: isLast ? undefined : TOOLS });
        }
        async function handle(messages, level) {
          const reply = await requestAnswer(messages, level);
          if (reply.tool_calls) {
            messages.push(await executeTools(reply.tool_calls));
            return handle(messages, level + 1);
          }
        }
    """,
    "judged_by_a_helper.py": """
        def next_move(reply, tried):
            if tried >= 3:
                return "stop"
            return "go"
        def run(llm, messages):
            rounds_done = 0
            while True:
                reply = llm.chat(messages=messages, tools=TOOLS)
                messages += execute_tools(reply.tool_calls)
                rounds_done += 1
                if next_move(reply, rounds_done) == "stop":
                    break
    """,
    "endless_count.ts": """
        import { streamText, stepCountIs } from "ai";
        streamText({ model, messages, tools, stopWhen: stepCountIs(Infinity) }); // fires
        streamText({ model, messages, tools, stopWhen: stepCountIs(20) });
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_shapes(name):
    assert_marked({name: CASES[name]}, RULE)


@pytest.mark.parametrize(
    ("manifest", "text", "mark"),
    [
        ("requirements.txt", "langgraph==0.4.8", ""),
        ("requirements.txt", "langgraph>=0.3,<1.0", ""),
        ("pyproject.toml", '[tool.poetry.dependencies]\nlanggraph = "^0.2.1"', ""),
        ("requirements.txt", "langgraph>=0.3", "# fires"),
        ("requirements.txt", "langgraph>=1.1,<1.3\nlanggraph-sdk==0.3.1", "# fires"),
    ],
)
def test_a_default_that_an_early_version_lacks(manifest, text, mark):
    agent = f"""
        from langgraph.prebuilt import create_react_agent
        agent = create_react_agent(model, tools=[search])  {mark}
    """
    assert_marked({"agent.py": agent, manifest: text}, RULE)
