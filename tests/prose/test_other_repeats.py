"""Orders to repeat something that is no check on a job."""

from ctxlint.api.testing import findings_in


def polls(text):
    skill = f"---\nname: work\ndescription: Does the work.\n---\n{text}\n"
    return findings_in({"skills/work/SKILL.md": skill}, ["foreground-poll", "hot-poll"])


def test_working_in_rounds_is_no_poll():
    assert not polls("Call tools, see results, call more tools, and repeat until you have enough.")
    assert polls("Start the build. Check its status, and repeat until it exits.")


def test_keeping_at_a_task_is_no_poll():
    assert not polls("Keep going until the task is really done, then call `finish`.")
    assert not polls("Continue calling functions one by one until the task is complete.")
    assert polls("Keep checking the job until it is done, then call `finish`.")


def test_mending_between_runs_is_no_poll():
    order = "Run the build. If it fails, {} and run it again. Repeat until it returns exit code 0."
    assert not polls(order.format("use your tools to fix the code"))
