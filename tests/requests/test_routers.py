import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "routed.py": """
        class Agent:
            def run(self):
                for step in range(20):
                    model = self.router.pick(self.messages)  # fires
                    reply = self.llm.chat(self.messages, model=model, tools=TOOLS)
                    for call in reply.tool_calls:
                        self.messages.append(run_tool(call))
    """,
    "each_message.py": """
        class Chat:
            def say(self, message):
                self.history.append({"role": "user", "content": message})
                model = self.router.route(message)  # fires
                return self.llm.chat(self.history, model=model)
    """,
    "by_step.py": """
        def ask(client, model, messages):
            return client.chat.completions.create(model=model, messages=messages)

        def solve(client, messages):
            for step in range(20):
                model = PLANNER if step == 0 else WORKER  # fires
                messages.append(ask(client, model, messages))
    """,
    "any_name.js": """
        export class Chat {
          async say(text) {
            this.history.push({ role: "user", content: text });
            const model = weigh(text);  // fires
            return this.provider.chat(this.history, { model });
          }
        }
    """,
    "a_record.py": """
        class Chat:
            def say(self, task):
                verdict = route(task)  # fires
                self.messages.append(Message("user", task))
                return self.backend(verdict.model).complete(self.messages)
    """,
    "last_message.py": """
        def answer(messages):
            model_name = gauge(messages[-1]["content"])  # fires
            return _gemini(messages, model_name)
    """,
    "a_command.py": """
        def main(llm, messages):
            while True:
                line = input("> ")
                if line.startswith("/model "):
                    model = choose_model(line)
                    continue
                messages.append({"role": "user", "content": line})
                messages.append(llm.chat(messages, model=model))
    """,
    "a_fresh_history.py": """
        class Solver:
            def run(self, user_input):
                model = self.select_model(user_input)
                self.history = [{"role": "user", "content": user_input}]
                return self.llm.chat(self.history, model=model)
    """,
    "each_task.py": """
        def solve(llm, router, prompt):
            model = router.route(prompt)
            messages = [{"role": "user", "content": prompt}]
            return llm.chat(messages, model=model)
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "request-setting-churn")
