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


@pytest.mark.parametrize(
    ("loop", "mark"), [("for line in job.stdout", "  # fires"), ("while job.poll() is None", "")]
)
def test_a_clock_that_is_read_only_when_a_line_comes(loop, mark):
    text = f"""
    import subprocess, time

    @tool
    def bash(command):
        job = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE){mark}
        deadline = time.monotonic() + 60
        {loop}:
            if time.monotonic() > deadline:
                job.kill()
        return job.stdout.read()
    """
    assert_marked({"tools.py": text}, RULE)


def test_a_deadline_for_the_start_alone():
    text = """
    from asyncio import create_subprocess_shell, wait_for

    @tool
    async def bash(command):
        job = await wait_for(create_subprocess_shell(command, stdout=PIPE), 30)  # fires
        return (await job.communicate())[0]
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("limit", "mark"), [("", "  # fires"), (", timeout=30", "")])
def test_a_shell_that_takes_its_command_as_input(limit, mark):
    text = f"""
    import subprocess

    @tool
    def bash(command):
        shell = subprocess.Popen(["bash"], stdin=PIPE, stdout=PIPE){mark}
        return shell.communicate(command{limit})[0]
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("default", "mark"), [("None", "  # fires"), ("60_000", "")])
def test_a_limit_that_only_the_model_may_give(default, mark):
    text = f"""
    import subprocess

    @tool
    def bash(command, timeout_ms={default}):
        return launch(command, timeout_ms)

    def launch(command, timeout_ms):
        return subprocess.check_output({mark}
            command, shell=True, timeout=timeout_ms / 1000 if timeout_ms else None
        )
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("wait", "mark"), [("wait_for(RUN, 60)", ""), ("RUN", "  # fires")])
@pytest.mark.parametrize(
    ("head", "run"),
    [("class BaseTool", "self.execute(**given)"), ("class Registry", "tool.execute(**given)")],
)
def test_a_deadline_in_a_base_class_or_a_registry(head, run, wait, mark):
    text = f"""
    import asyncio

    {head}:
        async def guarded(self, name, given):
            tool = self.find(name)
            return await {wait.replace("RUN", run)}

    class ShellTool(BaseTool):
        async def execute(self, command):
            job = await asyncio.create_subprocess_shell(command, stdout=PIPE){mark}
            return (await job.communicate())[0]
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("start", "mark"), [("SCRIPT", ""), ('"-c"', "  # fires")])
def test_a_script_of_the_programs_own(start, mark):
    text = f"""
    import subprocess

    @tool
    def prepare(model):
        return subprocess.check_output(["bash", {start}, model]){mark}
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("given", "mark"), [("", "  // fires"), (" ?? 60", "")])
def test_a_timer_that_is_set_only_on_request(given, mark):
    text = f"""
    import {{ spawn }} from "node:child_process";
    server.tool("bash", {{}}, (args) => launch(args.command, {{ timeout: args.timeout{given} }}));
    function launch(command, options) {{
      return new Promise((resolve) => {{
        const job = spawn("bash", ["-c", command]);{mark}
        if (options.timeout) setTimeout(() => job.kill(), options.timeout * 1000);
        job.stdout.on("data", (chunk) => resolve(chunk));
      }});
    }}
    """
    assert_marked({"tools.ts": text}, RULE)
