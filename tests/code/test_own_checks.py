"""Commands whose line the model does not write: its scripts, and the harness's own checks."""

import pytest

from ctxlint.api.testing import assert_marked

UNBOUNDED, HEAD_ONLY = "unbounded-shell-output", "head-only-truncation"
CLIENT = {"client.py": "import openai\n"}


@pytest.mark.parametrize("rule", [UNBOUNDED, "shell-without-timeout"])
def test_a_script_that_the_model_wrote_to_a_file(rule):
    text = """
    import { execSync } from "node:child_process";
    import { writeFileSync } from "node:fs";

    server.tool("calculate", { code: z.string() }, async ({ code }) => {
      writeFileSync("job.js", code);
      const text = execSync("node job.js", { encoding: "utf8" });  // fires
      return { content: [{ type: "text", text }] };
    });
    server.tool("greet", { person: z.string() }, async ({ person }) => {
      writeFileSync("person.txt", person);
      const text = execSync("node greet.js", { encoding: "utf8" });
      return { content: [{ type: "text", text }] };
    });
    """
    assert_marked({"server.ts": text}, rule)


def test_a_script_that_is_piped_to_an_interpreter():
    text = """
    import subprocess, sys
    from langchain_core.tools import tool

    @tool
    def calculate(code: str) -> str:
        done = subprocess.run([sys.executable, "-"], input=code, capture_output=True, text=True)
        return done.stdout[:4000]  # fires

    @tool
    def tidy(code: str) -> str:
        done = subprocess.run(["black", "-"], input=code, capture_output=True, text=True)
        return done.stdout[:4000]
    """
    assert_marked({"tools.py": text}, HEAD_ONLY)


def test_a_test_command_from_the_settings():
    text = """
    import subprocess
    from langchain_core.tools import tool

    @tool
    def submit() -> str:
        return subprocess.check_output(settings.test_command, shell=True, text=True)  # fires

    @tool
    def whoami() -> str:
        return subprocess.check_output(settings.login_command, shell=True, text=True)
    """
    assert_marked({"tools.py": text}, UNBOUNDED)


REPAIR = """
import subprocess

def check():
    done = subprocess.run(["pytest"], capture_output=True, text=True)  {run}
    return done.stdout

def repair(model):
    report = check()
    {use}
"""


@pytest.mark.parametrize(
    ("rule", "run", "use"),
    [
        (UNBOUNDED, "# fires", 'model.ask(prompt=f"Fix this: {report}")'),
        (UNBOUNDED, "", 'model.ask(prompt=f"Fix this: {report[-4000:]}")'),
        (UNBOUNDED, "", 'print(report); model.ask(prompt="Try again")'),
        (HEAD_ONLY, "", 'model.ask(prompt=f"Fix this: {report[:4000]}")  # fires'),
        (HEAD_ONLY, "", 'model.ask(prompt=f"Fix this: {report[-4000:]}")'),
    ],
)
def test_a_test_run_that_goes_into_a_prompt(rule, run, use):
    assert_marked({"loop.py": REPAIR.format(run=run, use=use), **CLIENT}, rule)


def test_a_test_run_that_goes_into_a_message():
    text = """
    import { spawnSync } from "node:child_process";

    function check(config) {
      return spawnSync(config.testCommand, { shell: true }).stdout;  // fires
    }
    export function repair(config, messages) {
      messages.push({ role: "user", content: `Fix this: ${check(config)}` });
    }
    """
    assert_marked({"loop.ts": text, **CLIENT}, UNBOUNDED)


def test_the_start_of_an_output_that_could_not_be_parsed():
    text = """
    import json, subprocess
    from langchain_core.tools import tool

    @tool
    def shell(command: str) -> dict:
        output = subprocess.check_output(command, shell=True, text=True)
        try:
            return {"value": json.loads(output)["value"]}
        except ValueError:
            return {"raw": output[:4000]}  # fires
    """
    assert_marked({"tools.py": text}, HEAD_ONLY)


def test_a_raw_output_from_which_nothing_is_parsed():
    text = """
    import subprocess
    from langchain_core.tools import tool

    @tool
    def shell(command: str) -> dict:
        output = subprocess.check_output(command, shell=True, text=True)
        return {"raw_output": output[:4000]}  # fires

    @tool
    def bash(command: str) -> dict:
        output = subprocess.check_output(command, shell=True, text=True)
        return {"failures": output.count("FAILED"), "raw_output": output[:4000]}
    """
    assert_marked({"tools.py": text}, HEAD_ONLY)


def test_a_shell_line_from_elsewhere_that_goes_into_a_message():
    text = """
    import subprocess

    def prepare(command, messages):
        done = subprocess.run(command, shell=True, capture_output=True)  # fires
        messages.append({"role": "tool", "content": done.stdout})

    def locate(messages):
        command = "pwd"
        done = subprocess.run(command, shell=True, capture_output=True)
        messages.append({"role": "tool", "content": done.stdout})
    """
    assert_marked({"loop.py": text, **CLIENT}, UNBOUNDED)


def test_feedback_that_is_not_yet_a_prompt():
    use = 'feedback = f"Failed: {report}"; store.save(feedback)'
    assert_marked({"loop.py": REPAIR.format(run="", use=use), **CLIENT}, UNBOUNDED)
