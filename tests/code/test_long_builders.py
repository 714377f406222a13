"""The work on a prompt builder grows no faster than the number of its calls."""

import cProfile
import pstats

import pytest

from ctxlint.api.testing import findings_in

BUILDER = """
from datetime import datetime

class PromptBuilder:
    def __init__(self):
        self.parts = []

    def section(self, text):
        self.parts.append(text)
        return self

    def build(self):
        return "".join(self.parts)

def opening(history, case):
    prompt = PromptBuilder()
%s
    return [{"role": "system", "content": prompt.build()}, *history]
"""


def calls_made(line, count):
    source = BUILDER % "\n".join(line.replace("NUMBER", str(at)) for at in range(count))
    with cProfile.Profile() as profile:
        findings_in({"agent.py": source}, "volatile-prefix")
    return pstats.Stats(profile).total_calls


def test_many_changing_sections():
    line = '    prompt.section(f"Current state: {datetime.now()} of part NUMBER")'
    calls_made(line, 1)  # loads the modules
    assert calls_made(line, 400) < 5 * calls_made(line, 100)


@pytest.mark.parametrize("count", [18, 60])
def test_a_builder_that_is_assigned_from_itself_in_many_branches(count):
    line = "    if case.wants_NUMBER:\n        prompt = prompt.section(case.part_NUMBER)"
    calls_made(line, 1)
    assert calls_made(line, count) < 2_000_000
