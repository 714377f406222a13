"""Mentions that only look like reads of a setting, and reads that are easy to overlook."""

import json

import pytest

from ctxlint.api.testing import assert_marked, findings_in

AGENT = "import openai\n"
CASES = {
    "label": {
        "config.py": """
            import openai
            class NotesConfig:
                max_note_chars: int = 900  # fires
        """,
        "view.py": """
            def listing(table, config):
                table.add_row("max_note_chars", str(config.max_note_chars))
        """,
    },
    "key of another mapping": {
        "config.py": """
            import openai
            class PlanConfig(BaseModel):
                timeout: float = 30  # fires
        """,
        "fetch.py": """
            SCHEMA = {"required": ["timeout"]}
            def fetch(spec):
                return get(spec["url"], spec.get("timeout"), spec["timeout"])
        """,
    },
    "looked up by name": {
        "config.py": """
            import openai
            class PlanConfig(BaseModel):
                timeout: float = 30
        """,
        "fetch.py": """
            def fetch(plan):
                return get(plan.url, getattr(plan, "timeout"))
        """,
    },
    "key of its own dump": {
        "config.py": """
            import openai
            class PlanConfig(BaseModel):
                timeout: float = 30
            def fetch(url):
                fields = PlanConfig().model_dump()
                return get(url, fields["timeout"])
        """,
    },
    "read like a mapping": {
        "config.py": """
            import openai
            class PlanConfig(BaseModel):
                timeout: float = 30
                def get(self, key):
                    return getattr(self, key)
            def fetch(url, plan):
                return get(url, plan.get("timeout"))
        """,
    },
    "class that nothing names": {
        "types.py": """
            import openai
            class SenderOptions:
                max_batch_size: int = 50
                max_queue_size: int = 50  # fires
        """,
        "sender.py": """
            def send(queue, max_batch_size=50):
                return post(queue[:max_batch_size])
        """,
    },
    "answer of a server": {
        "routes.py": """
            import openai
            @app.get("/ingest")
            def get_ingest_config():
                return {"max_idle_seconds": 3600}
            def get_watch_config():
                return {"max_quiet_seconds": 3600}  # fires
        """,
    },
    "file that is read as a mapping": {
        "config.py": """
            import openai
            class PulseConfig(BaseModel):
                interval: int = 30
        """,
        "pulse.py": """
            def start(pulse_config):
                return Timer(pulse_config.get("interval", 30))
        """,
    },
    "unpacked from its own method": {
        "config.py": """
            import openai
            class PoolConfig:
                max_idle_links: int = 3
                def to_dict(self):
                    return dict(self.__dict__)
            def connect(pools):
                return [openai.connect(**each.to_dict()) for each in pools]
        """,
    },
    "mirror of the environment": {
        "config.py": """
            import openai
            class Settings(BaseSettings):
                page_cache_ttl: int = 30
                link_cache_ttl: int = 30  # fires
        """,
        "pages.py": """
            def cache():
                return Cache(int(os.getenv("PAGE_CACHE_TTL", "30")))
        """,
    },
    "loaded into any class": {
        "sandbox.py": """
            import openai
            @dataclass
            class SandboxProfile:
                max_output_chars: int = 900  # fires
            def custom(data):
                return SandboxProfile(max_output_chars=int(data.get("max_output_chars", 900)))
        """,
    },
    "copied to an annotated variable": {
        "config.py": """
            import openai
            class RunConfig:
                max_plan_tokens: int = 900  # fires
            def start(config, steps):
                plan_tokens: int | None = config.max_plan_tokens
                return max(steps, None)
        """,
    },
    "matched in a case": {
        "config.py": """
            import openai
            class RunConfig:
                max_plan_steps: int = 9
            def steps(config):
                match config:
                    case RunConfig(max_plan_steps=most):
                        return range(most)
        """,
    },
    "named in its own error": {
        "config.py": """
            import openai
            class BudgetConfig:
                max_input_chars: int = 9  # fires
                def __post_init__(self):
                    if self.max_input_chars <= 0:
                        raise ValueError("budget.max_input_chars must be above 0")
        """,
    },
    "only saved": {
        "config.py": """
            import openai
            class GatewayConfig:
                max_input_tokens: int = 900  # fires
                def to_dict(self):
                    return {key: value for key, value in self.__dict__.items()}
        """,
    },
    "given to a library's settings": {
        "config.py": """
            import openai
            class RecallSettings:
                max_age_days: int = 9
        """,
        "recall.py": """
            def configure(ours):
                from recall_server import settings as their_settings
                their_settings.max_age_days = ours.max_age_days
        """,
    },
    "imported under another name": {
        "search.py": """
            import openai
            _MAX_LINE_CHARS = 5000
        """,
        "worker.py": """
            from search import _MAX_LINE_CHARS as LONGEST
            def lines(file):
                return read_lines(file, LONGEST)
        """,
    },
    "loaded by its program": {
        "config.py": """
            import openai
            class HostConfig(BaseSettings):
                api_key: str = ""
                base_url: str = ""
                log_level: str = ""
                hook_timeout: int = 30  # fires
                def client(self):
                    return openai.OpenAI(self.api_key, self.base_url, self.log_level)
        """,
        "main.py": "from config import HostConfig\nHostConfig().client()",
    },
}


@pytest.mark.parametrize("case", CASES)
def test_a_setting_is_dead_only_without_a_reader(case):
    assert_marked(CASES[case], "dead-config")


@pytest.mark.parametrize(("rows", "expected"), [(3, 3), (40, 0)])
def test_a_table_of_models_holds_no_settings(rows, expected):
    row = {"input_cost": 1, "output_cost": 2, "max_input_tokens": 9000}
    files = {
        "config/costs.json": json.dumps({f"m{n}": row for n in range(rows)}, indent=1),
        "cost.py": AGENT + 'def cost(row):\n    return row["input_cost"] + row["output_cost"]',
    }
    assert len(findings_in(files, "dead-config")) == expected


def test_the_name_of_a_model_is_no_limit():
    sizes = {"lark2.5-max": 9000, "max_steps": 9, "base_size": 9, "top_size": 9}
    files = {
        "config/windows.json": json.dumps(sizes),
        "windows.py": AGENT + 'w = load("windows.json")\nuse(w["base_size"], w["top_size"])',
    }
    found = findings_in(files, "dead-config")
    assert [each.message for each in found] == ["`max_steps` is never read"]


@pytest.mark.parametrize(
    ("body", "is_read"),
    [
        ('return get(getattr(\n        plan,\n        "timeout",\n    ))', True),
        ('return get(attrgetter("timeout")(plan))', True),
        ('return get(pick("timeout"))\ndef pick(name):\n    return getattr(PLAN, name)', True),
        ('names = ("url", "timeout")\n    return get(*[getattr(plan, n) for n in names])', True),
        ('data = yaml.safe_load(plan)\n    return get(data["timeout"])', True),
        ('values = dict(plan.config)\n    return get(values.get("timeout"))', True),
        ('args = json.loads(plan)\n    return get(args["timeout"])', False),
        ('return get(spec["timeout"], getattr(plan, name))', False),
    ],
)
def test_a_field_that_is_read_by_its_quoted_name(body, is_read):
    files = {
        "config.py": AGENT + "class PlanConfig(BaseModel):\n    timeout: float = 30\n",
        "fetch.py": f"def fetch(plan):\n    {body}\n",
    }
    assert bool(findings_in(files, "dead-config")) is not is_read


def test_the_limits_in_a_request_are_for_its_server():
    source = """
        import openai
        class CreateSandbox(BaseModel):
            idle_timeout: int = 60
        class Budget(BaseModel):
            max_steps: int = 10
        class RunRequest(BaseModel):
            budget: Budget = Budget()
        class Sandbox(BaseModel):
            max_output_chars: int = 900  # fires
        def submit(http, body):
            return http.post(URL, content=body.model_dump_json())
        start(CreateSandbox(), Sandbox())
    """
    assert_marked({"client.py": source}, "dead-config")
