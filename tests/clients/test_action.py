import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml


@pytest.fixture
def action(repository):
    return yaml.safe_load((repository / "plugins/action/action.yml").read_text())


@pytest.fixture
def step(action, agent, repository, run, tmp_path):
    """Give a function that runs one of the action's scripts, the way a runner does."""

    def run_step(name, inputs, status):
        values = {f"inputs.{key}": spec["default"] for key, spec in action["inputs"].items()}
        values |= {f"inputs.{key}": value for key, value in inputs.items()}
        values["steps.python.outputs.python-path"] = sys.executable
        [found] = [step for step in action["runs"]["steps"] if step.get("name") == name]
        env = {key: values[text.strip("${ }")] for key, text in found["env"].items()}
        env["GITHUB_ACTION_PATH"] = str(repository / "plugins/action")
        env |= {"GITHUB_WORKSPACE": str(agent), "RUNNER_TEMP": str(tmp_path)}
        folder = agent / values[found["working-directory"].strip("${ }")]
        bash = "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"
        return run(*bash, found["run"], cwd=folder, status=status, env=env)

    return run_step


@pytest.fixture
def check(step, tmp_path):
    """The second script, with the ctxlint under test in place of the first one's."""
    (tmp_path / "ctxlint").mkdir()
    (tmp_path / "ctxlint/bin").symlink_to(Path(shutil.which("ctxlint")).parent)
    return lambda inputs, status: step("Check", inputs, status)


def test_findings_are_annotated_and_written_as_sarif(check, agent):
    said = check({"sarif-file": "out put/ctxlint.sarif"}, status=1)
    assert "::error title=ctxlint (volatile-prefix),file=wording.py,line=5," in said
    [sarif] = json.loads((agent / "out put/ctxlint.sarif").read_text())["runs"]
    assert len(sarif["results"]) == len(re.findall(r"(?m)^::", said))


def test_paths_and_options_are_passed_on(check, agent):
    (agent / "tools.py").rename(agent / "my tools.py")
    inputs = {"paths": "my tools.py\n\nwording.py\n", "args": "--select\nvolatile-prefix"}
    assert check(inputs, status=1).count("title=ctxlint") == 1
    assert not check(inputs | {"paths": "main.py"}, status=0)


def test_a_wrong_call_fails_with_its_cause(check):
    assert "unknown rule" in check({"args": "--select none", "sarif-file": "a.sarif"}, status=2)


@pytest.mark.parametrize("name", ["paths", "args", "sarif-file"])
def test_inputs_stay_text(check, agent, name):
    check({name: "$(touch ran) `touch ran`; touch ran *"}, status=1 if name == "sarif-file" else 2)
    assert not (agent / "ran").exists()


def test_no_script_interpolates(action):
    scripts = [step["run"] for step in action["runs"]["steps"] if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)


def test_actionlint_accepts_it(action, program, repository, run, tmp_path):
    shutil.copytree(repository / "plugins/action", tmp_path / "action")
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    usage = (repository / "plugins/action/README.md").read_text().split("```")[1]
    usage = usage.removeprefix("yaml").replace("OWNER/ctxlint/plugins/action@COMMIT", "./action")
    (workflows / "usage.yml").write_text(usage)
    # actionlint reads the steps of workflows only, so the action's are put into one.
    inputs = {name: spec | {"type": "string"} for name, spec in action["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(steps))
    run("git", "init", cwd=tmp_path)
    run(program("actionlint"), cwd=tmp_path)


@pytest.mark.installs
def test_it_installs_itself_and_plugins(step, agent, repository, tmp_path):
    (agent / "venv.py").write_text("raise SystemExit('the checked project ran')")
    plugin = shutil.copytree(repository / "plugins/example-plugin", tmp_path / "a plugin")
    step("Install ctxlint", {"plugins": f"{plugin}\n"}, status=0)
    said = step("Check", {"args": "--select volatile-prefix,embedded-image"}, status=1)
    assert said.count("title=ctxlint") == 1
