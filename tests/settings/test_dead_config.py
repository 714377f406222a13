from textwrap import dedent

import pytest

from ctxlint.api.testing import assert_marked, findings_in

AGENT = {"client.py": "import anthropic\n"}


def check(files):
    return assert_marked(AGENT | files, "dead-config")


def python(*pieces):
    return {"app.py": "\n".join(map(dedent, pieces))}


def config(mark=""):
    return f"""
    from dataclasses import asdict, dataclass

    @dataclass
    class Config:
        max_steps: int = 20{mark}
    """


@pytest.mark.parametrize(
    "code",
    [
        "",
        "def run(config):\n    logger.info('limit %s', config.max_steps)",
        "def run(config):\n    if config.max_steps < 1:\n        raise ValueError('steps')",
        "def loop(max_steps):\n    return 1\ndef run(config):\n    loop(config.max_steps)",
        "def save(config):\n    return {'max_steps': config.max_steps}",
        "def write(config: Config, out):\n    json.dump(asdict(config), out)",
        "def run(max_steps=3):\n    return range(max_steps)",
        "# config.max_steps is the limit",
    ],
)
def test_a_mention_is_not_a_use(code):
    check(python(config("  # fires"), code))


@pytest.mark.parametrize(
    "code",
    [
        "def run(config, step):\n    return step >= config.max_steps",
        "def run(config):\n    return library.run(config.max_steps)",
        "def loop(n):\n    return range(n)\ndef run(config):\n    loop(config.max_steps)",
        "def run(config):\n    limit = int(config.max_steps)\n    return [0] * limit",
        "def run(config):\n    return library.run({'steps': config.max_steps})",
        "def run(config):\n    return use(getattr(config, 'max_steps'))",
        "def run(config, kind):\n    return use(getattr(config, f'max_{kind}'))",
        "def run(config: Config):\n    return library.Agent(**asdict(config))",
        "PROMPT = 'Take at most {config.max_steps} steps.'",
        "def run(config):\n    if config.max_steps > 0:\n        start_counting()",
    ],
)
def test_uses(code):
    check(python(config(), code))


def test_a_value_that_is_passed_on_and_stored_is_reported_once():
    (finding,) = check(
        python(
            config(),
            """
            class Loop:
                def __init__(self, max_steps=10):
                    self.max_steps = max_steps  # fires

            def build(config):
                return Loop(max_steps=config.max_steps)
            """,
        )
    )
    assert finding.evidence.limit == 10


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("class RunConfig:\n    max_steps: int = 9", "RunConfig.max_steps"),
        (
            "class Agent:\n  def __init__(self, max_steps=9):\n    self.max_steps = max_steps",
            "Agent.max_steps",
        ),
        ("def run(task, max_steps=9): print(task)", "max_steps"),
    ],
)
def test_a_field_is_named_with_its_class(text, name):
    (finding,) = check(python(f"{text}  # fires"))
    assert finding.message.startswith(f"`{name}` is")


def test_the_route_of_a_dropped_value_is_shown():
    code = "def loop(steps):\n    return 1\ndef run(config):\n    loop(config.max_steps)"
    (finding,) = check(python(config("  # fires"), code))
    assert finding.message == "`Config.max_steps` is read but never applied"
    assert [label.message for label in finding.related] == ["passed to `loop` here"]


def test_what_is_not_a_setting():
    check(
        python(
            """
            import enum, litellm
            litellm.CHUNK_LIMIT = 99

            class Status(enum.Enum):
                HARD_TIMEOUT = "hard_timeout"

            class SearchArgs(BaseModel):
                max_hits: int = 5

            class ServerConfig(framework.Config):
                max_sockets: int = 5

            class Pool:
                def __init__(self, max_jobs=4):
                    self.max_jobs = max_jobs
                    self.gate = make_gate(max_jobs)
            """
        )
    )


def test_environment_constants_and_command_line_options():
    check(
        python(
            """
            import os
            TOOL_TIMEOUT = float(os.environ.get("TOOL_TIMEOUT", "30"))  # fires
            IDLE_TIMEOUT = float(os.environ.get("IDLE_TIMEOUT", "30"))

            def main(parser):
                parser.add_argument("--max-cost", type=float)  # fires
                parser.add_argument("--max-turns", type=int)
                run(parser.parse_args().max_turns, IDLE_TIMEOUT)
            """
        )
    )


def test_an_object_is_not_kept_alive_by_a_constant_of_the_same_name():
    check(
        {
            "config.js": """
            export const LIMITS = {
              IDLE_TIMEOUT: parseInt(process.env.IDLE ?? "9"), // fires
              maxLines: 100,
              maxBytes: 100,
            };
            export const POOL_OPTIONS = { maxSockets: 4, maxLines: 1 };
            """,
            "main.js": """
            import { LIMITS, POOL_OPTIONS } from "./config.js";
            const IDLE_TIMEOUT = 60;
            const { maxBytes = 1 } = LIMITS;
            export const cut = (text) => run(text, LIMITS.maxLines, maxBytes, IDLE_TIMEOUT);
            new Pool(POOL_OPTIONS);
            """,
        }
    )


def test_typescript_options_and_loaders():
    check(
        {
            "runner.ts": """
            export function loadConfig() {
              return {
                maxTurns: Number(process.env.TURNS ?? 9), // fires
                maxBytes: Number(process.env.BYTES ?? 9),
              };
            }
            export class Runner {
              constructor(options: Options) {
                this.config = {
                  maxCost: options.maxCost ?? 5, // fires
                  maxBytes: options.maxBytes ?? 5,
                };
              }
              cut(text: string) { return text.slice(-this.config.maxBytes); }
            }
            """
        }
    )


def test_an_ordinary_program_has_no_agent_settings():
    assert findings_in(python(config()) | {"CLAUDE.md": "Run the tests."}, "dead-config") == []


SETTINGS = """
loop:
  poll_interval_ms: 500  # fires
  max_rounds: 3
  session_limit: 600
  worker_timeout: 60
  max_cost: 4
model_kwargs:
  max_depth: 2
"""


def test_keys_are_used_from_code_shell_and_prose():
    check(
        {
            "config/agent.yaml": SETTINGS,
            "run.py": "def run(config):\n    return start(config['loop']['max_rounds'])",
            "run.ts": "export const over = (config, spent) => spent > config.loop.maxCost;",
            "run.sh": "# poll_interval_ms\ntimeout \"$(yq '.loop.session_limit' agent.yaml)\" go",
            "skills/go/SKILL.md": """
                Give each worker `worker_timeout` seconds.

                | key | meaning |
                |---|---|
                | `loop.poll_interval_ms` | how often |

                ```yaml
                poll_interval_ms: 100
                ```
                """,
            "README.md": "Raise `poll_interval_ms` to save money.",
        }
    )


@pytest.mark.parametrize(
    "path", [".github/workflows/config.yaml", ".codex/config.yaml", "docker-compose.yaml"]
)
def test_files_of_outside_programs(path):
    code = "def run(config):\n    return start(config['max_rounds'])"
    check({path: "max_rounds: 3\nidle_timeout: 5\n", "run.py": code})


def test_a_host_key_that_has_no_effect():
    settings = '{"env": {"MAX_THINKING_TOKENS": "9"},\n"taskOutputMaxChars": 9} // fires'
    check({".claude/settings.json": settings})


def test_env_examples_and_shell_variables():
    check(
        {
            ".env.example": "APP_MAX_STEPS=5\nAPP_MAX_COST=2 # fires\nMCP_TIMEOUT=9\nJOB_LIMIT=1",
            "app.py": """
                class Settings(BaseSettings, env_prefix="APP_"):
                    max_steps: int = 5

                def run(settings):
                    return range(settings.max_steps)
                """,
            "go.sh": 'IDLE_LIMIT="${IDLE_LIMIT:-5}" # fires\nxargs -P "$JOB_LIMIT" go',
        }
    )


GATED = """
import time

class Config:
    {flag}: bool = {default}
    monitor_interval: int = 240{mark}

def pause(config):
    time.sleep({helper})

def supervise(job, config):
    job.launch()
    {body}
"""


def gated(body, mark="", flag="auto_tune", default=False, helper="1"):
    body = body.replace("\n", "\n    ").replace("FLAG", f"config.{flag}")
    body = body.replace("PAUSE", "time.sleep(config.monitor_interval)")
    return python(GATED.format(flag=flag, default=default, mark=mark, body=body, helper=helper))


@pytest.mark.parametrize(
    ("flag", "body"),
    [
        ("auto_tune", "if FLAG:\n    while job.alive():\n        PAUSE"),
        ("auto_tune", "if not FLAG:\n    return\nPAUSE"),
        ("monitor", "if FLAG:\n    PAUSE\njob.wait()"),
        ("monitoring", "while job.alive():\n    if FLAG:\n        PAUSE"),
        ("monitoring", "if FLAG:\n    PAUSE\nelse:\n    while job.alive():\n        job.check()"),
    ],
)
def test_an_interval_behind_a_flag_that_is_off(flag, body):
    (finding,) = check(gated(body, "  # fires", flag))
    assert f"`{flag}`" in finding.message
    assert finding.evidence.seconds == 240
    check(gated(body, flag=flag, default=True))


def test_the_flag_may_stand_in_a_caller():
    check(gated("if FLAG:\n    pause(config)", "  # fires", helper="config.monitor_interval"))


def test_an_optional_feature_and_a_use_on_the_default_path():
    check(gated("if FLAG:\n    PAUSE", flag="enable_monitoring"))
    check(gated("if FLAG:\n    PAUSE\nPAUSE"))


SKILL = """
# Train

| Option | Default | Meaning |
|---|---|---|
| `auto_iterate` | `false` | Tune and train again |
| `max_rounds` | `3` | Rounds of tuning |
| `monitor_interval` | `240` | Seconds between checks |{mark}

## Launch

Start training in the background. {default_path}

{gate}

Check the run every `monitor_interval` seconds, for at most `max_rounds` rounds.
"""


@pytest.mark.parametrize(
    "gate",
    [
        "## Tuning (when `auto_iterate` is true)",
        "## Auto-iterate",
        "## Tuning\n\nOnly if `auto_iterate` is set. Read the metrics first.",
        "## Tuning\n\nSkip this section unless `auto_iterate` is true.",
        "## Tuning\n\nIf `auto_iterate` is false, skip this section.",
        "## Tuning with --auto-iterate\n\n### Watching",
    ],
)
def test_a_prompt_uses_its_interval_only_under_an_option_that_is_off(gate):
    skill = SKILL.format(gate=gate, mark=" <!-- fires -->", default_path="Wait for it.")
    (finding,) = check({"skills/train/SKILL.md": skill})
    assert "`auto_iterate`" in finding.message
    skill = SKILL.format(
        gate=gate, mark="", default_path="Sleep `monitor_interval` between checks."
    )
    check({"skills/train/SKILL.md": skill})


@pytest.mark.parametrize("gate", ["## Watching", "## When `auto_iterate` is false"])
def test_a_section_that_runs_by_default(gate):
    check({"skills/train/SKILL.md": SKILL.format(gate=gate, mark="", default_path="")})


def test_an_option_that_the_steps_never_name():
    text = """
        ## Options

        - `branch` (default: main): where to push
        - `max_fixes` (default: 3): attempts <!-- fires -->

        ## Steps

        Fix the tests and push to `branch`.
        """
    check({".claude/commands/ship.md": text})


WATCH = """
while job.alive():
    if {flag}:
        time.sleep({interval})
"""


@pytest.mark.parametrize(
    ("declarations", "flag", "interval"),
    [
        ("AUTO = False\nPOLL_INTERVAL = 9  # fires\ndef run(job):", "AUTO", "POLL_INTERVAL"),
        ("def run(job, auto=False, poll_interval=9):  # fires", "auto", "poll_interval"),
        (
            "def run(job, parser, args):\n"
            "    parser.add_argument('--auto', action='store_true')\n"
            "    parser.add_argument('--poll-interval', type=int)  # fires",
            "args.auto",
            "args.poll_interval",
        ),
    ],
)
def test_every_form_of_flag(declarations, flag, interval):
    body = WATCH.format(flag=flag, interval=interval).replace("\n", "\n    ")
    check({"app.py": declarations + body})


def test_a_flag_and_an_interval_in_one_section_of_a_file():
    code = WATCH.format(flag="config['monitor']['on']", interval="config['monitor']['interval']")
    check({"config.yaml": "monitor:\n  on: false\n  interval: 9  # fires\n", "app.py": code})


def test_a_value_that_is_chosen_under_the_flag():
    body = (
        "gap = 5\nif FLAG:\n    gap = config.monitor_interval\nwhile job.alive():\n    sleep(gap)"
    )
    check(gated(body, "  # fires"))


def test_a_timeout_that_the_default_call_leaves_out():
    check(
        python(
            """
            class Config:
                sandbox: bool = False
                command_timeout: int = 60  # fires

            def run(command, config):
                if config.sandbox:
                    return subprocess.run(command, timeout=config.command_timeout)
                return subprocess.run(command)
            """
        )
    )


def test_a_parameter_that_is_never_used():
    check(python("def run(task, max_steps=9):  # fires\n    while True:\n        step(task)"))


def test_a_small_file_is_judged_by_whether_its_keys_are_looked_up():
    load = "config = yaml.safe_load(open('config.yaml'))\n"
    check({"config.yaml": "model: a\nmax_steps: 9 # fires", "a.py": load + "go(config['model'])"})
    check({"config.yaml": "model: a\nmax_steps: 9", "a.py": load + "library.Agent(**config)"})


def test_an_object_that_a_method_exports_for_a_library():
    check(
        python(
            """
            class ModelConfig(BaseModel):
                max_hits: int = 8

                def as_options(self):
                    return self.model_dump()

            def ask(client, model):
                return client.search(**model.as_options())
            """
        )
    )
