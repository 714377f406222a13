"""A long-running agent with seven faults, and its corrected twin, under every rule."""

from pathlib import Path

from ctxlint.api.testing import assert_marked, findings_in

SUPPORT = {
    ".claude/trainer/simulator.md": "A joint has a stiffness, a damping and a range.\n" * 2000,
    ".claude/trainer/launch.sh.tpl": "train {{TASK}} --seed {{SEED}} \\\n"
    + "  --flag 1 \\\n" * 300,
}


def project(name):
    text = Path(__file__).with_name("fixtures").joinpath(name).read_text()
    return {".claude/agents/trainer.md": text, **SUPPORT}


def test_the_agent_has_exactly_its_seven_faults():
    findings = {finding.rule: finding for finding in assert_marked(project("trainer.md"), ())}
    assert len(findings) == 7
    assert "24k tokens" in findings["early-bulk-read"].message
    assert "984 tokens" in findings["template-read"].message
    assert findings["wait-exceeds-ttl"].evidence.seconds == 600
    assert findings["template-read"].evidence.path == ".claude/trainer/launch.sh.tpl"


def test_the_corrected_twin_has_none():
    assert findings_in(project("trainer-corrected.md"), (), {"min-confidence": "low"}) == []
