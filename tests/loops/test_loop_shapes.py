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
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "unbounded-agent-loop")
