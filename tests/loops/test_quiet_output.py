"""More ways to give a job up for its silence."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "read_timeout": {
        "agent.py": """
        async def bash_tool(cmd):
            proc = await asyncio.create_subprocess_shell(cmd, stdout=PIPE)  # agent tool
            while True:
                try:
                    line = await asyncio.wait_for(proc.stdout.readline(), timeout=60)  # fires
                except asyncio.TimeoutError:
                    proc.kill()
                    break
        """,
    },
    "ok_deadline": {
        "agent.py": """
        async def bash_tool(proc, deadline):
            while True:
                try:
                    line = await asyncio.wait_for(proc.stdout.readline(), timeout=deadline - now())
                except asyncio.TimeoutError:
                    proc.kill()
        """,
    },
    "killing_helper": {
        "agent.js": """
        export function runTool(child) {
            let idle;
            const arm = () => {
                clearTimeout(idle);
                idle = setTimeout(() => killProcessTree(child.pid), 120000); // fires
            };
            child.stdout.on("data", (d) => { arm(); });
        }
        """,
    },
    "rejected": {
        "agent.js": """
        export const runTool = (child) => new Promise((resolve, reject) => {
            let idle;
            const arm = () => {
                clearTimeout(idle);
                idle = setTimeout(() => reject(new Error("hung")), 120000); // fires
            };
            child.stdout.on("data", arm);
        });
        """,
    },
    "helper_after_comparison": {
        "agent.py": """
        def run_tool(proc):
            last_output = time.monotonic()
            while proc.poll() is None:
                idle = time.monotonic() - last_output
                if idle > IDLE_TIMEOUT:  # fires
                    _kill_process_group(proc)
        """,
    },
    "ok_probe": {
        "agent.py": """
        def agent_lock(path, pid):
            if time.time() - path.stat().st_mtime < 3600:
                os.kill(pid, 0)
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_marked(CASES[name], "silence-kill")


def test_a_timer_that_is_given_its_callback_by_name():
    source = """
        export function shellTool(command, idleMs) {
          const child = spawn(command);
          const giveUp = () => {
            child.kill();
          };
          let timer = setTimeout(giveUp, idleMs);
          const restart = () => {
            clearTimeout(timer);
            timer = setTimeout(giveUp, idleMs); // fires
          };
          child.stdout.on("data", () => restart());
        }
    """
    assert_marked({"shell.ts": source}, "silence-kill")
