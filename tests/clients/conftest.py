import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scripts_on_path(monkeypatch):
    """Clients start `ctxlint` by name, and must find the one under test."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture
def agent(tmp_path):
    """A copy of the example agent."""
    return shutil.copytree(REPOSITORY / "examples/agent", tmp_path.resolve() / "my agent")


@pytest.fixture
def program():
    """Give a function that finds an outside program, or skips the test."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def run():
    """Give a function that runs a command, asserts its status and returns all that it printed."""

    def run_command(*command, cwd, status=0, env=None):
        done = subprocess.run(
            command,
            cwd=cwd,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    return run_command
