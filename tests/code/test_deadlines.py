"""What ends the wait for a command, and what only seems to."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "shell-without-timeout"


@pytest.mark.parametrize(
    ("start", "mark"),
    [('"timeout", "60"', ""), ('"docker", "run", "--stop-timeout", "5", "box"', "  # fires")],
)
def test_a_command_line_with_a_limit(start, mark):
    text = f"""
    import subprocess

    @tool
    def bash(command):
        return subprocess.check_output([{start}, "sh", "-c", command]){mark}
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("use", "mark"), [("JOBS.add(job)", ""), ("job.wait()", "  # fires")])
def test_a_process_that_is_handed_to_a_helper(use, mark):
    text = f"""
    import subprocess

    @tool
    def launch(command):
        job = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE){mark}
        take(job)
        return "started"

    def take(job):
        {use}
    """
    assert_marked({"tools.py": text}, RULE)


def test_an_action_on_a_command_line_is_a_persons():
    text = """
    import subprocess, openai

    def main(args):
        if args.action == "shell":
            return subprocess.run(args.command, shell=True, capture_output=True).stdout
    """
    assert_marked({"cli.py": text}, RULE)
