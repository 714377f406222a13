"""Tests that look like a loop's cap and are none, and caps that stand outside the loop."""

import pytest

from ctxlint.api.testing import assert_marked

GENERATOR = """
class Engine:
    def submit(self, messages):
        while True:{mark}
            reply = self.llm.chat(messages, tools=self.tools)
            if not reply.tool_calls:
                return
            for call in reply.tool_calls:
                messages.append(run_tool(call))
                yield call
"""
CONSUMER = """
def drive(engine, messages, max_steps):
    steps = []
    for event in engine.submit(messages):
        steps.append(event)
        if {test}:
            break
"""


@pytest.mark.parametrize(
    ("test", "mark"), [("len(steps) >= max_steps", ""), ("event.is_final", "  # fires")]
)
def test_the_consumer_of_a_generator_can_cap_it(test, mark):
    files = {"engine.py": GENERATOR.format(mark=mark), "drive.py": CONSUMER.format(test=test)}
    assert_marked(files, "unbounded-agent-loop")


CASES = {
    "handover.py": """
        def run(self, messages):
            while True:  # fires
                reply = self.llm.chat(messages, tools=self.tools)
                if reply.total_tokens > self.token_limit:
                    if not self.compact(messages):
                        return None
                    continue
                if not reply.tool_calls:
                    return reply
                messages += [run_tool(call) for call in reply.tool_calls]
    """,
    "unanswered.py": """
        def run(llm, messages):
            while True:  # fires
                reply = llm.chat(messages, tools=TOOLS)
                remaining_ids = [call.id for call in reply.tool_calls]
                if not remaining_ids:
                    return reply
                messages += [run_tool(call) for call in reply.tool_calls]
    """,
    "stream.py": """
        async def collect(pieces, messages):
            calls = []
            while True:
                delta = await pieces.__anext__()
                if delta.done:
                    break
                calls += delta.tool_calls
    """,
    "other_options.ts": """
        import { streamText, stepCountIs } from "ai";
        streamText({ model, messages, tools, stopWhen: stepCountIs(Infinity), ...more }); // fires
        streamText({ model, messages, tools, stopWhen: [] }); // fires
    """,
}


@pytest.mark.parametrize("path", CASES)
def test_shapes(path):
    assert_marked({path: CASES[path]}, "unbounded-agent-loop")


@pytest.mark.parametrize(
    "stop",
    [
        "handover(messages); done = True",
        "save(compress(messages)); sys.exit(1)",
        "with span(): return condense(messages)",
    ],
)
def test_a_count_of_steps_is_a_cap_whatever_is_done_on_the_way_out(stop):
    source = f"""
        def run(llm, messages, most):
            steps, done = 0, False
            while not done:
                reply = llm.chat(messages, tools=TOOLS)
                messages += [run_tool(call) for call in reply.tool_calls]
                steps += 1
                if steps >= most:
                    {stop}
    """
    assert_marked({"agent.py": source}, "unbounded-agent-loop")
