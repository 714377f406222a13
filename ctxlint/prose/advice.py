"""Remedies as text to paste into a prompt. Each passes every rule."""

import math

from ctxlint.cost.wording import duration
from ctxlint.prose.lifetime import Lifetime

_STEP = 5  # seconds between looks for the completion file, inside one call
_SPARE = 1.125  # the call's own time limit, in ticks
TAIL_LINES = 40


def wait_protocol(lifetime: Lifetime) -> str:
    """Return the steps for seeing out a long job under a host."""
    host, tick = lifetime.host, lifetime.tick
    limit = math.ceil(tick * _SPARE)
    how = host.long_tick if limit > host.longest_call else host.tick
    step = min(_STEP, tick)
    return "\n".join(
        (
            "1. Launch the job detached and stamp its start: `date +%s >job.start; rm -f job.rc;"
            " set -m; nohup sh -c 'JOB; echo $? >job.rc' >job.log 2>&1 & echo $! >job.pid`",
            f"2. Wait in one call, which returns when the job ends or after {tick} s:"
            f" `for i in $(seq {tick // step}); do [ -e job.rc ] && break; sleep {step}; done;"
            " cat job.rc 2>/dev/null ||"
            ' ps -A -o pgid=,etime=,time= | grep "^ *$(cat job.pid) "`. '
            + how.format(timeout_s=limit, timeout_ms=limit * 1000),
            "3. Repeat step 2 until `job.rc` exists. A quiet log is normal. Stop the job only if"
            " its CPU time has not grown between two ticks, or at 1.5 times its time budget.",
        )
    )


def waiting_help(lifetime: Lifetime, opening: str) -> str:
    """Return a finding's help: what to do, the protocol, and when ticking stops paying."""
    text = f"{opening}:\n{wait_protocol(lifetime)}"
    if math.isinf(lifetime.crossover):
        return text
    return (
        f"{text}\nFor a job known to take over {duration(lifetime.crossover)}, one long wait and"
        " one cache rebuild cost less than the ticks."
    )


def logged(command: str) -> str:
    """Return a command that keeps the output on disk and shows its status and its end."""
    return (
        f'log=$(mktemp); {command} >"$log" 2>&1; echo "exit $? (full output: $log)";'
        f' tail -n {TAIL_LINES} "$log"'
    )
