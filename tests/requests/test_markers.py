"""The rules on where cache markers stand."""

import pytest

from ctxlint.api.testing import assert_marked

HEAD = 'from datetime import datetime\nMARK = {"type": "ephemeral"}\n'
LONG = '{"type": "ephemeral", "ttl": "1h"}'

VOLATILE = {
    "a clock in the marked block": """
def ask(client, log):
    block = {"type": "text", "text": f"It is {datetime.now()}", "cache_control": MARK}  # fires
    return client.messages.create(system=[block], messages=log)
""",
    "a clock in an earlier block": """
def ask(client, log):
    system = [
        {"type": "text", "text": f"It is {datetime.now()}"},
        {"type": "text", "text": RULES, "cache_control": MARK},  # fires
    ]
    return client.messages.create(system=system, messages=log)
""",
    "a clock after the marker": """
def ask(client, log):
    system = [
        {"type": "text", "text": RULES, "cache_control": MARK},
        {"type": "text", "text": f"It is {datetime.now()}", "cache_control": MARK},
    ]
    return client.messages.create(system=system, messages=log)
""",
    "a date": """
def ask(client, log):
    system = [{"type": "text", "text": f"It is {datetime.now():%d %B}", "cache_control": MARK}]
    return client.messages.create(system=system, messages=log)
""",
    "a clock read before the loop": """
def run(client, task):
    system = [{"type": "text", "text": f"It is {datetime.now()}", "cache_control": MARK}]
    log = [task]
    while True:
        log.append(client.messages.create(system=system, messages=log))
""",
    "a Bedrock cache point": """
import boto3
def ask(client, log):
    system = [{"text": f"It is {datetime.now()}"}, {"cachePoint": {"type": "default"}}]  # fires
    return client.converse(system=system, messages=log)
""",
    "a tail that is dropped": """
def ask(client, log):
    return client.messages.create(
        messages=log + [{"role": "user", "content": f"It is {datetime.now()}"}],
        cache_control=MARK,  # fires
    )
""",
    "a marked tail with a name": """
def ask(client, log):
    tail = {"content": [{"text": f"It is {datetime.now()}", "cache_control": MARK}]}  # fires
    return client.messages.create(messages=[*log, tail])
""",
    "a tail after a marked system prompt": """
def ask(client, log):
    return client.messages.create(
        system=[{"type": "text", "text": RULES, "cache_control": MARK}],
        messages=log + [{"role": "user", "content": f"It is {datetime.now()}"}],
        cache_control=MARK,
    )
""",
    "a clock in a message that is kept": """
def ask(client, log):
    log = [*log, {"role": "user", "content": f"It is {datetime.now()}"}]
    log.append(client.messages.create(messages=log, cache_control=MARK))
    return log
""",
}

INVALID = {
    "five, one of them on the request": """
def ask(client, log):
    return client.messages.create(
        tools=[{**SEARCH, "cache_control": MARK}],
        system=[block(RULES), block(STYLE), block(FACTS)],
        messages=log,
        cache_control=MARK,  # fires
    )
def block(text):
    return {"type": "text", "text": text, "cache_control": MARK}
""",
    "five in branches that exclude one another": """
def ask(client, log, brief):
    if brief:
        system = [block(RULES), block(STYLE)]
    else:
        system = [block(RULES), block(STYLE), block(FACTS)]
    return client.messages.create(system=system, messages=log, cache_control=MARK)
def block(text):
    return {"type": "text", "text": text, "cache_control": MARK}
""",
    "a long lifetime after a short one": f"""
def ask(client, log):
    return client.messages.create(
        system=[{{"type": "text", "text": RULES, "cache_control": {LONG}}}],  # fires
        tools=[{{**SEARCH, "cache_control": MARK}}],
        messages=log,
    )
""",
    "a short lifetime after a long one": f"""
def ask(client, log):
    return client.messages.create(
        system=[{{"type": "text", "text": RULES, "cache_control": MARK}}],
        tools=[{{**SEARCH, "cache_control": {LONG}}}],
        messages=log,
    )
""",
    "a marker in each appended message": """
def run(client, log):
    while True:
        reply = client.messages.create(messages=log)
        result = {"type": "tool_result", "content": use(reply), "cache_control": MARK}  # fires
        log.append({"role": "user", "content": [result]})
""",
    "a marker on a copy": """
import copy
def run(client, log):
    while True:
        sent = copy.deepcopy(log)
        sent[-1]["content"][-1]["cache_control"] = MARK
        log.append(client.messages.create(messages=sent))
""",
    "a marker that is moved": """
def run(client, log):
    while True:
        log[-1]["content"][-1]["cache_control"] = MARK
        reply = client.messages.create(messages=log)
        log[-1]["content"][-1].pop("cache_control")
        log.append(reply)
""",
    "every tool": """
def mark(tools):
    return [{**tool, "cache_control": MARK} for tool in tools]  # fires
""",
    "every user message": """
def mark(messages):
    for message in messages:
        if message["role"] == "user":
            message["content"][-1]["cache_control"] = MARK  # fires
""",
    "some of a list": """
def mark(messages, tools):
    for message in messages[-2:]:
        message["cache_control"] = MARK
    for message in messages:
        if message["role"] == "user":
            message["cache_control"] = MARK
            break
    return [{**tool, "cache_control": MARK} for tool in tools if tool is tools[-1]]
""",
}

WASTED = {
    "each item of a batch": """
def label(client, reviews):
    for review in reviews:
        message = {"role": "user", "content": f"Rate this: {review}"}
        yield client.messages.create(messages=[message], cache_control=MARK)  # fires
""",
    "samples of one prompt": """
def sample(client, task):
    for _ in range(8):
        client.messages.create(messages=[{"role": "user", "content": task}], cache_control=MARK)
""",
    "a document ahead of a question": """
def ask(client, book, question):
    content = [{"type": "text", "text": book, "cache_control": MARK}, {"text": question}]
    return client.messages.create(messages=[{"role": "user", "content": content}])
""",
    "warming": """
def warm(client, book):
    message = {"role": "user", "content": book}
    client.messages.create(messages=[message], max_tokens=0, cache_control=MARK)
""",
    "a short prefix": """
def ask(client, log):
    system = [{"type": "text", "text": "Be brief.", "cache_control": MARK}]  # fires
    return client.messages.create(system=system, messages=log)
""",
    "a prefix that is short for one model only": f"""
RULES = "{"Check the ledger twice. " * 250}"
def ask(client, log):
    system = [{{"type": "text", "text": RULES, "cache_control": MARK}}]
    return client.messages.create(model="claude-sonnet-4-6", system=system, messages=log)
def ask_cheaply(client, log):
    system = [{{"type": "text", "text": RULES, "cache_control": MARK}}]  # fires
    return client.messages.create(model="claude-haiku-4-5", system=system, messages=log)
""",
    "a prefix of unknown length": """
def ask(client, log, rules="Be brief."):
    system = [{"type": "text", "text": rules, "cache_control": MARK}]
    return client.messages.create(system=system, messages=log)
def ask_with_tools(client, log):
    system = [{"type": "text", "text": "Be brief.", "cache_control": MARK}]
    return client.messages.create(system=system, messages=log, tools=TOOLS)
""",
}
RULES = {
    "volatile-breakpoint": VOLATILE,
    "invalid-breakpoints": INVALID,
    "wasted-cache-write": WASTED,
}


@pytest.mark.parametrize(("rule", "name"), [(r, name) for r in RULES for name in RULES[r]])
def test_python(rule, name):
    assert_marked({"a.py": HEAD + RULES[rule][name]}, rule)


def test_typescript():
    code = """
        const cache_control = { type: "ephemeral" };
        export function ask(client, messages, tools) {
          const text = `It is ${new Date().toISOString()}`;
          const system = [{ type: "text", text, cache_control }];  // fires: volatile-breakpoint
          return client.messages.create({ system, messages, tools });
        }
        export const mark = (history) =>
          history.map((turn) => ({ ...turn, cache_control }));  // fires: invalid-breakpoints
        export function rate(client, text) {
          const content = [{ type: "text", text, cache_control }];  // fires: wasted-cache-write
          return client.messages.create({ messages: [{ role: "user", content }] });
        }
    """
    assert_marked({"a.ts": code}, RULES)


def test_a_provider_class_marks_a_prompt_that_is_built_behind_an_interface():
    provider = """
        class Claude:
            def options(self, text):
                mark = {"type": "ephemeral"}
                return {"system": [{"type": "text", "text": text, "cache_control": mark}]}  # fires
    """
    builder = """
        from datetime import datetime
        def build_system_prompt():
            return f"You plan trips. It is {datetime.now()}."
    """
    assert_marked({"claude.py": provider, "prompt.py": builder}, "volatile-breakpoint")
    dated = {
        "claude.py": provider.replace("# fires", ""),
        "prompt.py": builder.replace(")}", "):%F}"),
    }
    assert_marked(dated, "volatile-breakpoint")


def test_a_clock_that_is_read_before_a_counted_loop_does_not_change_inside_it():
    code = """
def run(client, task):
    started = datetime.now()
    messages = [task]
    for _ in range(30):
        system = [{"type": "text", "text": f"Begun {started}", "cache_control": MARK}]
        messages.append(client.messages.create(system=system, messages=messages))
"""
    assert_marked({"a.py": HEAD + code}, "volatile-breakpoint")
