"""Each passage in `passages/` follows a line `=== RULE`, or `=== clean` for a look-alike."""

from pathlib import Path
from textwrap import indent

import pytest

from ctxlint.api.testing import findings_in

RULES = (
    "foreground-poll",
    "hot-poll",
    "wait-exceeds-ttl",
    "silence-kill",
    "missing-wait-protocol",
    "template-read",
    "early-bulk-read",
    "unbounded-shell-output",
    "head-only-truncation",
)


def passages():
    for path in sorted(Path(__file__).with_name("passages").glob("*.txt")):
        for number, passage in enumerate(f"\n{path.read_text()}".split("\n=== ")[1:], 1):
            header, _, text = passage.partition("\n")
            yield pytest.param(set(header.split()) - {"clean"}, text, id=f"{path.stem}-{number}")


@pytest.mark.parametrize(("expected", "text"), list(passages()))
def test_passage_gives_exactly_its_findings(expected, text):
    findings = findings_in({"skills/job/SKILL.md": text + "\n"}, RULES)
    assert {finding.rule for finding in findings} == expected, text


@pytest.mark.parametrize(("expected", "text"), list(passages())[::7])
def test_a_passage_reads_the_same_in_a_value_and_in_a_literal(expected, text):
    body = indent(text, "        ")
    literal = body.replace("\\", "\\\\")
    for files in (
        {"agent.yaml": f"agent:\n  system_prompt: |\n{body}\n"},
        {"agent.py": f'agent = Agent(\n    instructions="""\n{literal}\n    """\n)\n'},
    ):
        assert {finding.rule for finding in findings_in(files, RULES)} == expected, files


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_space_that_does_not_break_is_a_space(space):
    text = "Check the job every 10 seconds until it is done.".replace(" ", space)
    [finding] = findings_in({"skills/job/SKILL.md": f"Go. {text}\n"}, RULES)
    assert (finding.rule, finding.primary.span.column) == ("hot-poll", 5)
