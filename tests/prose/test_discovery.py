import json

import pytest

from ctxlint.api.checking import Config, Workspace
from ctxlint.api.prompts import always_tokens, is_always_loaded, loaded_tokens, prompts_in
from ctxlint.api.testing import assert_marked, findings_in, fixed, items_in, project_of

POLL = "Check the job's status every 10 seconds until it is done."
LARGE = "word " * 8000


def prompts(path, text="Be brief.\n", others=None, config=None):
    return prompts_in(project_of({path: text, **(others or {})}, config).get(path))


@pytest.mark.parametrize(
    ("path", "role", "host", "always"),
    [
        ("CLAUDE.md", "memory", "claude-code", True),
        ("pkg/AGENTS.md", "memory", "", True),
        ("GEMINI.md", "memory", "gemini-cli", True),
        (".claude/rules/style.md", "rule", "claude-code", True),
        (".claude/skills/docs/SKILL.md", "skill", "claude-code", False),
        (".cursor/rules/style.mdc", "rule", "cursor", False),
        (".github/copilot-instructions.md", "memory", "copilot", True),
        (".github/prompts/fix.prompt.md", "command", "copilot", False),
        (".opencode/agent/review.md", "subagent", "opencode", False),
        (".pi/SYSTEM.md", "system", "pi", True),
        (".codex/prompts/fix.md", "command", "codex", False),
        ("templates/commands/docs/write.md", "command", "", False),
        ("skills/pdf/forms.md", "reference", "", False),
    ],
)
def test_a_path_gives_role_host_and_loading(path, role, host, always):
    (prompt,) = prompts(path)
    assert (prompt.role, prompt.host.name, is_always_loaded(prompt)) == (role, host, always)


@pytest.mark.parametrize(
    "path", ["README.md", "skills/pdf/README.md", "CHANGELOG.md", "docs/commands/run.md", "plan.md"]
)
def test_text_for_people_is_no_prompt(path):
    assert prompts(path) == []


def test_front_matter_config_and_imports_make_a_prompt():
    assert prompts("x/a.md", "---\ndescription: d\ntools: Bash\n---\nGo.")[0].role == "subagent"
    assert prompts("notes/a.md", config={"prompts": ["notes/*.md"]})
    assert prompts("docs/ops.md", others={"CLAUDE.md": "Follow docs/ops.md.\n"})
    assert not prompts("docs/ops.md", others={"CLAUDE.md": "Keep docs/ops.md up to date.\n"})


def test_a_rule_with_paths_loads_on_demand():
    assert not is_always_loaded(prompts(".claude/rules/a.md", "---\npaths:\n - src/*\n---\nx")[0])
    assert is_always_loaded(prompts(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\nx")[0])


def test_imports_nest_count_once_and_skip_code():
    others = {"a.md": "@b.md\n@CLAUDE.md\n", "b.md": "x" * 400, "c.md": LARGE}
    (prompt,) = prompts("CLAUDE.md", "@a.md @b.md `@c.md`\n```\n@c.md\n```\n", others)
    assert always_tokens(prompt) == loaded_tokens(prompt) == 9 + 5 + 100


def test_an_installed_path_resolves_by_its_ending():
    files = {
        "commands/run.md": "@~/.claude/kit/flows/a.md <!-- fires -->\n@~/.claude/kit/flows/b.md\n",
        "kit/flows/a.md": LARGE,
        "kit/flows/b.md": LARGE,
        "other/b.md": "small",
    }
    (finding,) = assert_marked(files, "early-bulk-read")
    assert finding.message.startswith("about 20k tokens in 2 files")
    assert finding.estimate.ite == 20_000 * (1.25 + 0.1 * 49)


def test_reads_under_a_condition_are_not_early():
    text = "Before starting, read:\n- `refs/a.md` if the task is UI\n- `refs/b.md` when it is not\n"
    files = {"agents/a.md": text, "refs/a.md": LARGE, "refs/b.md": LARGE}
    assert findings_in(files, "early-bulk-read") == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("agent.yaml", f"name: é\nsystem_prompt: |\n  You help.\n\n  {POLL}\n"),
        (".gemini/commands/go.toml", f'description = "é"\nprompt = """\nGo.\n\n{POLL}\n"""\n'),
        (
            "tools.json",
            json.dumps([{"name": "t", "description": f'"é"\n\n{POLL}', "parameters": {}}]),
        ),
        ("agent.py", f'SYSTEM_PROMPT = (\n    "You help.\\n\\n"\n    "{POLL}"\n)\n'),
        ("a.ts", f"server.addTool({{name: 't', description: `\\`é\\`.\n\n{POLL}`, execute}});\n"),
        ("prompts/system.j2", f"{{{{ name }}}} é.\n\n{POLL}\n"),
    ],
)
def test_positions_point_into_the_file(path, text):
    (finding,) = findings_in({path: text}, "hot-poll")
    span = finding.primary.span
    assert text.split("\n")[span.line - 1][span.column - 1 : span.end_column - 1] == POLL


def test_other_strings_and_comments_are_no_prompts():
    files = {"a.py": f'# {POLL}\nlog.info("{POLL}")\n', "ci.yaml": f"summary: {POLL}\n"}
    assert findings_in(files, "hot-poll") == []


def test_the_fix_logs_the_output_and_leaves_no_finding():
    text = "Run:\n```bash\n./gradlew build 2>&1\n```\nThen run `docker logs a && echo ok`.\n"
    result = fixed({"AGENTS.md": text}, "unbounded-shell-output")["AGENTS.md"]
    assert 'log=$(mktemp); ./gradlew build >"$log" 2>&1; echo "exit $?' in result
    # The command whose status another depends on is left for the author.
    (left,) = findings_in({"AGENTS.md": result}, "unbounded-shell-output")
    assert left.evidence.command == "docker logs a"


def test_inspect_shows_what_loads_and_when():
    skill = "---\nname: ship\ndescription: Ships it\n---\n@steps.md\nSee [more](more.md).\n"
    files = {"ship/SKILL.md": skill, "ship/steps.md": "x" * 400, "ship/more.md": "x" * 40}
    (item,) = items_in(files)
    assert item.title == "skill ship"
    assert [(row.text, [below.text for below in row.rows]) for row in item.rows] == [
        ("always: about 3 tokens (name and description)", []),
        (
            "on invocation: about 108 tokens",
            ["its own text: about 8 tokens", "@ship/steps.md: about 100 tokens"],
        ),
        ("if read: about 10 tokens", ["ship/more.md: about 10 tokens"]),
    ]


@pytest.mark.parametrize("name", ["guide.md", "guide.mdx"])
def test_a_document_is_a_prompt_while_a_line_orders_it_read(tmp_path, name):
    (tmp_path / name).write_text("Keep it short.\n")
    counts = []
    for text in f"Read {name} first.", f"Be kind.\nRead {name} first.", f"See {name}.":
        (tmp_path / "AGENTS.md").write_text(text)
        counts.append(Workspace(tmp_path, Config(), cache=True).check(count=True).recognised)
    assert [each["prompt"] for each in counts] == [2, 2, 1]
