from textwrap import dedent, indent

import pytest

from ctxlint.api.testing import assert_marked, items_in

RULE = "unbounded-agent-loop"

UNBOUNDED = {
    "sdk.py": """
        def run(client, messages):
            response = client.messages.create(model=M, messages=messages, tools=TOOLS)
            while response.stop_reason == "tool_use":  # fires
                results = [REGISTRY[b.name](**b.input) for b in response.content]
                messages.append({"role": "user", "content": results})
                response = client.messages.create(model=M, messages=messages, tools=TOOLS)
    """,
    "counted_only.py": """
        import itertools
        def run(backend, history):
            spent = 0
            for step in itertools.count():  # fires
                reply = backend.complete(history)
                spent += reply.cost
                print(step, spent)
                if len(reply.tool_calls) == 0:
                    break
                history.extend(execute_tool(call) for call in reply.tool_calls)
    """,
    "failures_in_a_row.py": """
        class Agent:
            def turn(self):
                failures = 0
                while True:  # fires
                    try:
                        reply = self.provider.chat(self.messages)
                    except TimeoutError:
                        failures += 1
                        if failures > 3:
                            raise
                        continue
                    failures = 0
                    if reply.tool_calls:
                        self.messages += self.tools.dispatch(reply.tool_calls)
                        continue
                    return reply.text
    """,
    "compacts.py": """
        async def work(llm, messages, max_tokens):
            while True:  # fires
                if count_tokens(messages) > max_tokens:
                    messages = await compact(messages)
                reply = await llm.ainvoke(messages)
                if not reply.tool_calls:
                    return reply
                for call in reply.tool_calls:
                    if len(messages) > 2 and call.name == "noop":
                        break
                    messages.append(await TOOLS[call.name].ainvoke(call))
    """,
    "steps.py": """
        class Agent:
            def run(self):
                while not self.finished:  # fires
                    self.step()

            def step(self):
                reply = self.model.query(self.messages)
                self.messages.append(self.execute_action(reply))
    """,
    "commands_in_text.py": """
        import subprocess
        def solve(messages):
            while True:  # fires
                text = ask_llm(messages)
                messages.append({"role": "assistant", "content": text})
                command = first_code_block(text)
                if command is None:
                    return text
                done = subprocess.run(command, shell=True, capture_output=True)
                messages.append({"role": "user", "content": done.stdout})
    """,
    "any_name.py": """
        def converse(messages):
            while True:  # fires
                message = oracle(messages)
                messages.append(message)
                if not message.get("tool_calls"):
                    return
                for wanted in message["tool_calls"]:
                    messages.append(answer(wanted))
    """,
    "http.py": """
        import requests
        def post(messages):
            return requests.post(URL, json={"model": M, "messages": messages}).json()

        def agent(messages):
            while True:  # fires
                blocks = post(messages)["content"]
                results = [run_tool(b) for b in blocks if b["type"] == "tool_use"]
                if not results:
                    break
                messages.append({"role": "user", "content": results})
    """,
    "gemini.py": """
        def ask(chat, text):
            response = chat.send_message(text)
            while response.function_calls:  # fires
                response = chat.send_message([apply(c) for c in response.function_calls])
            return response.text
    """,
    "responses.py": """
        def ask(client, items):
            while True:  # fires
                response = client.responses.create(model=M, input=items, tools=TOOLS)
                calls = [item for item in response.output if item.type == "function_call"]
                if not calls:
                    return response.output_text
                items += [{"type": "function_call_output", "output": apply(c)} for c in calls]
    """,
    "one_flat_loop.py": """
        def main(client, messages):
            read_user = True
            while True:  # fires
                if read_user:
                    messages.append({"role": "user", "content": input("> ")})
                reply = client.chat(messages, TOOLS)
                read_user = True
                for call in reply.tool_calls:
                    messages.append(run_tool(call))
                    read_user = False
    """,
    "inner_of_console.py": """
        def main(client, messages):
            while True:
                messages.append({"role": "user", "content": input("> ")})
                while True:  # fires
                    reply = client.chat(messages, TOOLS)
                    if not reply.tool_calls:
                        break
                    for call in reply.tool_calls:
                        if input("allow? ") == "y":
                            messages.append(run_tool(call))
    """,
    "mutual.py": """
        class Chat:
            def respond(self):
                reply = self.client.chat(self.messages, tools=self.tools)
                if reply.tool_calls:
                    return self.handle(reply)
                return reply.text

            def handle(self, reply):
                for call in reply.tool_calls:
                    self.messages.append(self.run_tool(call))
                return self.respond()  # fires
    """,
    "in_the_condition.py": """
        async def work(llm, messages):
            while calls := (await llm.chat(messages)).tool_calls:  # fires
                messages += await run_tools(calls)
    """,
    "script.py": """
        messages = [{"role": "user", "content": sys.argv[1]}]
        while True:  # fires
            message = ollama.chat(model=M, messages=messages, tools=[add]).message
            messages.append(message)
            for call in message.tool_calls or sys.exit():
                messages.append({"role": "tool", "content": str(add(**call.function.arguments))})
    """,
    "vercel.ts": """
        export class Agent {
          async run(
            prompt: string,
          ): Promise<void> {
            let finished = false;
            while (!finished) { // fires
              const result = streamText({ model: this.model, messages: this.messages, tools });
              for await (const part of result.fullStream) {
                switch (part.type) {
                  case "error": throw part.error;
                  case "text-delta": this.emit(part); break;
                }
              }
              this.messages.push(...(await result.response).messages);
              if ((await result.finishReason) !== "tool-calls") finished = true;
            }
          }
        }
    """,
    "bedrock.py": """
        def chat(bedrock, messages):
            while True:  # fires
                response = bedrock.converse(modelId=M, messages=messages, toolConfig=CONFIG)
                if response["stopReason"] != "tool_use":
                    return response
                messages.append({"role": "user", "content": [{"toolResult": apply(response)}]})
    """,
    "events.py": """
        class Engine:
            async def query(self):
                while True:  # fires
                    uses = []
                    async for event in self._stream_once():
                        if event.kind == "tool_use":
                            uses.append(event)
                        yield event
                    if not uses:
                        return
                    if len(uses) > 1 and self.max_parallel > 1:
                        results = await self._run_in_parallel(uses)
                    else:
                        results = [await self._run_one(use) for use in uses]
                    self._messages.append(results)

            async def _stream_once(self):
                async with self._client.messages.stream(**self._request()) as stream:
                    async for event in stream:
                        yield event
    """,
    "forever.ts": """
        export async function* run(provider: Provider, messages: Message[]) {
          for (;;) { // fires
            const calls: Call[] = [];
            for await (const event of provider.stream({ messages, tools })) {
              if (event.type === "tool_use") calls.push(event);
              if (event.type === "stop") break;
            }
            if (calls.length === 0) return;
            messages.push(...(await Promise.all(calls.map((c) => executeTool(c)))));
          }
        }
    """,
    "do_while.js": """
        class Session {
          async send(text) {
            let reply;
            do { // fires
              reply = await this.openai.chat.completions.create({ model, messages: this.messages });
              for (const call of reply.choices[0].message.tool_calls ?? []) {
                this.messages.push({ role: "tool", content: await this.apply(call) });
              }
            } while (reply.choices[0].finish_reason === "tool_calls");
          }
        }
    """,
    "compiled.js": """
        const llm_1 = require("./llm");
        async function run(messages) {
            for (let turn = 0;; turn++) { // fires
                const reply = await (0, llm_1.complete)(messages, tools);
                if (reply.done) return;
                messages.push(await (0, llm_1.runTools)(reply));
            }
        }
    """,
    "recursive.ts": """
        export const respond = async (messages: Message[]): Promise<string> => {
          const reply = await anthropic.messages.create({ model, messages, tools });
          if (reply.stop_reason !== "tool_use") return text(reply);
          const results = await runTools(reply.content);
          return respond([...messages, reply, { role: "user", content: results }]); // fires
        };
    """,
}

OTHER_LOOPS = {
    "console.py": """
        def main(client, messages):
            while True:
                messages.append({"role": "user", "content": input("> ")})
                reply = client.chat(messages, TOOLS)
                messages += [run_tool(call) for call in reply.tool_calls]
    """,
    "console_of_its_own.py": """
        def main(client, messages, screen):
            while True:
                line = screen.run()
                if line == "/exit":
                    break
                reply = client.chat(messages, TOOLS)
                messages += [run_tool(call) for call in reply.tool_calls]
    """,
    "server.py": """
        async def serve(bus, llm):
            while True:
                messages = await bus.consume()
                reply = await llm.chat(messages, tools=TOOLS)
                await run_tools(reply.tool_calls)
    """,
    "retry.py": """
        def ask(client, messages):
            while True:
                try:
                    reply = client.chat.completions.create(model=M, messages=messages, tools=TOOLS)
                except RateLimitError:
                    time.sleep(5)
                else:
                    return reply.choices[0].message.tool_calls
    """,
    "retry_by_recursion.py": """
        def ask(client, messages):
            try:
                reply = client.chat.completions.create(model=M, messages=messages, tools=TOOLS)
                return run_tools(reply.tool_calls)
            except TimeoutError:
                return ask(client, messages)
    """,
    "approval.py": """
        async def drive(agent, messages):
            while True:
                result = await agent.ainvoke({"messages": messages})
                if not result.interrupts:
                    return result
                messages = [approve(call) for call in result.tool_calls]
    """,
    "outer_deadline.py": """
        async def work(llm, messages):
            while calls := (await llm.chat(messages)).tool_calls:
                messages += await run_tools(calls)

        async def main(llm):
            await asyncio.wait_for(work(llm, []), 900)
    """,
    "stream.js": """
        async function drain(response, messages) {
          const reader = response.body.getReader();
          while (true) {
            const { done, value } = await reader.read();
            if (done) break;
            messages.push(...(value.delta.tool_calls ?? []));
          }
        }
    """,
    "depth.ts": """
        async function respond(messages: Message[], level = 0): Promise<string> {
          if (level > 30) throw new Error("stuck");
          const reply = await llm.chat(messages, tools);
          if (!reply.toolCalls.length) return reply.text;
          return respond([...messages, ...(await runTools(reply.toolCalls))], level + 1);
        }
    """,
}

LOOP = """
class Agent:
    def run(self):
        n = 0
        started = time.monotonic()
        while {test}:
{body}
            reply = self.llm.chat(self.messages, tools=self.tools)
            if not reply.tool_calls:
                return reply
            self.messages += self.run_tools(reply.tool_calls)

    def may_go_on(self):
        return self.steps < self.max_steps

    def check(self):
        if self.cost >= self.ceiling:
            raise TooDear
"""

CAPS = [
    ("n < 50", "n += 1"),
    ("self.may_go_on()", "pass"),
    ("True", "self.check()"),
    ("True", "n += 1\nif n == 50:\n    break"),
    ("True", "n = n + 1\nif self.most and n > self.most:\n    raise Stuck"),
    ("True", "if time.monotonic() - started > 600:\n    return None"),
    ("True", "if self.budget.exhausted():\n    break"),
    ("not done", "n += 1\nif n > 9:\n    done = True"),
    ("True", "over = self.usd > 5\nif over:\n    break"),
]


@pytest.mark.parametrize("path", [*UNBOUNDED, *OTHER_LOOPS])
def test_shapes(path):
    assert_marked({path: (UNBOUNDED | OTHER_LOOPS)[path]}, RULE)


def loop(test, body):
    return LOOP.format(test=test, body=indent(dedent(body), " " * 12))


@pytest.mark.parametrize(("test", "body"), CAPS)
def test_a_cap_silences_the_rule(test, body):
    assert_marked({"agent.py": loop(test, body)}, RULE)


def test_the_same_loop_fires_without_a_cap():
    assert_marked({"agent.py": loop("True", "n += 1").replace("True:", "True:  # fires")}, RULE)


def test_inspect_shows_each_loop_with_its_cap():
    files = {"a.py": loop("n < 50", "n += 1"), "b.py": loop("True", "pass")}
    loops = [item for item in items_in(files) if item.kind == "loop"]
    assert [(item.span.path, item.rows[-1].text) for item in loops] == [
        ("a.py", "capped"),
        ("b.py", "no cap on steps, cost or time"),
    ]


def test_a_recursion_is_reported_where_it_follows_tools_and_not_where_it_retries():
    text = """
        from anthropic import Anthropic
        client = Anthropic()

        def turn(messages):
            reply = client.messages.create(model="m", messages=messages, tools=TOOLS)
            if reply.stop_reason == "tool_use":
                results = execute_tools(reply.content)
                return turn([*messages, results])  # fires
            if not reply.content:
                return turn([*messages, "go on"])
            return reply
        """
    assert_marked({"agent.py": text}, "unbounded-agent-loop")
