import pytest

from ctxlint.api.testing import assert_marked

RULE = "missing-cache-breakpoint"
LOOPS = {
    "agent.py": """
def run(client, settings, messages):
    for _ in range(20):
        reply = client.chat.completions.create(  # mark
            model=settings.chosen, messages=messages, tools=TOOLS
        )
        messages.append(reply)
""",
    "agent.ts": """
export async function run(client, settings, messages) {
  for (let step = 0; step < 20; step++) {
    const reply = await client.chat.completions.create({  // mark
      model: settings.chosen, messages, tools,
    });
    messages.push(reply);
  }
}
""",
}


def marked(source, is_fault):
    return source.replace(" mark", " fires" if is_fault else " silent")


@pytest.mark.parametrize("name", LOOPS)
@pytest.mark.parametrize(
    ("offer", "is_fault"),
    [
        ('CHOICES = ["openai/gpt-5", "anthropic/claude-sonnet-4.6"]', True),
        ('PRICES = {"claude-sonnet-4-6": 3}', False),
        ('HELP = "A model such as anthropic/claude-sonnet-4.6"', False),
    ],
)
def test_an_openai_client_reaches_claude_through_a_router(name, offer, is_fault):
    assert_marked({name: marked(LOOPS[name], is_fault), "choices.py": offer}, RULE)


@pytest.mark.parametrize("is_fault", [True, False])
def test_a_request_with_no_tools_counts_where_none_has_any(is_fault):
    source = """
import litellm

CHOICES = ["claude-sonnet-4-6"]

def talk(settings, messages):
    for _ in range(20):
        reply = litellm.completion(model=settings.chosen, messages=messages)  # mark
        messages.append({"role": "assistant", "content": reply})
"""
    other = "" if is_fault else 'ANSWER = {"tool_call_id": 1}'
    assert_marked({"talk.py": marked(source, is_fault), "other.py": other}, RULE)


@pytest.mark.parametrize("is_fault", [True, False])
def test_a_model_that_is_handed_to_a_file_with_no_import(is_fault):
    source = """
def think(llm, state):
    return llm.bind_tools(TOOLS, tool_choice=choice_for(state)).invoke(state.messages)  # mark
"""
    maker = "from langchain_anthropic import ChatAnthropic" if is_fault else "import other"
    assert_marked({"nodes.py": marked(source, is_fault), "models.py": maker}, RULE)


@pytest.mark.parametrize("is_fault", [True, False])
def test_a_client_library_counts_once_the_project_runs_tools(is_fault):
    client = """
import anthropic

def chat(client: anthropic.Anthropic, messages, tools):
    turns = [{"id": each.tool_call_id, "content": each.text} for each in messages]
    return client.messages.create(model=MODEL, messages=turns, tools=tools)  # mark
"""
    user = "def answer(reply):\n    return [run_tool(call) for call in reply.tool_calls]"
    assert_marked({"client.py": marked(client, is_fault), "user.py": user * is_fault}, RULE)
