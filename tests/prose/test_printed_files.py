import pytest

from ctxlint.api.testing import findings_in

MANUALS = {f"manuals/part{n}.md": "A line about the plant.\n" * 1500 for n in range(5)}


@pytest.mark.parametrize(
    ("command", "count"), [("cat manuals/*.md", 1), ("cat manuals/*.md | wc -l", 0)]
)
def test_files_printed_at_the_start_are_an_early_read(command, count):
    skill = f"Before anything else, run:\n\n```sh\n{command}\n```\n"
    assert len(findings_in({"skills/job/SKILL.md": skill, **MANUALS}, ["early-bulk-read"])) == count
