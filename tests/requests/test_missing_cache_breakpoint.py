import ast
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.api import Confidence
from ctxlint.api.testing import assert_marked, findings_in, fixed

RULE = "missing-cache-breakpoint"
LOOP = """
    def run(client, task):
        log = [{"role": "user", "content": task}]
        while True:
            reply = client.messages.create(model=MODEL, messages=log)  # fires
            log.append(answer(reply))
"""
QUIET_LOOP = LOOP.replace("# fires", "")
MARKS = 'def mark(block):\n    block["cache_control"] = {"type": "ephemeral"}\n'

CASES = {
    "a loop": {"a.py": LOOP},
    "a history that is rebuilt with each reply": {
        "a.ts": """
            export async function run(client, task) {
              let messages = [{ role: "user", content: task }];
              for (;;) {
                const reply = await client.messages.create({ model, messages });  // fires
                messages = [...messages, answer(reply)];
              }
            }
        """
    },
    "a history that a helper adds to": {
        "a.py": LOOP.replace("log.append(answer(reply))", "keep(reply, log)")
        + "    def keep(reply, turns):\n        turns.append(reply)\n"
    },
    "a history kept on the object": {
        "a.py": """
            class Chat:
                def say(self, text):
                    self.log.append({"role": "user", "content": text})
                    return self.client.messages.create(model=MODEL, messages=self.log)  # fires
        """
    },
    "arguments built elsewhere and sent twice": {
        "a.py": """
            class Backend:
                def options(self, turns, tools):
                    options = {"messages": [convert(turn) for turn in turns], "tools": tools}
                    return {key: value for key, value in options.items() if value}

                def ask(self, turns, tools):
                    return self.client.messages.create(**self.options(turns, tools))  # fires

                def stream(self, turns, tools):
                    return self.client.messages.stream(**self.options(turns, tools))
        """
    },
    "plain HTTP in Python": {
        "a.py": """
            import json, requests
            URL = "https://api.anthropic.com/v1/messages"
            def run(log):
                for _ in range(20):
                    body = {"model": MODEL, "messages": log}
                    log.append(requests.post(URL, data=json.dumps(body)).json())  # fires
        """
    },
    "plain HTTP in TypeScript": {
        "a.ts": """
            export async function step(base: string, turns: Turn[], tools: Tool[]) {
              const body = JSON.stringify({ model, tools, messages: turns.map(convert) });
              return fetch(`${base}/v1/messages`, { method: "POST", body });  // fires
            }
        """
    },
    "counting tokens": {
        "a.ts": """
            export async function count(base: string, turns: Turn[], tools: Tool[]) {
              const body = JSON.stringify({ model, tools, messages: turns.map(convert) });
              return fetch(`${base}/v1/messages/count_tokens`, { method: "POST", body });
            }
        """
    },
    "one branch with no marker": {
        "a.js": """
            export function send(client, turns, tools, text, viaLogin) {
              const request = { messages: turns.map(convert), tools };
              if (viaLogin) request.system = [{ text, cache_control: { type: "ephemeral" } }];
              else request.system = text;  // fires
              return client.messages.create(request);
            }
        """
    },
    "a switch for caching": {
        "a.js": """
            export function send(client, turns, tools, text, useCache) {
              const request = { messages: turns.map(convert), tools };
              if (useCache) request.system = [{ text, cache_control: { type: "ephemeral" } }];
              else request.system = text;
              return client.messages.create(request);
            }
        """
    },
    "a helper that may add markers": {
        "a.py": "    from marks import mark" + QUIET_LOOP + "            mark(log[-1])\n",
        "marks.py": MARKS,
    },
    "a helper that this loop does not use": {"a.py": LOOP, "marks.py": MARKS},
    "a history that a caller may mark": {
        "a.py": QUIET_LOOP.replace('log = [{"role": "user", "content": task}]', "log = task"),
        "marks.py": MARKS,
    },
    "markers of another client": {
        "a.py": LOOP,
        "b.py": """
            def ask(client, log):
                return client.messages.create(messages=log, cache_control={"type": "ephemeral"})
        """,
    },
    "a header and a comment": {
        "a.py": LOOP + "    # Claude would need cache_control here.\n",
        "web.py": 'def serve(response):\n    response.cache_control = "no-store"\n',
    },
    "one-shot calls in a loop": {
        "a.py": """
            def label(client, reviews):
                for review in reviews:
                    log = [{"role": "user", "content": review}]
                    log.append({"role": "assistant", "content": "{"})
                    yield client.messages.create(model=MODEL, messages=log, tools=TOOLS)
        """
    },
    "a wrapper that hands messages on": {
        "a.py": """
            def send(client, messages, tools, **options):
                return client.messages.create(messages=messages, tools=tools, **options)
        """
    },
    "a wrapper that a loop calls": {
        "a.py": """
            def send(client, messages):
                return client.messages.create(model=MODEL, messages=messages)  # fires

            def run(client, log):
                while True:
                    log.append(send(client, log))
        """
    },
    "a text message": {
        "a.py": """
            from twilio.rest import Client
            def alert(log):
                while True:
                    log.append(Client().messages.create(messages=log))
        """
    },
    "another service with the same path": {
        "a.py": """
            def flush(http, queue):
                while True:
                    queue.append(next_event())
                    http.post(f"{HOST}/v1/messages", json={"messages": queue})
        """
    },
    "a tool that is forced, for one structured answer": {
        "a.py": """
            from langchain_anthropic import ChatAnthropic
            extractor = ChatAnthropic(model=NAME).bind_tools([Invoice], tool_choice="Invoice")
        """
    },
    "automatic caching": {"a.py": QUIET_LOOP.replace("messages.create", "chat.completions.create")},
    "another maker behind the protocol": {"a.py": QUIET_LOOP.replace("MODEL", '"deepseek-v4"')},
    "a single step of the AI SDK": {
        "a.ts": """
            import { generateText, stepCountIs } from "ai";
            import { anthropic } from "@ai-sdk/anthropic";
            import { openai } from "@ai-sdk/openai";
            generateText({ model: anthropic(name), tools, prompt: `Sort ${text}` });
            generateText({ model: openai(name), tools, prompt, stopWhen: stepCountIs(9) });
            generateText({ model: anthropic(name), tools, stopWhen: stepCountIs(9) });  // fires
        """
    },
}


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    assert_marked(CASES[name], RULE)


def test_a_finding_has_an_estimate_and_evidence():
    code = QUIET_LOOP.replace("model=MODEL", 'system="You keep the ledger straight."')
    (finding,) = findings_in({"a.py": code}, RULE)
    assert finding.estimate.ite > 1_000_000
    assert finding.evidence.texts == ("You keep the ledger straight.",)


FIXES = [
    (
        "a.py",
        """
        def run(client, log):
            while True:
                reply = client.messages.create(
                    @@model=MODEL,  # the large one
                    messages=log,
                )
                log.append(reply)
        """,
        'cache_control={"type": "ephemeral"},\n            ',
    ),
    (
        "a.py",
        """
        def run(http, log):
            while True:
                log.append(http.post("/v1/messages", json={@@"model": MODEL, "messages": log}))
        """,
        '"cache_control": {"type": "ephemeral"}, ',
    ),
    (
        "a.ts",
        """
        async function run(client, messages) {
          for (;;) {
            messages.push(await client.messages.create({
              @@model,
              messages,
            }));
          }
        }
        """,
        'cache_control: { type: "ephemeral" },\n      ',
    ),
    (
        "a.ts",
        """
        import { streamText } from "ai";
        streamText({ @@model: "anthropic/claude-opus-5", messages, tools, stopWhen });
        """,
        'providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } }, ',
    ),
]


@pytest.mark.parametrize(("path", "code", "added"), FIXES)
def test_the_fix_adds_a_marker_and_keeps_the_layout(path, code, added):
    code = dedent(code)
    assert fixed({path: code.replace("@@", "")}, RULE)[path] == code.replace("@@", added)


@pytest.mark.parametrize(
    "options",
    [
        'system=f"It is {datetime.now()}", messages=log',
        'messages=[*log, {"role": "user", "content": f"It is {datetime.now()}"}]',
        "messages=log, extra_headers=AnthropicBedrock.HEADERS",
    ],
)
def test_no_fix_where_a_marker_would_do_harm(options):
    code = dedent(f"""
        from datetime import datetime
        def run(client, log):
            while True:
                log.append(client.messages.create(model=MODEL, {options}))
    """)
    assert findings_in({"a.py": code}, RULE)
    assert fixed({"a.py": code}, RULE)["a.py"] == code


GAPS = st.sampled_from(["", " ", "\n", "\n\t", "  # déjà vu, (\n      "])


@settings(max_examples=25, deadline=None)
@given(
    st.permutations(["model='é'", "messages=log", "**EXTRA"]),
    st.lists(GAPS, min_size=4, max_size=4),
)
def test_in_any_layout_the_fix_adds_one_keyword_and_changes_nothing_else(options, gaps):
    written = ",".join(gap + option for gap, option in zip(gaps, options, strict=False)) + gaps[3]
    code = f"def run(c, log):\n    while True:\n        log.append(c.messages.create({written}))\n"
    after = fixed({"a.py": code}, RULE)["a.py"]
    tree = ast.parse(after)
    call = next(node for node in ast.walk(tree) if getattr(node, "keywords", None))
    assert ast.unparse(call.keywords.pop(0)) == "cache_control={'type': 'ephemeral'}"
    assert ast.dump(tree) == ast.dump(ast.parse(code))
    assert after.count("#") == code.count("#")


@pytest.mark.parametrize(("step", "count"), [("log.append(reply)", 1), ("sleep(1)", 0)])
def test_a_provider_behind_an_interface_serves_a_tool_loop_but_not_a_retry(step, count):
    provider = """
        from .base import Provider
        class Claude(Provider):
            def chat(self, messages, tools):
                return self.client.messages.create(messages=messages, tools=tools)
    """
    user = f"""
        from .base import Provider
        def run(provider: Provider, log):
            while True:
                reply = provider.chat(log, TOOLS)
                {step}
    """
    base = "class Provider:\n    def chat(self, messages, tools): ...\n"
    # So many files have the word that the call graph gives up on it.
    files = {f"app/page{n}.py": "chat = None\n" for n in range(20)}
    files |= {"app/base.py": base, "app/claude.py": provider, "app/loop.py": user}
    assert len(findings_in(files, RULE)) == count


@pytest.mark.parametrize(("use", "fires"), [("", False), ("relay(past)", True)])
def test_a_neutral_relay_counts_if_it_is_called(use, fires):
    source = f"""
        import litellm

        def relay(messages):
            return litellm.completion(model="anthropic/claude-sonnet-4-6", messages=messages)

        def answer(past, call):
            past.append({{"role": "tool", "tool_call_id": call.id}})
            {use}
    """
    found = findings_in({"relay.py": source}, "missing-cache-breakpoint")
    assert any(each.confidence is not Confidence.LOW for each in found) == fires
