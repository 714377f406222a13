import json
import shutil
import sys
import tomllib

import pytest

IMAGE = f"Match ![home](data:image/png;base64,{'iVBORw0K' * 8}).\n"
CALL = """\
import time
import relay

def answer(turns):
    return relay.converse(briefing=f"It is {time.time()}.", turns=turns)
"""
RULES = "--select", "volatile-prefix,embedded-image"


def declare(folder, entry_points):
    """Write the metadata by which a folder on the import path announces plugins."""
    metadata = folder / "plugin-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1\n")
    lines = [f"{name} = {module}" for name, module in entry_points.items()]
    (metadata / "entry_points.txt").write_text("\n".join(["[ctxlint]", *lines]))


@pytest.fixture(scope="module", params=["copied", pytest.param("pip", marks=pytest.mark.installs)])
def site(request, repository, run, tmp_path_factory):
    """A folder with the example plugin installed in it."""
    folder = tmp_path_factory.mktemp("site")
    source = repository / "plugins/example-plugin"
    if request.param == "pip":
        copy = shutil.copytree(source, tmp_path_factory.mktemp("build") / "source")
        run(sys.executable, "-m", "venv", "installer", cwd=copy.parent)
        run("installer/bin/pip", "install", "--no-deps", "--target", folder, copy, cwd=copy.parent)
    else:
        shutil.copytree(source / "ctxlint_relay", folder / "ctxlint_relay")
        project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
        declare(folder, project["entry-points"]["ctxlint"])
    return folder


@pytest.fixture
def ctxlint(run, site):
    return lambda *arguments, cwd, status: run(
        "ctxlint", *arguments, cwd=cwd, status=status, env={"PYTHONPATH": str(site)}
    )


def places(output):
    return [(f["path"], f["line"], f["rule"]) for f in json.loads(output)["findings"]]


def test_it_adds_a_rule_and_a_library_model(ctxlint, run, write):
    project = write({"AGENTS.md": f"# Shop\n\n{IMAGE}", "README.md": IMAGE, "desk.py": CALL})
    assert not places(run("ctxlint", "check", "--format", "json", cwd=project))
    assert places(ctxlint("check", "--format", "json", cwd=project, status=1)) == [
        ("AGENTS.md", 3, "embedded-image"),
        ("desk.py", 5, "volatile-prefix"),
    ]


def test_its_page_tells_the_truth(ctxlint, write):
    page = ctxlint("explain", "embedded-image", cwd=write({}), status=0)
    bad, good = (fence.partition("\n")[2] for fence in page.split("```")[1::2])
    assert "embedded-image" in ctxlint("check", cwd=write({"AGENTS.md": bad}), status=1)
    ctxlint("check", cwd=write({"AGENTS.md": good}), status=0)


def test_it_adds_a_trace_reader(ctxlint, run, write):
    call = {"conversation": "a", "model": "claude-sonnet-4-5", "uncached": 10, "generated": 50}
    lines = [
        call | {"relay_id": "1", "sent": 1.79e9, "cached": 0, "stored": 9000},
        call | {"relay_id": "2", "sent": 1.79e9 + 20, "cached": 9000, "stored": 500},
    ]
    folder = write({"relay.jsonl": "".join(json.dumps(line) + "\n" for line in lines)})
    run("ctxlint", "trace", "relay.jsonl", cwd=folder, status=2)
    said = ctxlint("trace", "relay.jsonl", "--format", "json", cwd=folder, status=0)
    expected = {"requests": 2, "input": 20, "output": 100, "cache_read": 9000, "cache_write": 9500}
    assert json.loads(said)["totals"].items() >= expected.items()


@pytest.mark.parametrize("start", [["ctxlint"], [sys.executable, "-m", "ctxlint"]])
def test_code_in_the_checked_project_is_never_loaded(run, site, start, write):
    tell = "open('loaded', 'w').close()\n"
    names = "house_rules.py", "ctxlint_relay/__init__.py", "ctxlint_rules.py"
    entry_point = '[project.entry-points.ctxlint]\nhouse = "house_rules"\n'
    project = write({**dict.fromkeys(names, tell), "pyproject.toml": entry_point, "desk.py": CALL})
    declare(project, {"house": "house_rules"})
    said = run(*start, "check", *RULES, cwd=project, status=1, env={"PYTHONPATH": str(site)})
    assert "volatile-prefix" in said
    assert not (project / "loaded").exists()
