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
