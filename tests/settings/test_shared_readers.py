import pytest

from ctxlint.api.testing import findings_in

PROFILES = """
import openai

class FastConfig:
    max_steps: int = 4

class SlowConfig:
    max_steps: int = 40
"""


def shown(files):
    findings = findings_in({"client.py": "import openai", **files}, "dead-config")
    return [each.primary.span.line for each in findings if each.confidence.name != "LOW"]


@pytest.mark.parametrize(
    ("parameter", "statement", "lines"),
    [
        ("profile=FastConfig()", "pass", []),
        ("name", "profile = BY_NAME[name]()\n    if not profile: profile = FastConfig()", []),
        ("", "profile = FastConfig()", [8]),
    ],
)
def test_a_reader_that_may_get_either_class_reads_both(parameter, statement, lines):
    reader = f"""
def work({parameter}):
    {statement}
    for _ in range(profile.max_steps):
        ask()

BY_NAME = {{"fast": FastConfig, "slow": SlowConfig}}
"""
    assert shown({"config.py": PROFILES + reader}) == lines


@pytest.mark.parametrize(("decorator", "lines"), [('@app.get("/tier")', []), ("", [4])])
def test_a_client_reads_the_fields_of_a_routes_answer(decorator, lines):
    code = f"""
        class Tier(BaseModel):
            title: str
            max_files: int = 10

        {decorator}
        def tier():
            return Tier(title="free")
    """
    assert shown({"tiers.py": code}) == lines


def test_only_a_constant_is_taken_to_be_for_the_screen():
    code = """
        MAX_HISTORY_MESSAGES = 30

        class Agent:
            max_steps: int = 20

        Agent()
    """
    assert shown({"ui/chat.py": code}) == [5]
    assert shown({"core/chat.py": code}) == [2, 5]
