import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "optional_cap.py": """
        def run(llm, messages, max_turns=None):
            turn = 0
            while True:  # fires
                turn += 1
                if max_turns is not None and turn > max_turns:
                    break
                reply = llm.chat(messages, tools=TOOLS)
                if not reply.tool_calls:
                    return
                for call in reply.tool_calls:
                    messages.append(run_tool(call))
    """,
    "infinity.ts": """
        export async function run(llm, messages, options) {
          const maxTurns = options.maxTurns ?? Infinity;
          let turn = 0;
          while (turn < maxTurns) { // fires
            turn++;
            const reply = await llm.chat({ messages, tools });
            if (!reply.toolCalls.length) return;
            for (const call of reply.toolCalls) messages.push(await runTool(call));
          }
        }
    """,
    "compacts.py": """
        class Agent:
            def run(self):
                while True:  # fires
                    if self.tokens > self.max_context:
                        self.compact()
                    try:
                        reply = self.llm.chat(self.messages, tools=TOOLS)
                    except RateLimit as error:
                        if self._limit_wait(error):
                            continue
                        raise
                    if not reply.tool_calls:
                        return
                    for call in reply.tool_calls:
                        self.messages.append(run_tool(call))
    """,
    "text_protocol.py": """
        def agent(messages):
            while True:  # fires
                reply = query_model(messages)
                messages.append({"role": "assistant", "content": reply})
                command = extract_command(reply)
                if command is None:
                    return reply
                output = subprocess.run(command, shell=True, capture_output=True).stdout
                messages.append({"role": "user", "content": output})
    """,
    "gemini.py": """
        class Agent:
            def chat(self, text):
                response = self.session.send_message(text)
                while response.function_calls:  # fires
                    parts = [self.call(fc) for fc in response.function_calls]
                    response = self.session.send_message(parts)
    """,
    "stop_reason.js": """
        async function loop(messages) {
          let response = await callApi(messages);
          while (response.stop_reason === "tool_use") { // fires
            const results = [];
            for (const block of response.content) {
              if (block.type === "tool_use") results.push(await TOOLS[block.name](block.input));
            }
            messages.push({ role: "user", content: results });
            response = await callApi(messages);
          }
        }
    """,
    "events.ts": """
        export async function* query(state) {
          while (!state.signal.aborted) { // fires
            const pending = [];
            for await (const event of state.provider.stream(buildRequest(state))) {
              if (event.type === "tool_call") pending.push(event);
              yield event;
            }
            if (pending.length === 0) break;
            state.messages.push(...(await executeTools(pending)));
          }
        }
    """,
    "step.py": """
        class Agent:
            def run(self):
                while self.step():  # fires
                    pass
            def step(self):
                reply = self.llm.chat(self.messages, tools=TOOLS)
                for call in reply.tool_calls:
                    self.messages.append(self.run_tool(call))
                return bool(reply.tool_calls)
    """,
    "finish.py": """
        class Agent:
            def run(self):
                while True:  # fires
                    message = self._get_response()
                    if (
                        message.finish_reason == "length"
                        or self.usage.total_tokens > self.context_limit
                    ):
                        self.compact()
                        continue
                    if not message.tool_calls:
                        break
                    self._handle_tool_calls(message)
            def _get_response(self):
                return self.client.chat.completions.create(
                    model=M, messages=self.messages, tools=T
                )
    """,
    "cap_from_a_flag.py": """
        def run(llm, messages, max_turns=None):
            turn = 0
            while max_turns is None or turn < max_turns:
                turn += 1
                reply = llm.chat(messages, tools=TOOLS)
                messages += run_tools(reply.tool_calls)
        parser.add_argument("--max-turns", type=int, default=40)
    """,
    "asks_again.py": """
        def collect(llm, messages):
            retry = True
            while retry:
                tool_calls = []
                for chunk in llm.stream(messages, tools=TOOLS):
                    tool_calls += chunk.calls
                retry = looks_garbled(tool_calls)
    """,
    "lifted_on_purpose.py": """
        from pydantic_ai.usage import UsageLimits
        # The default limit stops long tasks early.
        LIMITS = UsageLimits(request_limit=None)
    """,
    "inner_retries.py": """
        def run(llm, messages):
            while True:  # fires
                attempt = 0
                while True:
                    tool_calls = list(llm.stream(messages, tools=TOOLS))
                    attempt += 1
                    if is_whole(tool_calls) or attempt > 3:
                        break
                if not tool_calls:
                    return
                messages += run_tools(tool_calls)
    """,
    "caps_repeats.py": """
        def run(llm, messages):
            seen = Counter()
            while True:  # fires
                reply = llm.chat(messages, tools=TOOLS)
                if not reply.tool_calls:
                    return
                for call in reply.tool_calls:
                    seen[call.signature] += 1
                    if seen[call.signature] >= 3:
                        return "stuck"
                    messages.append(run_tool(call))
    """,
    "rate_limited.py": """
        class Agent:
            def run(self):
                while True:  # fires
                    self._check_context_limit()
                    self.limiter.wait()
                    reply = self.llm.chat(self.messages, tools=TOOLS, max_tokens=900)
                    if not reply.tool_calls:
                        return
                    self.messages += self.run_tools(reply.tool_calls)
            def _check_context_limit(self):
                if self.tokens > self.budget:
                    self.messages = self.compact()
    """,
    "zero_is_off.py": """
        class Config:
            max_turns: int = 0
        def run(llm, messages, config: Config):
            turn = 0
            while True:  # fires
                turn += 1
                if config.max_turns and turn > config.max_turns:
                    return
                reply = llm.chat(messages, tools=TOOLS)
                messages += run_tools(reply.tool_calls)
    """,
    "ollama.js": """
        export async function chat(messages) {
          let again = true;
          do { // fires
            const res = await ollama.chat({ model, messages, tools });
            messages.push(res.message);
            again = Boolean(res.message.tool_calls);
            for (const c of res.message.tool_calls ?? []) {
              messages.push({ role: "tool", content: await fns[c.function.name](c.arguments) });
            }
          } while (again);
        }
    """,
    "one_step_each.ts": """
        import { streamText } from "ai";
        export async function run(messages) {
          while (true) { // fires
            const result = streamText({ model, messages, tools });
            messages.push(...(await result.response).messages);
            if ((await result.finishReason) !== "tool-calls") break;
          }
        }
    """,
    "responses.py": """
        def run(client, items):
            while True:  # fires
                response = client.responses.create(model=MODEL, input=items, tools=TOOLS)
                calls = [item for item in response.output if item.type == "function_call"]
                if not calls:
                    return response.output_text
                items += [answer(call) for call in calls]
    """,
    "confirms.py": """
        def run(llm, messages):
            while True:  # fires
                reply = llm.chat(messages, tools=TOOLS)
                if not reply.tool_calls:
                    return
                for call in reply.tool_calls:
                    if is_risky(call) and input("allow? ") != "y":
                        continue
                    messages.append(run_tool(call))
    """,
    "hook.tsx": """
        export function useAgent() {
          const runTurn = useCallback(async (messages) => {
            const reply = await client.chat(messages, tools);
            if (reply.toolCalls.length) {
              const results = await executeTools(reply.toolCalls);
              await runTurn([...messages, reply, ...results]); // fires
            }
          }, []);
        }
    """,
    "two_functions.py": """
        class Agent:
            def send(self):
                reply = self.client.chat.completions.create(
                    model=M, messages=self.messages, tools=T
                )
                return self.handle(reply.choices[0].message)
            def handle(self, message):
                if not message.tool_calls:
                    return message.content
                for call in message.tool_calls:
                    self.messages.append(
                        {"role": "tool", "content": self.tools[call.name](call.args)}
                    )
                return self.send()  # fires
    """,
    "xml_actions.js": """
        async function work(history) {
          while (true) { // fires
            const text = await askModel(history);
            history.push({ role: "assistant", content: text });
            const commands = parseCommands(text);
            if (commands.length === 0) break;
            const outputs = commands.map((command) => execSync(command).toString());
            history.push({ role: "user", content: outputs.join("") });
          }
        }
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "unbounded-agent-loop")
