"""A monitor, interval, timeout or limit setting has no effect.

## Why it costs

Whoever sets a step limit, an output cap or a polling interval believes that it holds. If nothing
applies it, the agent runs, prints and polls without it, and the bill is the first sign.

A setting is dead when it is never read; when it is parsed, validated, logged, passed on or stored
and then dropped; when only a trimming or compacting method that nothing calls uses it; or when its
only use is behind a flag that is off by default while the default path does the same job without
it. It may be declared in code, in YAML, JSON or TOML, in an env example or in a prompt's option
table, and used in code, shell, a template or a prompt's text. A constant counts where it limits
what an agent reads or spends, as `MAX_OUTPUT_CHARS` does.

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
- A key of a file that only the model reads, whole, as a prompt tells it to.
- Data for callers to read: results, errors, events and a tool's argument schema.
- A setting of a feature that is plainly optional, such as `cache_ttl` under `cache_enabled`.
- Anything in a project that holds no agent, prompt or tool.

A variable that is commented out in an env example has low confidence.
"""

from collections.abc import Iterator

from ctxlint.api import Evidence, Finding, SourceFile, check, page
from ctxlint.api.settings import SETTING_KINDS, DeadSetting, dead_settings

PAGE = page("dead-config", __doc__)


@check("dead-config", SETTING_KINDS)
def dead_config(file: SourceFile) -> Iterator[Finding]:
    return map(_finding, dead_settings(file))


def _finding(dead: DeadSetting) -> Finding:
    setting, related = dead.setting, list(dead.route)
    fault = "is never read" if dead.fate == "unread" else "is read but never applied"
    remedy = "apply it where the limit should hold, or remove it"
    if gate := dead.gate:
        fault = f"applies only when `{gate.flag}` is on, and that is off by default"
        remedy = "apply it on the default path too"
        related.insert(0, gate.span.label(f"`{gate.flag}` is required here"))
        if gate.default_path:
            related.append(gate.default_path.label("the default path does without it"))
    return Finding(
        message=f"`{setting.name}` {fault}",
        primary=setting.span.label("declared here"),
        related=tuple(related),
        help=remedy,
        why="whoever sets it believes that it holds, while the agent runs without it",
        confidence=dead.confidence,
        evidence=Evidence(seconds=setting.seconds, limit=setting.default),
    )
