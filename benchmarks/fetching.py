"""Installs programs and downloads packages into the benchmark's folder, each once."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from .timing import Failure

REPOSITORY = Path(__file__).parents[1]


def call(*argv: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"`{' '.join(map(str, argv))}` failed: {done.stderr.strip()[-1000:]}")
    return done.stdout


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """Return a folder, which `make` creates unless an earlier run finished doing so."""
    finished = folder.with_name(f"{folder.name}.done")
    if not (finished.exists() and folder.exists()):
        print(f"preparing {folder.name}", file=sys.stderr)
        finished.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        make(folder)
        finished.touch()
    return folder


def pip(environment: Path, *arguments: str | Path, cwd: Path | None = None) -> None:
    """Run the pip of a virtual environment, which is made if it is missing."""
    if not (environment / "bin/pip").exists():
        call(sys.executable, "-m", "venv", environment)
    call(environment / "bin/pip", "--quiet", "--disable-pip-version-check", *arguments, cwd=cwd)


def install_ctxlint(folder: Path) -> Path:
    """Install a wheel of the working tree with its locked dependencies, and return the program."""
    print("building ctxlint", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        # Built from a copy, since setuptools would take up what an earlier build left behind.
        listed = call("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=REPOSITORY)
        for name in listed.split("\0"):
            if (REPOSITORY / name).is_file():
                (copy := Path(scratch, "source", name)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(REPOSITORY / name, copy)
        pip(folder, "wheel", "--no-deps", "-w", scratch, Path(scratch, "source"))
        [wheel] = Path(scratch).glob("*.whl")
        pip(folder, "install", "--no-deps", "--force-reinstall", wheel)
        pip(folder, "install", "--constraint", REPOSITORY / "requirements.lock", wheel)
    return folder / "bin/ctxlint"


def download(source: str, folder: Path, environment: Path) -> None:
    """Unpack `pypi:NAME==VERSION` or `npm:NAME@VERSION`. None of its code runs."""
    registry, _, package = source.partition(":")
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        if registry == "pypi":
            wheel_only = "--no-deps", "--only-binary", ":all:", "--python-version", "3.12"
            pip(environment, "download", *wheel_only, package, cwd=scratch)
            with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
                wheel.extractall(folder)
        else:
            call("npm", "pack", "--silent", "--ignore-scripts", package, cwd=scratch)
            with tarfile.open(next(scratch.glob("*.tgz"))) as tarball:
                tarball.extractall(scratch, filter="data")
            (scratch / "package").rename(folder)
