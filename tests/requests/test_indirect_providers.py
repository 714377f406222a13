"""Conversations that reach Claude through factories and adapters, beside those that do not."""

import pytest

from ctxlint.api.testing import findings_in

LOOP = """
def answer(history, call, text):
    history.append({"role": "tool", "tool_call_id": call.id, "content": text})
"""
both = pytest.mark.parametrize("is_fault", [True, False])


def places(files):
    found = findings_in(files, "missing-cache-breakpoint")
    return [(each.primary.span.path, each.primary.span.line) for each in found]


@both
def test_a_factory_that_is_known_only_by_its_annotation(is_fault):
    made = "adapters.get(id).make()" if is_fault else 'createXai()("fast")'
    loop = f"""
import {{ streamText, type LanguageModel }} from "ai";
import {{ createXai }} from "@ai-sdk/xai";
function choose(id): LanguageModel {{ return {made}; }}
export function run(id, messages) {{
  return streamText({{ model: choose(id), messages, tools, stopWhen: stepCountIs(9) }});
}}
"""
    files = {
        "loop.ts": loop,
        "adapter.ts": 'export const load = () => import("@ai-sdk/anthropic");',
    }
    assert places(files) == [("loop.ts", 6)] * is_fault


@both
def test_a_gateway_serves_the_model_in_the_settings(is_fault):
    loop = """
import { generateText, createGateway } from "ai";
const gateway = createGateway({});
export function run(config, messages) {
  return generateText({ model: gateway(config.model), messages, tools, maxSteps: 9 });
}
"""
    model = "anthropic/claude-sonnet-4.5" if is_fault else "openai/gpt-5"
    settings = f'export const schema = z.object({{ MODEL: z.string().default("{model}") }});'
    assert places({"loop.ts": loop, "config.ts": settings}) == [("loop.ts", 5)] * is_fault


@both
def test_a_loop_that_sends_one_new_message_at_each_step(is_fault):
    client = """
import anthropic

def complete(system, prompt):
    asked = [{"role": "user", "content": prompt}]
    return anthropic.Anthropic().messages.create(model="m", system=system, messages=asked)
"""
    loop = f"""
def work(llm, system_prompt, task):
    {"for step in range(50):" if is_fault else "if task:"}
        reply = llm.complete(system_prompt, task)
        for call in reply.tool_calls:
            task += execute_tool(call)
"""
    assert places({"client.py": client, "work.py": loop}) == [("client.py", 6)] * is_fault


@both
def test_a_provider_whose_callers_write_out_the_messages(is_fault):
    source = f"""
import anthropic

def send(messages):
    return anthropic.Anthropic().messages.create(model="m", messages=messages)

def sort_mail(job):
    return send({"job.history" if is_fault else '[{"role": "user", "content": job.text}]'})
"""
    assert places({"client.py": source, "loop.py": LOOP}) == [("client.py", 5)] * is_fault


def test_bodies_for_two_protocols_in_one_file():
    source = """
HEADERS = {"anthropic-version": "2023-06-01"}

def claude_body(messages, tools):
    return {"model": MODEL, "max_tokens": 9, "messages": messages, "tools": tools}

def openai_body(messages, tools):
    return {"model": MODEL, "max_tokens": 9, "messages": messages, "tools": tools}
"""
    assert places({"bodies.py": source, "loop.py": LOOP}) == [("bodies.py", 5)]


def test_a_body_that_is_posted_under_a_keyword():
    source = """
async def complete(client, model, messages, tools):
    body = {"model": model, "max_tokens": 9, "messages": messages, "tools": tools}
    return await post_patiently(client, "/v1/messages", json_body=body)
"""
    assert places({"bridge.py": source, "loop.py": LOOP}) == [("bridge.py", 4)]


@both
def test_a_model_in_a_settings_file(is_fault):
    source = """
import litellm

def ask(settings, messages, tools):
    return litellm.completion(model=settings.model, messages=messages, tools=tools)
"""
    stored = f"model: {'claude-sonnet-4-6' if is_fault else 'gpt-5'}\n"
    stored += "judge:\n  model: claude-haiku-4-5\n"
    files = {"ask.py": source, "config.yaml": stored, "loop.py": LOOP}
    assert places(files) == [("ask.py", 5)] * is_fault


def test_an_sdk_that_is_imported_by_its_name():
    source = """
import importlib

def ask(messages, tools):
    client = importlib.import_module("anthropic").Anthropic()
    return client.messages.create(model="m", messages=messages, tools=tools)
"""
    assert places({"ask.py": source, "loop.py": LOOP}) == [("ask.py", 6)]


@both
@pytest.mark.parametrize(("package", "agent"), [("smolagents", "CodeAgent"), ("agents", "Agent")])
def test_a_framework_that_is_given_claude(is_fault, package, agent):
    source = f"""
from {package} import {agent}

helper = {agent}(tools=KIT, model=Routed("{"anthropic/claude-x" if is_fault else "gpt-5"}"))
"""
    assert places({"a.py": source}) == [("a.py", 4)] * is_fault


@both
def test_a_call_that_hands_on_its_callers_options(is_fault):
    source = f"""
import {{ generateText, stepCountIs }} from "ai";
export const run = (given, tools) => generateText({{
  model: given.model, messages: given.messages, tools, stopWhen: stepCountIs(9),
  {"" if is_fault else "providerOptions: given.providerOptions,"}
}});
"""
    manifest = '{"dependencies": {"@ai-sdk/anthropic": "3"}}'
    assert places({"run.ts": source, "package.json": manifest}) == [("run.ts", 3)] * is_fault


def test_a_client_from_a_loader_with_settings_that_all_makers_share():
    source = """
from types import ModuleType
from settings import Settings

if TYPE_CHECKING:
    import anthropic

def optional(name) -> ModuleType:
    return load(name)

class ClaudeBackend:
    def ask(self, settings: Settings, messages, tools):
        client = optional("anthropic").Anthropic()
        return client.messages.create(model=settings.model, messages=messages, tools=tools)
"""
    settings = 'class Settings:\n    model: str = "gpt-5"\n'
    assert places({"ask.py": source, "settings.py": settings, "loop.py": LOOP}) == [("ask.py", 14)]


def test_retries_of_a_forced_tool():
    source = """
import anthropic

def extract(client: anthropic.Anthropic, messages, form):
    for _ in range(3):
        reply = client.messages.create(
            messages=messages, tools=[form], tool_choice={"type": "tool", "name": "form"}
        )
        messages.append(complaint(reply))
"""
    assert places({"ask.py": source}) == []


@both
def test_a_router_in_a_project_that_offers_claude(is_fault):
    source = """
import litellm

def ask(messages, tools, model="gpt-5"):
    return litellm.completion(model=model, messages=messages, tools=tools)
"""
    choices = f'CHOICES = ["gpt-5", "{"claude-sonnet-4-6" if is_fault else "gemini-3"}"]'
    files = {"ask.py": source, "choices.py": choices, "loop.py": LOOP}
    assert places(files) == [("ask.py", 5)] * is_fault


@pytest.mark.parametrize(
    ("model", "other", "is_fault"),
    [
        ("name", 'CHOICES = ["claude-sonnet-4-6"]', True),
        ('f"openrouter/{name}"', 'CHOICES = ["claude-sonnet-4-6"]', True),
        ('f"ollama/{name}"', 'CHOICES = ["claude-sonnet-4-6"]', False),
        ("name", '# It once served "claude-sonnet-4-6".', False),
    ],
)
def test_a_router_that_cannot_reach_claude(model, other, is_fault):
    source = f"""
import litellm

def ask(messages, tools, name):
    return litellm.completion(model={model}, messages=messages, tools=tools)
"""
    assert (
        places({"ask.py": source, "other.py": other, "loop.py": LOOP}) == [("ask.py", 5)] * is_fault
    )


@both
def test_a_marker_that_a_dependency_sets(is_fault):
    helper = "clear_cache" if is_fault else "add_cache_control"
    source = f"""
import litellm
from toolbelt import {helper}

def ask(messages, tools):
    {helper}(messages)
    return litellm.completion(model="claude-sonnet-4-6", messages=messages, tools=tools)
"""
    assert places({"ask.py": source, "loop.py": LOOP}) == [("ask.py", 7)] * is_fault


@both
def test_a_wrapper_that_relays_any_option(is_fault):
    more = "" if is_fault else ", **more"
    source = f"""
import anthropic

def ask(messages, tools{more}):
    return anthropic.Anthropic().messages.create(messages=messages, tools=tools{more})
"""
    assert places({"ask.py": source, "loop.py": LOOP}) == [("ask.py", 5)] * is_fault
