import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "first_call.py": """
        def run(client, messages):
            while True:  # fires
                reply = client.messages.create(model=M, messages=messages, tools=T)
                try:
                    wish = next(part for part in reply.content if part.type == "tool_use")
                except StopIteration:
                    return reply
                messages.append(run_tool(wish))
    """,
    "out_of_budget.py": """
        class Agent:
            def should_stop(self):
                return self.meter.out_of_budget()

            def run(self, client, messages):
                while True:
                    reply = client.messages.create(model=M, messages=messages, tools=T)
                    if reply.stop_reason != "tool_use" or self.should_stop():
                        return reply
                    messages.append(run_tools(reply))
    """,
    "retries_inside.py": """
        def run(client, messages):
            while True:  # fires
                for attempt in range(3):
                    try:
                        reply = client.messages.create(model=M, messages=messages, tools=T)
                        break
                    except Overloaded:
                        if attempt >= MAX_RETRIES:
                            raise
                if reply.stop_reason != "tool_use":
                    return reply
                messages.append(run_tools(reply))
    """,
    "gemini.py": """
        def run(chat, text):
            response = chat.send_message(text)
            while response.function_calls:  # fires
                parts = [FUNCTIONS[c.name](**c.args) for c in response.function_calls]
                response = chat.send_message(parts)
    """,
    "stop_reason.ts": """
        export async function run(client, messages) {
          let response = await client.messages.create({ model, tools, messages });
          while (response.stop_reason === "tool_use") { // fires
            const started = Date.now();
            const results = await Promise.all(response.content.map((b) => handlers[b.name](b)));
            messages.push({ role: "user", content: results });
            response = await client.messages.create({ model, tools, messages });
          }
        }
    """,
    "approval.py": """
        def run(llm, messages):
            while True:  # fires
                reply = llm.chat(messages)
                if not reply.tool_calls:
                    return
                for call in reply.tool_calls:
                    if needs_approval(call) and input("ok?") != "y":
                        continue
                    messages.append({"role": "tool", "content": TOOLS[call.name](**call.args)})
    """,
    "agent_receiver.py": """
        def run(agent, messages):
            while True:  # fires
                reply = agent.chat(messages, tools=TOOLS)
                if not reply.tool_calls:
                    return
                for call in reply.tool_calls:
                    messages.append({"tool_call_id": call.id, "content": F[call.name]()})
    """,
    "nested_repl.py": """
        def main(client):
            messages = []
            while True:
                text = input("> ")
                if text == "quit":
                    break
                messages.append({"role": "user", "content": text})
                while True:  # fires
                    r = client.chat.completions.create(model=M, messages=messages, tools=T)
                    m = r.choices[0].message
                    if not m.tool_calls:
                        break
                    for c in m.tool_calls:
                        messages.append({"role": "tool", "content": globals()[c.name]()})
    """,
    "inner_stream.ts": """
        export class A {
          async *run() {
            let again = true;
            while (again) { // fires
              again = false;
              const pending = [];
              for await (const ev of this.client.stream(this.history, this.tools)) {
                if (ev.type === "tool_call") pending.push(ev);
              }
              if (this.queue.length > MAX_QUEUE) this.queue.shift();
              for (const c of pending) {
                this.history.push(await this.registry.execute(c));
                again = true;
              }
            }
          }
        }
    """,
    "asks_the_state.js": """
        export async function run(llm, state, messages, maxSteps) {
          while (await state.canContinue(maxSteps)) {
            const reply = await llm.chat({ messages, tools });
            for (const call of reply.toolCalls) messages.push(await runTool(call));
          }
        }
    """,
    "circles.py": """
        def check_circles(seen, calls):
            if seen[calls[0].name] >= LOOP_THRESHOLD:
                return True
        def run(llm, messages, seen):
            while True:  # fires
                reply = llm.chat(messages, tools=TOOLS)
                if not reply.tool_calls or check_circles(seen, reply.tool_calls):
                    return
                for call in reply.tool_calls:
                    messages.append(run_tool(call))
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "unbounded-agent-loop")


LOOP = """
    def run(llm, messages, seen):
        turn = 0
        while True:  # fires
            turn += 1
            reply = llm.chat(messages, tools=TOOLS)
            {step}
            for call in reply.tool_calls:
                messages.append(run_tool(call))
"""


@pytest.mark.parametrize(
    "step",
    [
        "if turn > 1 and not reply.tool_calls: break",
        "messages = trim_to_budget(messages)",
        "if len(reply.tool_calls) > MAX_PARALLEL: return",
        "count = seen.get(key_of(reply), 0)\n            if count >= 3: return",
    ],
)
def test_what_only_looks_like_a_cap(step):
    assert_marked({"a.py": LOOP.format(step=step)}, "unbounded-agent-loop")
