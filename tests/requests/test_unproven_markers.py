"""A marker that might be set somewhere excuses a request only if there is a way to set it."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "missing-cache-breakpoint"
both = pytest.mark.parametrize("is_fault", [True, False])

PYTHON = {
    "talk.py": """
        import anthropic

        def ask(client: anthropic.Anthropic, system, messages, tools):
            for _ in range(9):
                reply = client.messages.create(model=M, messages=messages, tools=tools)  # mark
                messages.append(reply)

        def start(session):
            ask(session.client, SYSTEM, session.messages, TOOLS)
    """,
    "blocks.py": """
        def pin(block):
            return {**block, "cache_control": {"type": "ephemeral"}}
    """,
}
SCRIPT = {
    "talk.ts": """
        import Anthropic from "@anthropic-ai/sdk";
        export async function ask(client: Anthropic, messages, tools) {
          for (let step = 0; step < 9; step++) {
            messages.push(await client.messages.create({ model: M, messages, tools })); // mark
          }
        }
        export const start = (session) => ask(session.client, session.messages, TOOLS);
    """,
    "blocks.ts": """
        export function pin(blocks) {
          return blocks.map((block) => ({ ...block, cache_control: { type: "ephemeral" } }));
        }
    """,
}


def check(files, is_fault):
    note = " fires" if is_fault else " silent"
    assert_marked(
        {path: text.replace(" mark\n", note + "\n") for path, text in files.items()}, RULE
    )


@pytest.mark.parametrize("files", [PYTHON, SCRIPT])
def test_a_marker_in_a_function_that_nothing_calls(files):
    check(files, True)


@pytest.mark.parametrize(
    "files",
    [
        {**PYTHON, "chat.py": "from blocks import pin\nfirst = pin(opening)"},
        {**PYTHON, "__init__.py": "from .blocks import pin"},
        {**SCRIPT, "chat.ts": 'import { pin } from "./blocks";\nconst first = pin(opening);'},
        {**SCRIPT, "index.ts": 'export { pin } from "./blocks";'},
        {**SCRIPT, "index.ts": 'export * from "./blocks";'},
    ],
)
def test_a_marker_in_a_function_that_is_called_or_offered(files):
    check(files, False)


@both
def test_a_project_whose_agent_has_tools_is_no_client_library(is_fault):
    client = """
        import anthropic

        def chat(client: anthropic.Anthropic, messages, tools):
            turns = [{"id": each.tool_call_id, "content": each.text} for each in messages]
            return client.messages.create(model=MODEL, messages=turns, tools=tools)  # mark
    """
    agent = f"class Agent:\n    {'tools' if is_fault else 'topics'} = []"
    check({"client.py": client, "core.py": agent}, is_fault)


@both
def test_stored_options_that_the_project_never_gives(is_fault):
    provider = """
        import litellm

        class Backend:
            def __init__(self, model, **extras):
                self.model, self.extras = model, extras

            def ask(self, messages, tools):
                turns = [convert(each) for each in messages]
                return litellm.completion(  # mark
                    model=self.model, messages=turns, tools=tools, **self.extras
                )
    """
    user = f"""
        from backend import Backend
        MODELS = ["anthropic/claude-sonnet-4-5"]

        def start(settings):
            return Backend(settings.model{"" if is_fault else ", **settings.extras"})
    """
    check({"backend.py": provider, "start.py": user}, is_fault)


@both
def test_a_tool_choice_that_is_forced_only_at_times(is_fault):
    source = f"""
        from langchain_anthropic import ChatAnthropic

        def model(must_act):
            choice = "any"{' if must_act else "auto"' * is_fault}
            llm = ChatAnthropic(model="claude-sonnet-4-5")
            return llm.bind_tools(TOOLS, tool_choice=choice)  # mark
    """
    check({"graph.py": source}, is_fault)
