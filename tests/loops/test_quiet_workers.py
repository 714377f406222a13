import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "quiet_worker.js": """
        export function watchAgent(worker, state) {
          if (Date.now() - state.lastMessageAt > 120_000) { // fires
            report("stalled");
            worker.terminate();
          }
        }
    """,
    "idle_user.js": """
        export function watchAgent(worker, state) {
          if (Date.now() - state.lastMessageAt > 120_000) {
            report("user left");
            worker.terminate();
          }
        }
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "silence-kill")
