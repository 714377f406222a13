"""Loops whose steps, counters and choices stand in helpers, closures and flags."""

import pytest

from ctxlint.api.testing import assert_marked

UNCAPPED = {
    "inbox.py": """
        def run(client, messages, inbox):
            arrivals = 0
            while True:  # fires
                if notes := inbox.drain():
                    arrivals += 1
                    if arrivals > MAX_ARRIVALS:
                        return None
                    messages += notes
                reply = client.messages.create(model=M, messages=messages, tools=T)
                if not reply.tool_calls:
                    return reply
                messages.append(run_tools(reply))
    """,
    "thinking.py": """
        def ask(client, messages, thinking):
            if thinking.budget_tokens is None:
                raise ValueError("thinking needs a size")
            return client.messages.create(model=M, messages=messages, tools=T, thinking=thinking)
        def run(client, messages, thinking):
            while True:  # fires
                reply = ask(client, messages, thinking)
                if not reply.tool_calls:
                    return reply
                messages.append(run_tools(reply))
    """,
    "handler.py": """
        def handle_response(response, messages):
            for call in response.tool_calls:
                messages.append(invoke_tool(call))
            return not response.tool_calls
        def run(chat_completion, messages, tools, **options):
            while True:  # fires
                response = chat_completion(**options, **tools)
                if handle_response(response, messages):
                    return response
    """,
    "promise.js": """
        export class Agent {
          main() {
            return new Promise(async (resolve) => {
              const reply = await this.llm.chat({ messages: this.messages, tools: this.tools });
              if (reply.getToolCalls().length) {
                this.messages.push(await this.executeTools(reply));
                return resolve(await this.main()); // fires
              }
              resolve(reply);
            });
          }
        }
    """,
    "handoff.js": """
        export async function answer(agent, messages) {
          const reply = await agent.llm.chat({ messages, tools: agent.tools });
          const outcome = await executeTool(reply.toolCalls[0]);
          if (outcome.transferTo) {
            return await answer(outcome.transferTo, messages);
          }
          return outcome;
        }
    """,
    "lines.py": """
        def relay(buffer, messages):
            while "\\n" in buffer:
                line, buffer = buffer.split("\\n", 1)
                reply = decode_chunk(line)
                if reply.tool_calls:
                    messages.append(reply.tool_calls)
    """,
    "hook.py": """
        def run(client, messages, hooks):
            while True:
                reason = hooks.before_turn()
                if reason:
                    emit("limit_reached", reason)
                    return None
                reply = client.messages.create(model=M, messages=messages, tools=T)
                messages.append(run_tools(reply))
    """,
    "approved.py": """
        def run(client, messages, reply):
            while reply.stop_reason == "tool_use":  # fires
                tool_results = [answer(block, approval=policy) for block in reply.content]
                messages.append({"role": "user", "content": tool_results})
                reply = client.messages.create(model=M, messages=messages, tools=T)
    """,
    "comment.py": """
        def run(client, messages):
            while not messages[-1]["content"].endswith("DONE\\n"):  # fires
                reply = client.messages.create(model=M, messages=messages, tools=T)
                messages.append(run_tools(reply))
    """,
    "stop.ts": """
        import { generateText, hasToolCall, stepCountIs } from "ai";
        generateText({ model, tools, stopWhen: hasToolCall("done") }); // fires
        generateText({ model, tools, stopWhen: [hasToolCall("done"), stepCountIs(9)] });
        generateText({ model, tools, stopWhen: [hasToolCall("done"), (run) => run.steps[9]] });
    """,
}


@pytest.mark.parametrize("name", UNCAPPED)
def test_loops_and_their_caps(name):
    assert_marked({name: UNCAPPED[name]}, "unbounded-agent-loop")


ROUTED = """
    def run(llm, page, messages, width):
        for _ in range(20):
            controls = page.count_controls()
            is_simple = {test}
            model = SMALL_MODEL if is_simple else LARGE_MODEL  {mark}
            reply = llm.chat(model=model, messages=messages, tools=T)
            messages.append(run_tools(reply))
"""


@pytest.mark.parametrize(("test", "mark"), [("controls < 30", "# fires"), ("width < 30", "")])
def test_a_model_that_is_chosen_by_what_each_step_measures(test, mark):
    assert_marked({"a.py": ROUTED.format(test=test, mark=mark)}, "request-setting-churn")


def test_a_helper_that_leaves_out_the_tools_which_failed():
    source = """
        def run(llm, messages, tools):
            broken = set()
            for _ in range(20):
                schemas = schemas_without(tools, broken)  # fires
                reply = llm.chat(messages=messages, tools=schemas)
                for call in reply.tool_calls:
                    if not run_tool(call):
                        broken.add(call.name)
    """
    assert_marked({"a.py": source}, "tool-churn")
    assert_marked({"a.py": source.replace("broken", "seen").replace("# fires", "")}, "tool-churn")


TRIMMED = """
    class Agent:
        def trim(self, max_chars):
            kept, used = [], 0
            for message in reversed(self.messages):
                used += len(message["content"])
                if used > max_chars:  {mark}
                    break
                kept.insert(0, message)
            self.messages = kept
        def step(self):
            {before}
            self.trim(self.max_chars)
            return self.llm.chat(messages=self.messages, tools=T)
"""


@pytest.mark.parametrize(("before", "mark"), [("pass", "# fires"), ("self.maybe_compact()", "")])
def test_a_trim_behind_compaction_is_a_safety_net(before, mark):
    assert_marked({"a.py": TRIMMED.format(before=before, mark=mark)}, "history-rewrite")


STORED = """
    export class Session {{
      keepNewest(count) {{
        if (this.history.length > count) this.history = this.history.slice(-count); {mark}
      }}
      ask(llm, text) {{
        this.history.push({{ role: "user", content: text }});
        return llm.chat({{ messages: this.history, tools }});
      }}
    }}
    export async function {name}(llm, sessions) {{
      const session = sessions.get("main");
      await llm.chat({{ messages: [{{ role: "user", content: "Note what matters." }}] }});
      session.keepNewest(10);
    }}
"""


@pytest.mark.parametrize(("name", "mark"), [("afterTurn", "// fires"), ("consolidateMemory", "")])
def test_a_cut_that_only_a_compaction_asks_for(name, mark):
    assert_marked({"a.js": STORED.format(name=name, mark=mark)}, "history-rewrite")


SHORTENED = """
    def shorten_history(llm, messages, keep):
        {name} = []
        for message in messages[:-keep]:
            if message["role"] == "tool":
                {name}.append({{"content": message["content"][:90] + "..."}})  {mark}
        return {name} + messages[-keep:]
    def step(llm, messages):
        return llm.chat(messages=shorten_history(llm, messages, 4), tools=T)
"""


@pytest.mark.parametrize(("name", "mark"), [("history", "# fires"), ("summary_messages", "")])
def test_text_that_is_shortened_for_a_summary_is_no_mask(name, mark):
    assert_marked({"a.py": SHORTENED.format(name=name, mark=mark)}, "history-rewrite")


def test_an_agent_that_swaps_its_tools_to_plan():
    source = """
        class Agent:
            def enter_plan_mode(self):
                self.saved_tools = self.tools
                self.tools = [tool for tool in self.tools if tool.is_harmless]  # fires
        class Guard:
            def enter_plan_mode(self):
                self.may_write = False
    """
    assert_marked({"a.py": source}, "tool-churn")
