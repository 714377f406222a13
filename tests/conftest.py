import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from ctxlint import cli as command_line

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTXLINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        for name in "NO_COLOR", "FORCE_COLOR", "GITHUB_WORKSPACE", "CTXLINT_DEBUG":
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Move into an empty folder, and give a function that writes `{path: text or bytes}` there."""
    folder = tmp_path / "project"
    folder.mkdir(exist_ok=True)
    monkeypatch.chdir(folder)

    def write_files(files):
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write_files


@pytest.fixture
def cli(capsysbinary, monkeypatch):
    """Give a function that runs a command line in this process."""

    def run(*argv, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = command_line.run([str(argument) for argument in argv])
        out, err = capsysbinary.readouterr()
        return Outcome(status, out.decode(errors="replace"), err.decode())

    return run
