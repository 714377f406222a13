"""A monitor, interval, timeout or limit setting has no effect.

## Why it costs

Whoever sets a step limit, an output cap or a polling interval believes that it holds. If nothing
applies it, the agent runs, prints and polls without it, and the bill is the first sign.

A setting is dead when it is never read; when it is parsed, validated, logged, passed on or stored
and then dropped; when only a settings form reads it, or a trimming, checking or inner function that
nothing calls; when it stands in an agent's settings file that nothing loads; or when its only use
is behind a flag that is off by default while the default path does the same job without it. It may
be declared in code (a constant, a field, a key, a schema, a type, a parameter, or the text of a
config file that the code writes), in YAML, JSON or TOML, in an env example or in a prompt's option
table, and used in code, shell, a template or a prompt's text. A tool's argument or another class's
field of the same name is no use of it.

## Example

```python
import time
from dataclasses import dataclass


@dataclass
class AgentConfig:
    auto_tune: bool = False
    monitor_interval: int = 240


def supervise(job, config):
    if config.auto_tune:
        while job.running():
            time.sleep(config.monitor_interval)
    else:
        while job.running():
            job.ask_model()
```

## Use instead

Apply the setting on the default path, or remove it.

```python
import time
from dataclasses import dataclass


@dataclass
class AgentConfig:
    monitor_interval: int = 240


def supervise(job, config):
    while job.running():
        time.sleep(config.monitor_interval)
        job.ask_model()
```

## Not reported

- A setting that is read by a name built at run time, or whose object is passed on whole.
- A file or variable that an outside program reads, such as a host's settings or a CI pipeline.
- A key of a file that a prompt imports, or that only the model reads, whole.
- Data for callers to read: results, errors, events, a tool's argument schema, and a constant that
  the package exports again.
- A setting of a feature that is plainly optional, such as `cache_ttl` under `cache_enabled`.
- Facts about models, such as a table of their limits.
- A constant for looks, such as `MAX_DISPLAY_LENGTH`.
- In a bundle, anything but the upper-case keys of an object in its own modules.
- Anything in a project that holds no agent, prompt or tool.

These have low confidence:

- A variable that is commented out in an env example.
- A parameter of a function that ignores most of its options, as a stand-in for another does.
- A limit that a public method applies, in a class that the package exports and never builds.
- A setting in an inner module that nothing imports, unless it is a module of settings.
- A setting in a stand-in for tests or a site's build, or a constant in a user interface.
- A field of a class of hooks that no code names.
- A setting in a module that only a deployment hands to another program.
- A parameter of a helper that nothing calls, or one that only mirrors a sync or async twin.
- A constant such as `MAX_OPEN_FILES`, where the code beside it goes by `config.max_files`.

## In a trace

Markers ask for the long lifetime and the cache is written with the short one, or a call runs far
past its `timeout` and still succeeds. The cost is that of the rebuilds that followed.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    DATA,
    Confidence,
    Evidence,
    Finding,
    Kind,
    SourceFile,
    Topic,
    Verification,
    check,
    judge,
    lazy_pattern,
    page,
    settings,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import duration

from .shared.attribution import contradicted, was_told
from .shared.wait_verdicts import TURN_SECONDS, is_about

PAGE = page("dead-config", __doc__)

_GRACE_SECONDS = 30
_KEEPS_WATCH = lazy_pattern(
    r"(?i)(?:monitor|keep.?alive|progress|job|tick)\w*(?:interval|every|period|sec)"
)


@check("dead-config", CODE | DATA | {Kind.TYPES, Kind.SHELL, Kind.MARKDOWN}, Topic.SETTINGS)
def dead_config(file: SourceFile) -> Iterator[Finding]:
    return map(_finding, settings.dead_settings(file))


def _finding(dead: settings.DeadSetting) -> Finding:
    setting, related = dead.setting, list(dead.route)
    fault = "is never read" if dead.fate == "unread" else "is read but never applied"
    remedy = "apply it where the limit should hold, or remove it"
    if gate := dead.gate:
        fault = f"applies only when `{gate.flag}` is on, and that is off by default"
        remedy = "apply it on the default path too"
        related.insert(0, gate.span.label(f"`{gate.flag}` is required here"))
        if gate.default_path:
            related.append(gate.default_path.label("the default path does without it"))
    name = f"{setting.owner}.{setting.name}" if setting.owner else setting.name
    return Finding(
        message=f"`{name}` {fault}",
        primary=setting.span.label("declared here"),
        related=tuple(related),
        help=remedy,
        why="whoever sets it believes that it holds, while the agent runs without it",
        confidence=dead.confidence,
        evidence=Evidence(seconds=setting.seconds, limit=setting.default),
    )


@trace_check("dead-config")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if account.usage.cache_write and account.steps[-1].request.sent:
            yield from _dropped_lifetime(account)
        # Under a host, the time may have gone on a permission prompt.
        if not ledger.session.hosted:
            yield from _ignored_timeout(account)


def _dropped_lifetime(account: traces.Account) -> Iterator[traces.TraceFinding]:
    steps = [
        step
        for step in account.steps
        if (sent := step.request.sent) and sent.markers and all(m.long for m in sent.markers)
        if step.request.usage.cache_write and not step.request.usage.cache_write_long
    ]
    if steps and (long := steps[0].rates.long_ttl):
        expired = [rebuild.step for rebuild in account.rebuilds if rebuild.cause == "expiry"]
        yield traces.TraceFinding(
            message=f"markers ask for a lifetime of {duration(long)}, but {len(steps)} requests"
            " are billed for the short one",
            help="pass `ttl` through every gateway on the way, or remove it",
            account=account,
            misses=[step for step in expired if traces.cache_age(step) <= long],
            shown_by=steps,
            precedence=1,
        )


def _ignored_timeout(account: traces.Account) -> Iterator[traces.TraceFinding]:
    # Parallel calls may all be logged as ending with the slowest.
    late = {
        step: calls[0]
        for step in account.steps
        if step.previous and len(calls := step.previous.calls) == 1 and _overran(calls[0])
    }
    for call in list(late.values())[:1]:
        yield traces.TraceFinding(
            message=f"{traces.quoted_call(call)} ran for {duration(_seconds(call))} and succeeded,"
            f" although it was given a timeout of {call.timeout:g}",
            help="apply the `timeout` argument in the tool, or remove it",
            account=account,
            misses=[
                found.step
                for found in account.rebuilds
                if found.step in late and found.cause == "expiry"
            ],
            shown_by=list(late),
            precedence=-1,
            confidence=Confidence.MEDIUM,
            evidence=traces.evidence_of(call, _seconds(call)),
        )


def _seconds(call: traces.ToolCall) -> float:
    return call.end - call.start if call.start and call.end else 0.0


def _overran(call: traces.ToolCall) -> bool:
    """Take the timeout as seconds, the longest that it can mean."""
    return not call.failed and 0 < (call.timeout or 0) < (_seconds(call) - _GRACE_SECONDS) / 2


@judge("dead-config")
def unwatched(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    """Only an interval at which a job is watched leaves a mark that can be tied to its setting."""
    seconds, file = finding.evidence.seconds, recording.file_of(finding)
    if not (seconds and file and _KEEPS_WATCH.search(file.line(finding.primary.span.line))):
        return None
    runs = [
        account
        for account in recording.accounts
        if account.rebuilds or account.polls
        if was_told(finding, recording, account)
        or (file.kind in CODE | DATA and recording.runs_project(account))
    ]
    waste = []
    for account in runs:
        silences = [
            rebuild.step
            for rebuild in account.rebuilds
            if rebuild.cause == "expiry" and rebuild.wait.on in ("tool", "notice")
            if traces.cache_age(rebuild.step) > 1.1 * seconds + TURN_SECONDS
        ]
        if silences:
            misses = [step for step in silences if seconds < step.rates.ttl]
            waste.append(
                traces.TraceFinding(
                    message="", help="", account=account, misses=misses, shown_by=silences
                )
            )
    if waste:
        longest = max(traces.cache_age(step) for found in waste for step in found.shown_by)
        detail = (
            f"a job runs for {duration(round(longest))} with no check every {duration(seconds)}"
        )
        return recording.confirm(detail, waste)
    for account in runs:
        if any(is_about(seconds, poll.interval) for poll in account.polls):
            return contradicted(f"the agent does check every {duration(seconds)}")
    return None
