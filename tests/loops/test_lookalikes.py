"""Correct code that has the shape of a tool switch, a window or an endless loop."""

import pytest

from ctxlint.api.testing import assert_marked


@pytest.mark.parametrize(
    "write",
    [
        "self.active_tools = READ_ONLY  # fires",
        "self.allowed_tools = READ_ONLY",
        "self.blocked_tools = WRITERS",
        "self.tools_locked = True",
        "self._pre_plan_tools = list(self.tools)",
    ],
)
def test_a_plan_mode_that_only_gates_calls_keeps_its_tools(write):
    source = f"class Agent:\n    def enter_plan_mode(self):\n        {write}\n"
    assert_marked({"a.py": source}, "tool-churn")


def test_a_short_memory_of_numbers_is_no_conversation():
    source = """
        class ShortTermMemory:
            def add(self, price):
                self.history.append(price)
                self.history = self.history[-50:]
    """
    assert_marked({"a.py": source}, "history-rewrite")


CUT = """
    def truncate_conversation(messages, max_tokens):
        while count_tokens(messages) > max_tokens:
            messages.pop(0)  {mark}
        return messages
    def {user}(row, out):
        out.put(truncate_conversation(row["messages"], 4096), {{"role": "user"}})
"""


@pytest.mark.parametrize(("user", "mark"), [("forward", "# fires"), ("prepare_dataset", "")])
def test_examples_for_training_are_sent_to_no_model(user, mark):
    assert_marked({"a.py": CUT.format(user=user, mark=mark)}, "history-rewrite")


ROUND = """
    const reply = await llm.chat({ messages, tools });
    messages.push(await executeTools(reply.toolCalls));
    next();
"""
BOUNDED = {
    "rounds.py": """
        def run(client, messages):
            n = 0
            while True:
                if messages[-1]["role"] == "tool":
                    n += 1
                if n > 20:
                    raise RuntimeError("too many")
                reply = client.messages.create(model=M, messages=messages, tools=T)
                if not reply.tool_calls:
                    return reply
                messages.append(run_tools(reply))
    """,
    "after_the_first.py": """
        def run(client, messages):
            count, is_first = 0, True
            while True:
                if is_first:
                    is_first = False
                else:
                    count += 1
                if count > 20:
                    break
                reply = client.messages.create(model=M, messages=messages, tools=T)
                messages.append(run_tools(reply))
    """,
    "arrivals.py": """
        def run(client, input_items, inbox):
            arrivals = 0
            while True:  # fires
                if notes := inbox.drain():
                    input_items = input_items + notes
                    arrivals += 1
                    if arrivals > MAX_ARRIVALS:
                        return
                reply = client.messages.create(model=M, messages=input_items, tools=T)
                input_items.append(run_tools(reply))
    """,
    "handler.py": """
        class Agent:
            def process_response(self, reply):
                self.steps += 1
                if self.steps > self.max_steps:
                    raise RuntimeError("too many")
                self.done = not invoke_tools(reply)
            def run(self):
                while not self.done:
                    reply = self.client.messages.create(model=M, messages=self.messages, tools=T)
                    self.process_response(reply)
    """,
    "closure.js": """
        function step(depth) {
          if (depth > 20) throw new Error("too deep");
          return withSpan("step", async () => {
            const reply = await llm.chat({ messages, tools });
            messages.push(await executeTools(reply.toolCalls));
            return step(depth + 1);
          });
        }
    """,
    "console.js": f'function next() {{ rl.question("> ", async (line) => {{ {ROUND} }}); }}',
    "awaited.js": f'async function next() {{ messages.push(await rl.question("> ")); {ROUND} }}',
    "timer.js": f"function next() {{ setTimeout(async () => {{ {ROUND} }}, HOUR); }}",
    "stop.ts": """
        import { generateText, hasToolCall } from "ai";
        generateText({ model, tools, stopWhen: [hasToolCall("done")] }); // fires
        generateText({ model, tools, stopWhen: [hasToolCall("done"), spentOver(5)] });
        generateText({ model, tools, stopWhen: [hasToolCall("done"), options.stop] });
        generateText({ model, tools, stopWhen: [hasToolCall("done"), ...others] });
    """,
}


@pytest.mark.parametrize("name", BOUNDED)
def test_loops_that_a_count_a_person_or_a_clock_bounds(name):
    assert_marked({name: BOUNDED[name]}, "unbounded-agent-loop")
