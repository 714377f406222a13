import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "by_phase.py": """
        def run(llm, messages):
            planning = True
            for _ in range(40):
                tools = READ_TOOLS if planning else ALL_TOOLS  # fires
                reply = llm.chat(messages, tools=tools)
                for call in reply.tool_calls:
                    messages.append(run_tool(call))
                    if call.name == "finish_plan":
                        planning = False
    """,
    "loaded_on_request.py": """
        def run(llm, messages):
            tools = [SEARCH]
            for _ in range(40):
                reply = llm.chat(messages, tools=tools)
                for call in reply.tool_calls:
                    if call.name == "load":
                        tools.extend(CATALOGUE[call.group])  # fires
                    messages.append(run_tool(call))
    """,
    "by_message.py": """
        class Bot:
            def answer(self, user_input):
                self.history.append({"role": "user", "content": user_input})
                if looks_like_a_task(user_input):
                    tools = self.registry.schemas()  # fires
                else:
                    tools = None
                return self.llm.chat(self.history, tools=tools)
    """,
    "retrieved.ts": """
        export async function answer(history: Message[], query: string) {
          const tools = await index.relevantTools(query, 5); // fires
          return generateText({ model, messages: history, tools });
        }
    """,
    "once_a_session.py": """
        def run(llm, query):
            tools = select_tools(query)
            messages = [{"role": "user", "content": query}]
            for _ in range(40):
                reply = llm.chat(messages, tools=tools)
                messages += run_tools(reply.tool_calls)
    """,
    "by_setting.js": """
        async function run(messages, options) {
          for (let step = 0; step < 40; step++) {
            const tools = options.readOnly ? READ_TOOLS : ALL_TOOLS;
            const reply = await llm.chat({ messages, tools });
            messages.push(...(await runTools(reply.toolCalls)));
          }
        }
    """,
    "last_step.py": """
        def run(llm, messages, max_steps):
            for step in range(max_steps):
                reply = llm.chat(messages, tools=None if step == max_steps - 1 else TOOLS)  # fires
                messages += run_tools(reply.tool_calls)
    """,
}


@pytest.mark.parametrize("path", CASES)
def test_shapes(path):
    assert_marked({path: CASES[path]}, "tool-churn")
