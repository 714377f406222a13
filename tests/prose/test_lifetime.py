import json
import subprocess

import pytest

from ctxlint.api.prompts import lifetime_of, prompts_in
from ctxlint.api.testing import findings_in, project_of
from ctxlint.prose.advice import wait_protocol
from ctxlint.prose.hosts import hosts

COMMAND, AGENT = ".claude/commands/go.md", ".claude/agents/worker.md"
SLEEP = "Run `sleep 600`, then read the result.\n"


def lifetime(path, settings=None, config=None, text=SLEEP):
    files = {path: text, ".claude/settings.json": json.dumps(settings or {})}
    return lifetime_of(prompts_in(project_of(files, config).get(path))[0])


@pytest.mark.parametrize(
    ("settings", "main", "subagent"),
    [
        ({}, 300, 300),
        ({"promptCacheTtl": "1h"}, 3600, 300),
        ({"subagentPromptCacheTtl": "1h"}, 300, 3600),
        ({"env": {"ENABLE_PROMPT_CACHING_1H": "1"}}, 3600, 3600),
        ({"env": {"ENABLE_PROMPT_CACHING_1H": "0"}}, 300, 300),
        ({"promptCacheTtl": "1h", "env": {"FORCE_PROMPT_CACHING_5M": "1"}}, 300, 300),
        ({"promptCacheTtl": "for ever"}, 300, 300),
    ],
)
def test_settings_set_the_lifetime_of_each_kind_of_agent(settings, main, subagent):
    assert lifetime(COMMAND, settings).rates.ttl == main
    assert lifetime(AGENT, settings).rates.ttl == subagent


def test_config_wins_and_a_subagent_can_set_its_own():
    assert lifetime(COMMAND, {"promptCacheTtl": "1h"}, {"cache-ttl": 900}).rates.ttl == 900
    own = f"---\nexperimental:\n  cacheTtl: 1h\n---\n{SLEEP}"
    assert lifetime(AGENT, text=own).rates.ttl == 3600


def test_the_long_lifetime_covers_the_main_agent_only():
    files = {COMMAND: SLEEP, AGENT: SLEEP, ".claude/settings.json": '{"promptCacheTtl": "1h"}'}
    assert [f.primary.span.path for f in findings_in(files, "wait-exceeds-ttl")] == [AGENT]


@pytest.mark.parametrize("ttl", [60, 300, 1800, 3600])
@pytest.mark.parametrize("host", [None, *hosts()])
def test_the_protocol_passes_every_rule(host, ttl):
    config = {"cache-ttl": ttl, "min-confidence": "low", **({"host": host} if host else {})}
    protocol = wait_protocol(lifetime("AGENTS.md", config=config))
    text = f"Training takes 40 minutes. Do not poll it.\n\n{protocol}\n"
    assert findings_in({"AGENTS.md": text}, (), config) == []


def test_the_advice_fits_the_host():
    assert "`timeout: 270000`" in wait_protocol(lifetime(COMMAND))
    assert "run_in_background" in wait_protocol(lifetime(COMMAND, {"promptCacheTtl": "1h"}))
    assert "after 240 s" in wait_protocol(lifetime("GEMINI.md", config={"cache-ttl": 3600}))


def test_the_protocol_runs_and_gives_the_exit_status(tmp_path):
    protocol = wait_protocol(lifetime(COMMAND, config={"cache-ttl": 2}))
    launch, tick = (step.split("`")[1] for step in protocol.split("\n")[:2])
    script = f"{launch.replace('JOB', '(exit 3)')}\nwait\n{tick}"
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "3\n"
