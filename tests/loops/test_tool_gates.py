import pytest

from ctxlint.api.testing import assert_marked

AGENT = """
class Agent:
    def __init__(self):
        self.messages = []
        self.plan_mode = False

    def tool_specs(self):
        return [tool.spec for tool in self.tools if {test}]

    def {method}(self, value):
        {write}

    def run(self):
        for _ in range(20):
            reply = self.llm.chat(self.messages, tools=self.tool_specs()){mark}
            for call in reply.tool_calls:
                self.messages.append(run_tool(call))
"""


@pytest.mark.parametrize(
    ("test", "method", "write", "is_fault"),
    [
        ("tool.name in self.active", "search", "self.active.add(value)", True),
        ("tool.name in self.active", "register", "self.active.add(value)", False),
        ("tool.visible", "load_group", "value.visible = True", True),
        ("tool.visible", "setup_and_load", "value.visible = True", False),
        ("tool.core or self.turn_count > 2", "tick", "self.turn_count += 1", True),
        ("tool.core or self.max_steps > 2", "limit", "self.max_steps = value", False),
        ("tool.reads or not self.plan_mode", "approve", "self.plan_mode = False", True),
        ("tool.reads or not self.plan_mode", "approve", "print(value)", False),
        ("tool.reads or self.mode != 'plan'", "use", "self.mode = value", True),
        ("tool.native or self.mode != 'xml'", "use", "self.mode = value", False),
        ("tool.topic in self.current_user_input", "hear", "self.current_user_input = value", True),
        ("not tool.requires_user_input", "hear", "value.requires_user_input = True", False),
    ],
)
def test_a_list_that_goes_by_state(test, method, write, is_fault):
    source = AGENT.format(test=test, method=method, write=write, mark="  # fires" * is_fault)
    assert_marked({"agent.py": source}, "tool-churn")


CASES = {
    "shown.ts": """
        export class Agent {
          loadGroup(name: string) {
            for (const tool of this.groups[name]) tool.visible = true;
          }
          async run() {
            for (let step = 0; step < 20; step++) {
              const tools = this.all.filter((tool) => tool.visible); // fires
              const reply = await this.llm.chat(this.messages, { tools });
              for (const call of reply.toolCalls) this.messages.push(await runTool(call));
            }
          }
        }
    """,
    "listed_once.ts": """
        export async function run(llm, all, task) {
          const messages = [{ role: "user", content: task }];
          const tools = all.filter((tool) => tool.visible);
          for (let step = 0; step < 20; step++) {
            const reply = await llm.chat(messages, { tools });
            for (const call of reply.toolCalls) messages.push(await runTool(call));
          }
        }
        export function loadGroup(group) {
          for (const tool of group) tool.visible = true;
        }
    """,
    "only_checked.py": """
        class Agent:
            def tool_specs(self):
                if self.step > LIMIT:
                    raise OutOfSteps
                return [tool.spec for tool in self.tools]

            def run(self):
                while True:
                    self.step += 1
                    reply = self.llm.chat(self.messages, tools=self.tool_specs())
                    self.messages.extend(map(run_tool, reply.tool_calls))
    """,
    "by_names.py": """
        class Agent:
            def say(self, user_message):
                self.history.append({"role": "user", "content": user_message})
                names = self.narrow(user_message)
                specs = self.registry.specs(names)  # fires
                return self.llm.chat(self.history, tools=specs)
    """,
    "own_argument.py": """
        class Agent:
            def say(self, user_message):
                def ask(question):
                    return input(question)
                self.history.append({"role": "user", "content": user_message})
                tools = make_tools(ask)
                return self.llm.chat(self.history, tools=tools)
    """,
    "thread.js": """
        export async function answer(query, threadId) {
          const topic = await classify(query);
          const tools = ALL.filter((tool) => topic.names.includes(tool.name)); // fires
          const agent = createReactAgent({ llm, tools, checkpointer });
          return agent.invoke({ messages: [query] }, { configurable: { thread_id: threadId } });
        }
    """,
    "by_step.py": """
        def run(llm, messages, tools):
            for step in range(20):
                step_tools = within_budget(tools, step)  # fires
                reply = llm.chat(messages, tools=step_tools)
                for call in reply.tool_calls:
                    messages.append(run_tool(call))
    """,
    "closing.py": """
        def step(llm, messages, tools):
            return llm.chat(messages, tools=tools)

        def final_answer(llm, messages):
            return llm.chat(messages=[*messages, STOP_NOW])  # fires

        def final_summary(llm, messages):
            return llm.chat(messages=[{"role": "user", "content": f"Sum up: {messages}"}])

        def wrap_up(llm, messages, tools):
            return llm.chat(messages, tools=tools, tool_choice="none")
    """,
    "closing.js": """
        export async function step(llm, messages, tools) {
          return llm.chat({ messages, tools });
        }
        export async function forceAnswer(llm, messages) {
          return llm.chat({ messages, tools: [] }); // fires
        }
    """,
    "spread_options.py": """
        def run(client, messages):
            for _ in range(20):
                options = {"model": MODEL, "messages": messages, "tools": TOOLS}
                reply = client.chat.completions.create(**options)
                for call in reply.tool_calls:
                    messages.append({"role": "tool", "tool_call_id": call.id, "content": do(call)})
            return client.chat.completions.create(model=MODEL, messages=messages)  # fires
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "tool-churn")


@pytest.mark.parametrize(
    ("test", "mark"), [("self.step < 5", "  # fires"), ("not log.debug(self.step)", "")]
)
def test_a_count_that_is_only_logged_chooses_no_tools(test, mark):
    text = AGENT.format(test=test, method="advance", write="self.step += 1", mark=mark)
    assert_marked({"agent.py": text}, "tool-churn")
