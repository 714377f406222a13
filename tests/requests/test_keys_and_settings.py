import pytest

from ctxlint.api import Severity
from ctxlint.api.testing import assert_marked

HEAD = "import hashlib, json, time, uuid\n"

KEYS = {
    "drawn in the loop": """
def run(client, log):
    while True:
        key = uuid.uuid4().hex
        log.append(client.responses.create(input=log, prompt_cache_key=key))  # fires
""",
    "drawn before the loop": """
def run(client, log):
    key = uuid.uuid4().hex
    while True:
        log.append(client.responses.create(input=log, prompt_cache_key=key))
""",
    "drawn once for an object": """
class Chat:
    def __init__(self):
        self.key = str(uuid.uuid4())
    def ask(self, log):
        return self.client.responses.create(input=log, prompt_cache_key=self.key)
""",
    "drawn for the settings of a conversation": """
def start():
    return Settings(prompt_cache_key=str(uuid.uuid4()))
""",
    "a hashed clock in a header": """
def ask(client, log):
    headers = {"x-session-id": hashlib.md5(str(time.time()).encode()).hexdigest()}  # fires
    return client.chat.completions.create(messages=log, extra_headers=headers)
""",
    "a hash of the history": """
def digest(messages):
    return hashlib.sha256(json.dumps(messages).encode()).hexdigest()
def body(messages):
    return {"input": messages, "prompt_cache_key": digest(messages)}  # fires
def opening_body(messages):
    return {"input": messages, "prompt_cache_key": digest(messages[:2])}
def first_body(messages):
    return {"input": messages, "prompt_cache_key": digest(messages[0])}
""",
    "the length of the history": """
def ask(client, user, messages):
    key = f"{user}-{len(messages)}"
    return client.responses.create(input=messages, prompt_cache_key=key)  # fires
""",
    "the number of the step, not that of the conversation": """
def run(client):
    for job in range(9):
        log = []
        for step in range(30):
            log.append(client.responses.create(input=log, prompt_cache_key=f"j{job}"))
            log.append(client.responses.create(input=log, prompt_cache_key=f"s{step}"))  # fires
""",
    "a stand-in": """
def ask(client, log, session):
    return client.responses.create(input=log, prompt_cache_key=session or str(uuid.uuid4()))
""",
}

SETTINGS = {
    "a model picked by a helper": """
def pick(log):
    if "traceback" in log[-1]:  # fires
        return "gpt-5"
    return "gpt-5-mini"
def run(client, log):
    while True:
        log.append(client.chat.completions.create(model=pick(log), messages=log))
""",
    "thinking on some steps": """
def run(client, log):
    for step in range(50):
        options = {"messages": log}
        if step % 5 == 0:  # fires
            options["thinking"] = {"type": "adaptive"}
        log.append(client.messages.create(**options))
""",
    "a model for each turn of a chat": """
class Chat:
    def say(self, text):
        self.log.append({"role": "user", "content": text})
        model = MODELS["large" if len(text) > 400 else "small"]  # fires
        return self.client.messages.create(model=model, messages=self.log)
MODELS = {"large": "claude-opus-5", "small": "claude-haiku-4-5"}
""",
    "a setting that is read in the loop and does not change": """
def run(client, log, config):
    for step in range(50):
        options = {"messages": log, "model": "gpt-5" if config.smart else "gpt-5-mini"}
        if config.effort:
            options["reasoning_effort"] = config.effort
        log.append(client.chat.completions.create(**options))
""",
    "separate conversations": """
def run(client, tasks):
    for task in tasks:
        log = [task]
        model = "gpt-5" if task.hard else "gpt-5-mini"
        for _ in range(9):
            log.append(client.chat.completions.create(model=model, messages=log))
""",
    "a budget that grows, and a model by lot": """
import random
def run(client, log):
    for step in range(50):
        thinking = {"type": "enabled", "budget_tokens": 1024 * step}  # fires
        model = random.choice(MODELS)  # fires
        log.append(client.messages.create(model=model, thinking=thinking, messages=log))
""",
    "models that are tried in turn": """
def run(client, log):
    while True:
        for model in MODELS:
            effort = "high" if "mini" in model else "low"
            reply = client.chat.completions.create(messages=log, reasoning_effort=effort)
        log.append(reply)
""",
    "a fallback": """
def run(client, log):
    model = "gpt-5"
    while True:
        try:
            log.append(client.chat.completions.create(model=model, messages=log))
        except TimeoutError:
            if len(log) > 3:
                model = "gpt-5-mini"
""",
    "a command of the user": """
def chat(client, log):
    model = "gpt-5"
    while line := input():
        if line == "/fast":
            model = "gpt-5-mini"
            continue
        log.append(line)
        log.append(client.chat.completions.create(model=model, messages=log))
""",
    "no tools at the last step": """
def run(client, log):
    for step in range(50):
        choice = {"type": "none" if step == 49 else "auto"}
        log.append(client.messages.create(messages=log, tool_choice=choice))
""",
    "a tool choice that the provider does not mind": """
def run(client, log):
    for step in range(50):
        choice = "required" if step % 2 else "auto"
        log.append(client.chat.completions.create(messages=log, tool_choice=choice))
""",
}
RULES = {"volatile-cache-key": KEYS, "request-setting-churn": SETTINGS}


@pytest.mark.parametrize(("rule", "name"), [(r, name) for r in RULES for name in RULES[r]])
def test_python(rule, name):
    assert_marked({"a.py": HEAD + RULES[rule][name]}, rule)


def test_typescript():
    code = """
        import { randomUUID } from "node:crypto";
        import { generateText } from "ai";
        export async function run(client, input) {
          for (let step = 0; step < 30; step++) {
            input.push(await client.responses.create({
              input,
              prompt_cache_key: randomUUID(),  // fires: volatile-cache-key
              reasoning: { effort: step % 3 ? "low" : "high" },  // fires: request-setting-churn
            }));
          }
        }
        generateText({
          prompt,
          prepareStep: ({ steps }) => {
            if (steps.at(-1)?.toolCalls.length) {  // fires: request-setting-churn
              return { model: small };
            }
          },
        });
    """
    assert_marked({"a.ts": code}, RULES)


def test_a_single_switch_is_a_note():
    code = """
        def run(client, log):
            for step in range(50):
                model = "gpt-5" if step == 0 else "gpt-5-mini"  # fires
                log.append(client.chat.completions.create(model=model, messages=log))
    """
    (finding,) = assert_marked({"a.py": code}, "request-setting-churn")
    assert finding.severity is Severity.NOTE
