"""Findings that a maintainer could fairly dispute have low confidence."""

import pytest

from ctxlint.api import Confidence, Severity
from ctxlint.api.testing import findings_in

SKILL = "skills/job/SKILL.md"
FILL = "Read the template `form.tpl`, replace `{{NAME}}` and write the result to `form.txt`.\n"


def is_shown(files, rule):
    findings = findings_in(files, rule, {"min-confidence": "low"})
    return [finding.confidence is not Confidence.LOW for finding in findings]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# Kit\n## Step 2\n```sh\ndocker logs web\n```", [True]),
        ("# Kit\n## Containers\n```sh\ndocker logs web\n```", [False]),
        ("# Kit\n## Containers\nRun this first:\n```sh\ndocker logs web\n```", [True]),
        ("## Troubleshooting\n- Logs: `docker logs web`", [False]),
        ("Get your bearings (`ls -R`) and begin.", [False]),
        ("Run:\n```sh\nmvn verify\n# or\n./gradlew build\n```", [True, False]),
        ("See the failed jobs only:\n```sh\ngh run view 7 --log-failed\n```", [False]),
    ],
)
def test_a_verbose_command_is_shown_only_when_it_is_ordered(text, shown):
    assert is_shown({SKILL: f"{text}\n"}, "unbounded-shell-output") == shown


@pytest.mark.parametrize(("lines", "severity"), [(10, Severity.NOTE), (200, Severity.WARNING)])
def test_a_small_template_is_shown_as_a_note(lines, severity):
    files = {SKILL: FILL, "skills/job/form.tpl": "Dear {{NAME}},\n" * lines}
    assert [finding.severity for finding in findings_in(files, "template-read")] == [severity]


@pytest.mark.parametrize(("folder", "shown"), [("commands", True), ("agents", False)])
def test_a_subagent_may_not_expand_its_imports(folder, shown):
    files = {f".claude/{folder}/plan.md": "@kit/manual.md\n", "kit/manual.md": "A fact.\n" * 9000}
    assert is_shown(files, "early-bulk-read") == [shown]


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["plan"], False),
        (["plan-rules", "plan-terms"], False),
        (["plan", "plan-quickly"], True),
        (["plan", "branding"], True),
    ],
)
def test_a_command_needs_its_own_procedure_at_once(names, shown):
    files = {f"kit/{name}.md": "A fact.\n" * 9000 for name in names}
    files[".claude/commands/plan.md"] = "".join(f"@{path}\n" for path in files)
    assert is_shown(files, "early-bulk-read") == [shown]


@pytest.mark.parametrize(("lines", "shown"), [(6800, False), (9000, True)])
def test_a_subagent_may_read_a_little_past_the_limit(lines, shown):
    files = {
        ".claude/agents/scout.md": "Before starting, read `kit/method.md`.\n",
        "kit/method.md": "A fact.\n" * lines,
    }
    assert is_shown(files, "early-bulk-read") == [shown]


@pytest.mark.parametrize(("name", "shown"), [("rapid-steps", True), ("rest-api", False)])
def test_a_manual_of_an_api_speaks_to_code(name, shown):
    files = {SKILL: "Render it.\n", f"skills/job/{name}.md": "Poll the job every 5 seconds.\n"}
    assert is_shown(files, "hot-poll") == [shown]
