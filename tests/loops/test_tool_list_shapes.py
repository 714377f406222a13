import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "tags.ts": """
        export async function run(session) {
          for (let i = 0; i < 20; i++) {
            const tags = topicsOf(session.messages);
            const tools = registry.getToolsForTurn(tags); // fires
            const reply = await llm.chat({ messages: session.messages, tools });
            for (const call of reply.toolCalls) session.messages.push(await runTool(call));
          }
        }
    """,
    "comprehension.py": """
        def run(llm, messages):
            loaded = set()
            for _ in range(20):
                tools = [t for t in ALL if t.name in loaded or t.core]  # fires
                reply = llm.chat(messages, tools=tools)
                for call in reply.tool_calls:
                    if call.name == "load_tool":
                        loaded.add(call.args["name"])
                    messages.append(run_tool(call))
    """,
    "deferred.py": """
        class Registry:
            def __init__(self):
                self.activated = set()
            def activate(self, name):
                self.activated.add(name)
            def schemas(self):
                return [t.schema for t in self.tools if not t.deferred or t.name in self.activated]
        class ToolSearch:
            def execute(self, query):
                for name in search(query):
                    self.registry.activate(name)
        def run(llm, messages, registry: Registry):
            for _ in range(20):
                reply = llm.chat(messages, tools=registry.schemas())  # fires
                for call in reply.tool_calls:
                    messages.append(run_tool(call))
    """,
    "by_message_helper.py": """
        class Agent:
            def run(self, user_input):
                self.messages.append({"role": "user", "content": user_input})
                schemas = self.router.select(user_input)  # fires
                for _ in range(20):
                    reply = self._step(schemas)
                    for call in reply.tool_calls:
                        self.messages.append(run_tool(call))
            def _step(self, schemas):
                return self.llm.chat(self.messages, tools=schemas)
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "tool-churn")


def test_a_list_made_anew_beside_a_tool_that_loads_tools():
    loop = """
        def run(session):
            while True:
                tool_defs = session.tool_defs()%s
                reply = session.llm.chat(session.messages, tools=tool_defs)
                if not reply.tool_calls:
                    return
                session.messages += run_tools(reply)
    """
    loader = 'register("load_tools", load_group)'
    assert_marked({"agent.py": loop % "  # fires", "groups.py": loader}, "tool-churn")
    assert_marked({"agent.py": loop % ""}, "tool-churn")
    assert_marked({"agent.py": loop % "", "groups.py": '__all__ = ["load_tools"]'}, "tool-churn")


def test_a_filter_that_reads_what_was_made_of_the_message():
    source = """
        export class Agent {
          async answer(userPrompt) {
            const topics = topicsOf(userPrompt);
            const tools = this.registry.list().filter((tool) => topics.has(tool.topic)); // fires
            return this.llm.chat({ model, messages: this.store.getHistory(), tools });
          }
          async plain(userPrompt) {
            const topics = topicsOf(userPrompt);
            const tools = this.registry.list().filter((tool) => tool.enabled);
            return this.llm.chat({ model, messages: this.store.getHistory(), tools, topics });
          }
        }
    """
    assert_marked({"agent.ts": source}, "tool-churn")


def test_a_history_that_is_kept_for_each_user():
    source = """
        def answer(user, prompt):
            history = user_histories.setdefault(user, [])
            wanted = needs_tools(prompt)
            tools = TOOLS if wanted else []  # fires
            return llm.chat(model=M, messages=history, tools=tools)
    """
    assert_marked({"bot.py": source}, "tool-churn")
