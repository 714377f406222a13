import json

import pytest

from ctxlint.api.testing import assert_marked, findings_in

MARK = {"cache_control": {"type": "ephemeral"}}
LONG = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
SMALL_BUDGET = {"prefix-budget": 100}

FORMS = {
    "anthropic": lambda tool, schema: tool | {"input_schema": schema},
    "mcp": lambda tool, schema: tool | {"inputSchema": schema},
    "responses": lambda tool, schema: tool | {"type": "function", "parameters": schema},
    "chat": lambda tool, schema: {"type": "function", "function": tool | {"parameters": schema}},
    "bedrock": lambda tool, schema: {"toolSpec": tool | {"inputSchema": {"json": schema}}},
}


def tool(name, description, form="anthropic", **parameters):
    schema = {"type": "object", "properties": parameters}
    return FORMS[form]({"name": name, "description": description}, schema)


def found(rule, data, config=None, **others):
    return findings_in({"stored.json": json.dumps(data, indent=1)} | others, rule, config)


@pytest.mark.parametrize("form", FORMS)
def test_a_reading_tool_with_no_bound(form):
    rule = "unbounded-tool-result"
    (finding,) = found(rule, {"tools": [tool("read_file", "Read a file.", form, path={})]})
    assert finding.evidence.tool == "read_file"
    assert not found(rule, [tool("read_file", "Read a file.", form, path={}, max_bytes={})])


@pytest.mark.parametrize(
    "definition",
    [
        tool("read_file", "Read a file, truncated at 20 KB.", path={}),
        tool("write_file", "Write the whole file.", path={}),
        tool("get_weather", "Get the full forecast.", city={}),
        tool("get_owner", "Name the owner.", path={}),
    ],
)
def test_tools_whose_result_is_small(definition):
    assert not found("unbounded-tool-result", [definition])


def test_a_handler_in_the_project_decides():
    handler = {"tools.py": "def read_file(path):\n    return open(path).read(4000)"}
    assert not found("unbounded-tool-result", [tool("read_file", "Read.", path={})], **handler)


def test_tool_definitions_over_the_budget():
    tools = [tool(f"step_{n}", "Do one thing well. " * (n + 3)) for n in range(5)]
    (finding,) = found("oversized-prefix", tools, SMALL_BUDGET)
    assert finding.message.startswith("5 tool definitions take about")
    assert finding.evidence.tool == "step_4"
    deferred = [each | {"defer_loading": True} for each in tools[1:]]
    assert not found("oversized-prefix", [tools[0], *deferred], SMALL_BUDGET)


def test_instructions_count_with_imports_and_with_what_loads_beside_them():
    text = "Keep functions short. " * 7  # 39 tokens
    files = {
        "CLAUDE.md": f"# Notes <!-- fires -->\n{text}\n@docs/style.md\n",
        "docs/style.md": text,
        ".claude/rules/tests.md": text,
        "GEMINI.md": text,
        "sub/CLAUDE.md": text,
        ".claude/skills/big/SKILL.md": text * 9,
    }
    (finding,) = assert_marked(files, "oversized-prefix", SMALL_BUDGET)
    assert [label.span.path for label in finding.related] == [".claude/rules/tests.md"]
    files[".claude/rules/tests.md"] = f"---\npaths: tests/**\n---\n{text}"
    assert not findings_in(files, "oversized-prefix", SMALL_BUDGET)


def request(*marks, **top):
    content = [{"type": "text", "text": "a"} | mark for mark in marks[1:]]
    # The cache reads the system prompt first, wherever it is written.
    return {"messages": [{"role": "user", "content": content}], "system": [marks[0]], **top}


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (request(*[MARK] * 4), None),
        (request(*[MARK] * 5), "5 cache markers"),
        (request(*[MARK] * 4, {}, **MARK), "5 cache markers"),
        (request(LONG, MARK), None),
        (request(MARK, LONG), "one-hour"),
        ([request(*[MARK] * 3), request(*[MARK] * 3)], None),
    ],
)
def test_markers_of_a_stored_request(body, fault):
    findings = found("invalid-breakpoints", body)
    assert [fault in finding.message for finding in findings] == ([True] if fault else [])


def test_volatile_slots_of_system_prompts():
    assert_marked(
        {
            "agent.yaml": """
                system_prompt: "It is {{ now }}."  # fires
                instructions: "Today is {{ now.strftime('%Y-%m-%d') }}, {{ date }}."
                backstory: "This is request {request_id}."  # fires
                user_prompt: "It is {{ now }}."
                messages:
                  - {role: system, content: "Current time: 2030-01-02T03:04:05"}  # fires
                  - {role: user, content: "It is {{ now }}."}
                  - {role: system, content: "It is {{ now }}."}
                """,
            "prompts/system.j2": "Be brief.\n{% include 'clock.j2' %}",
            "prompts/clock.j2": "It is {{ datetime.now() }}. # fires",
            "prompts/user.j2": "It is {{ now }}.",
            "skills/go/SKILL.md": "It is {{ now }}.",
        },
        "volatile-prefix",
    )


@pytest.mark.parametrize(
    ("value", "mark"), [("datetime.now().isoformat()", " # fires"), ("datetime.now().date()", "")]
)
def test_code_that_fills_a_slot_decides(value, mark):
    code = f"from datetime import datetime\ndef context():\n    return {{'now': {value}}}"
    files = {"agent.yaml": f'system_prompt: "It is {{{{ now }}}}."{mark}', "app.py": code}
    assert_marked(files, "volatile-prefix")


def test_one_cause_gives_one_finding():
    code = """
        from datetime import datetime

        def turn(env, history):
            system = env.get_template("system.j2").render(now=datetime.now())  # fires
            return [{"role": "system", "content": system}, *history]
        """
    assert_marked({"app.py": code, "system.j2": "It is {{ now }}."}, "volatile-prefix")


def test_caps_that_are_switched_off():
    assert_marked(
        {
            "one.yaml": "agent:\n  step_limit: 0 # fires\n  cost_limit: 0.\n",
            "capped.yaml": "agent:\n  step_limit: 0\nrun:\n  cost_limit: 3\n",
            "empty.yaml": "agent:\n  max_steps:\n",
            "team.yaml": "agents:\n  a:\n    maxTurns: -1 # fires\n  b:\n    maxTurns: 9\n",
            "solver.yaml": "max_iterations: 0\n",
        },
        "unbounded-agent-loop",
    )


@pytest.mark.parametrize(
    ("number", "unit", "seconds"),
    [
        (7200, "seconds", 7200),
        (18000, "seconds", 18000),
        (90, "minutes", 5400),
        (7200, "ms", None),
        (7200, "or so", 7200),
        (7500, "or so", None),
        (7_200_000, "or so", 7200),
    ],
)
def test_the_unit_of_an_interval_whose_name_has_none(number, unit, seconds):
    order = f"Check the job every {{poll_interval}} {unit} and report when it ends."
    files = {"agent.yaml": f"poll_interval: {number}\ninstructions: {order}\n"}
    found = findings_in(files, "wait-exceeds-ttl", {"cache-ttl": 3600})
    assert [finding.evidence.seconds for finding in found] == ([seconds] if seconds else [])


def test_an_interval_that_a_prompt_acts_on():
    files = {
        "config.yaml": "poll_interval: 10m # fires\ncheck_interval: 240\nwatch_interval: 600\n",
        "skills/go/SKILL.md": "Pause for `poll_interval` or `check_interval` between checks.",
        "watch.py": "time.sleep(config['watch_interval'])",
    }
    (finding,) = assert_marked(files, "wait-exceeds-ttl")
    assert finding.evidence.seconds == 600
    assert not findings_in(files, "wait-exceeds-ttl", {"cache-ttl": 3600})


@pytest.mark.parametrize(
    ("parameter", "default", "count"),
    [("seconds", 600, 1), ("seconds", 240, 0), ("seconds", 86_400, 0), ("timeout_s", 600, 0)],
)
def test_the_default_of_a_waiting_tool(parameter, default, count):
    definition = tool("sleep", "Pause.", **{parameter: {"default": default}})
    assert len(found("wait-exceeds-ttl", [definition])) == count
