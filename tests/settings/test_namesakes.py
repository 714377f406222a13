"""Settings whose name is in use elsewhere, that are copied in vain, or that only types offer."""

import pytest

from ctxlint.api.testing import assert_marked

SECTIONS = """
    import openai
    class SearchConfig(BaseModel):
        engine: str = "web"
        timeout: int = 9  {mark}
    class ShellConfig(BaseModel):
        program: str = "sh"
        timeout: int = 60
    class Config(BaseModel):
        search: SearchConfig
        shell: ShellConfig
"""
SHELL = """
    def run(config):
        return call(config.shell.program, timeout=config.shell.timeout)
"""


@pytest.mark.parametrize(
    ("reader", "mark"),
    [
        ("def go(config):\n    return call(timeout=config.shell.timeout)", "# fires"),
        ("def go(options):\n    return call(options.program, timeout=options.timeout)", "# fires"),
        (
            "from config import ShellConfig\n"
            "def go(given: ShellConfig):\n    return call(timeout=given.timeout)",
            "# fires",
        ),
        ("def go(config):\n    return get(timeout=config.search.timeout)", ""),
        ("def go(options):\n    return get(options.engine, timeout=options.timeout)", ""),
        ("def go(options):\n    return get(timeout=options.timeout)", ""),
        (
            "def go(tools, searches):\n    for each in tools:\n        run(each.program)\n"
            "    for each in searches:\n        get(timeout=each.timeout)",
            "",
        ),
        ("def go(options):\n    return get(options.model_dump(), timeout=options.timeout)", ""),
    ],
)
def test_a_read_belongs_to_one_of_two_fields(reader, mark):
    files = {"config.py": SECTIONS.format(mark=mark), "shell.py": SHELL, "other.py": reader}
    assert_marked(files, "dead-config")


PACE = """
    import openai
    class PaceConfig:
        max_rounds: int = 9  {mark}
        @property
        def rounds(self):
            return range(self.max_rounds)
"""
TYPES = """
    export interface RunOptions<Context> {{
        agentName: string;
        workFolder?: string;
        maxThinkingMs?: number; {mark}
    }}
"""
BUILT = """
    import OpenAI from "openai";
    export function run(options) {{
      return start(options.agentName, options.workFolder{more});
    }}
"""
CASES = {
    "stored beside a setting that works": {
        "agent.py": """
            import openai
            class PlanAgent:
                def __init__(self, max_rounds: int):
                    self.max_rounds = max_rounds  # fires
        """,
        "main.py": """
            def run(config):
                for _ in range(config.max_rounds):
                    step()
        """,
    },
    "stored and read from outside": {
        "agent.py": """
            import openai
            class PlanAgent:
                def __init__(self, max_rounds: int):
                    self.max_rounds = max_rounds
        """,
        "main.py": """
            def run(planner):
                for _ in range(planner.max_rounds):
                    step()
        """,
    },
    "stored in a script": {
        "agent.ts": """
            import OpenAI from "openai";
            export class PlanAgent {
              constructor(maxRounds = 9) {
                this.maxRounds = maxRounds; // fires
              }
            }
        """,
        "main.ts": "export const goesOn = (round, config) => round < config.maxRounds;",
    },
    "copied to a key that nothing takes": {
        "config.py": """
            import openai
            class RunConfig:
                max_calls: int = 9
                max_read_bytes: int = 900  # fires
        """,
        "run.py": """
            def start(config):
                allowance = {"max_calls": config.max_calls, "max_read_bytes": config.max_read_bytes}
                return work(allowance)
            def work(allowance):
                return range(allowance["max_calls"])
        """,
    },
    "copied into a request": {
        "config.py": """
            import openai
            class RunConfig:
                max_calls: int = 9
                max_read_bytes: int = 900
        """,
        "run.py": """
            def start(config):
                allowance = {"max_calls": config.max_calls, "max_read_bytes": config.max_read_bytes}
                post(json=allowance)
                return range(allowance["max_calls"])
        """,
    },
    "read by a property that nothing reads": {"config.py": PACE.format(mark="# fires")},
    "read by a property in use": {
        "config.py": PACE.format(mark=""),
        "run.py": "def run(pace):\n    return list(pace.rounds)",
    },
    "read by a property that a guide offers": {
        "config.py": PACE.format(mark=""),
        "README.md": "Loop over `pace.rounds`.",
    },
    "names": """
        import openai
        class MessageQueueConfig:
            max_message_length: int = 900  # fires
            code_timeout: int = 9  # fires
            repeat_threshold: int = 3  # fires
            match_threshold: float = 0.8
            timeout_code: int = 124
        queue = MessageQueueConfig()
        class QueueResult:
            max_depth: int = 9
    """,
    "a limit on a task": """
        import openai
        @dataclass
        class Errand:
            max_hops: int | None = None  # fires
            retry_count: int = 0
        @dataclass
        class ModelFacts:
            max_images: int = 9
    """,
    "counted down": """
        import openai
        class RunConfig:
            repair_retries: int = 2
        def run(config):
            left = config.repair_retries
            while failed():
                if left > 0:
                    left -= 1
                    continue
                break
    """,
    "listed by name": {
        "config.py": """
            import openai
            class RunConfig:
                max_history: int = 9  # fires
            _INT_FIELDS = frozenset({"max_history"})
            VARIABLES = {"RUN_MAX_HISTORY": ("max_history", int)}
            def show(config, key):
                return getattr(config, key)
        """
    },
    "renamed in a request's options": {
        "run.ts": """
            import OpenAI from "openai";
            export interface RunOptions {
              agentName: string;
              contextWindowSize?: number;
            }
            export function fill(request, given: RunOptions) {
              request.user = given.agentName;
              request.options.span = given.contextWindowSize;
            }
        """
    },
    "a stand-in for tests": {
        "kit/testing.py": """
            import openai
            def run(command, max_bytes=900):
                return answer(command)
        """
    },
    "offered only by built types": {
        "dist/index.d.ts": TYPES.format(mark="// fires"),
        "dist/index.d.mts": TYPES.format(mark=""),
        "dist/index.js": BUILT.format(more=""),
    },
    "left out of a pattern": {
        "dist/index.d.ts": TYPES.format(mark="// fires"),
        "dist/index.js": """
            import OpenAI from "openai";
            export const run = ({ agentName, workFolder }) => start(agentName, workFolder);
        """,
    },
    "offered by built types and applied": {
        "dist/index.d.ts": TYPES.format(mark=""),
        "dist/index.js": BUILT.format(more=", options.maxThinkingMs"),
    },
    "types of another package's options": {
        "dist/index.d.ts": TYPES.format(mark=""),
        "dist/index.js": 'import OpenAI from "openai";\nexport const run = (all) => start(all);',
    },
}


@pytest.mark.parametrize("case", CASES)
def test_a_setting_is_dead_only_if_its_own_value_goes_nowhere(case):
    files = CASES[case]
    assert_marked({"agent.py": files} if isinstance(files, str) else files, "dead-config")
