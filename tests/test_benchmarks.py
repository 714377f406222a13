"""The benchmarks' bookkeeping. Nothing here depends on how long anything takes."""

import sys

import pytest

from benchmarks.fetching import made_once
from benchmarks.results import Comparison, Target
from benchmarks.timing import Command, Failure, Timing, interleave

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")


def timing(wall, memory=1):
    return Timing("tool", wall, wall, memory, [wall])


@pytest.mark.parametrize(
    ("ours", "target", "met"),
    [
        (timing(1), Target(faster=2), [True]),
        (timing(1.1), Target(faster=2), [False]),
        (timing(8), Target(within=4), [True]),
        (timing(8.1), Target(within=4), [False]),
        (timing(1, memory=5), Target(faster=2, less_memory=True), [True, False]),
        (timing(9), Target(), [None]),
    ],
)
def test_verdicts(ours, target, met):
    comparison = Comparison("title", ours, [(timing(2, memory=3), target)])
    assert [verdict for _, verdict in comparison.verdicts()] == met
    assert ("missed" in comparison.markdown()) == (False in met)


@on_linux
def test_commands_take_turns(tmp_path):
    commands = [Command(name, ["sh", "-c", f"printf {name} >> log"], tmp_path) for name in "ab"]
    assert [len(timing.samples) for timing in interleave(commands, rounds=2)] == [2, 2]
    assert (tmp_path / "log").read_text() == "ab" + "ab" + "ba"


@on_linux
def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(Failure, match=r"exited with 3 .*: broken"):
        interleave([Command("tool", ["sh", "-c", "echo broken >&2; exit 3"], tmp_path)], rounds=1)


def test_an_interrupted_download_is_made_again(tmp_path):
    def interrupted(folder):
        (folder / "half").mkdir(parents=True)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        made_once(tmp_path / "input", interrupted)
    assert not list(made_once(tmp_path / "input", lambda folder: folder.mkdir()).iterdir())
    made_once(tmp_path / "input", interrupted)
