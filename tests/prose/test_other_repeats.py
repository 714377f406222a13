"""Orders to repeat something that is no check on a job."""

from ctxlint.api.testing import findings_in


def polls(text):
    skill = f"---\nname: work\ndescription: Does the work.\n---\n{text}\n"
    return findings_in({"skills/work/SKILL.md": skill}, ["foreground-poll", "hot-poll"])


def test_working_in_rounds_is_no_poll():
    assert not polls("Call tools, see results, call more tools, and repeat until you have enough.")
    assert polls("Start the build. Check its status, and repeat until it exits.")
