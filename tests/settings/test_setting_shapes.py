import pytest

from ctxlint.api.testing import assert_marked, findings_in

CASES = {
    "iface.ts": """
        import OpenAI from "openai";
        export function loadConfig() {
          return {
            model: process.env.MODEL ?? "m",
            maxTurns: Number(process.env.MAX_TURNS ?? 30), // fires
          };
        }
        export function show(config) { console.log(`turns: ${config.maxTurns}`); }
        export const modelOf = (config) => config.model;
    """,
    "target.py": """
        import openai
        CONTEXT_PRUNE_TARGET = 50_000  # fires
        OUTPUT_TARGET = 2
    """,
    "table.py": r"""
        import openai
        class Settings(BaseSettings):
            command_timeout: int = 60  # fires
        def show(settings, table):
            table.add_row("Timeout", str(settings.command_timeout))
            lines = [f"timeout: {settings.command_timeout}s"]
            console.print("\n".join(lines))
    """,
    "roundtrip.py": """
        import openai
        @dataclass
        class Config:
            max_history: int = 60  # fires
            @classmethod
            def load(cls, data):
                config = cls()
                if "max_history" in data:
                    config.max_history = int(data["max_history"])
                return config
            @classmethod
            def from_dict(cls, data):
                return cls(max_history=data.get("max_history", 60))
            def to_dict(self):
                return {"max_history": self.max_history}
    """,
    "keys.py": """
        import openai
        @dataclass
        class Config:
            max_history: int = 60  # fires
        VALID_KEYS = ["model", "max_history"]
        ENV = {"AGENT_MAX_HISTORY": "max_history"}
        def set_value(config, key, value):
            if key in ("max_history", "port"):
                value = int(value)
            if key in VALID_KEYS:
                setattr(config, key, value)
    """,
    "window.py": """
        import openai
        @dataclass
        class Config:
            context_window: int = 60000  # fires
    """,
    "constant.js": """
        import OpenAI from "openai";
        export const OUTPUT_CHAR_LIMIT = 50000; // fires
        export const MAX_STEPS = 20;
        export const MAX_AVATAR_PIXELS = 20;
        export const isOver = (step) => step > MAX_STEPS;
    """,
    "own_dict.py": """
        import openai
        DEFAULT_CONFIG = {
            "theme": "dark",
            "max_tokens": 4096,  # fires
        }
        def colours(config):
            return THEMES[config["theme"]]
    """,
    "stub.py": """
        import openai
        def install(name, timeout=120):
            raise NotImplementedError(f"cannot install {name}")
    """,
    "model_facts.py": """
        import openai
        class ModelConfig:
            context_window: int = 8192
    """,
    "config.ts": """
        import OpenAI from "openai";
        export const DEFAULT_CONFIG: Config = {
          model: "m",
          maxIterations: 25, // fires
        };
        export function load(file) {
          const raw = read(file);
          return { model: raw.model, maxIterations: raw.maxIterations ?? 25 };
        }
    """,
    "from_env.py": """
        import openai
        @dataclass
        class Settings:
            tool_timeout: int  # fires
        def load_settings():
            return Settings(tool_timeout=int(os.environ.get("TOOL_TIMEOUT", "60")))
    """,
    "cli_override.py": """
        import openai
        class Settings(BaseModel):
            max_steps: int = Field(default=30, ge=1)  # fires
        def main(args):
            settings = Settings()
            if args.max_steps:
                settings.max_steps = args.max_steps
    """,
    "tool_argument.ts": """
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        const QUERY_TIMEOUT = parseInt(process.env.QUERY_TIMEOUT || "30000"); // fires
        console.error(`timeout ${QUERY_TIMEOUT}`);
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "dead-config")


@pytest.mark.parametrize(
    ("step", "count"), [("Read `team.json` first.", 0), ("Team: @team.json", 0), ("Plan first.", 1)]
)
def test_a_model_may_heed_any_key_of_a_file_that_it_reads(step, count):
    files = {
        "team.json": '{\n  "lead_name": "Ada",\n  "max_open_tasks": 3\n}',
        ".claude/commands/plan.md": f"# Plan\n\n1. {step}\n2. Report to {{lead_name}}.\n",
    }
    assert len(findings_in(files, "dead-config")) == count


@pytest.mark.parametrize(("caller", "mark"), [("", "# fires"), ("memory.trim(log)", "")])
def test_a_use_counts_only_if_its_method_is_called(caller, mark):
    code = f"""
        import openai
        class Config:
            max_history: int = 60  {mark}
        class Memory:
            def trim(self, messages):
                return messages[-self.config.max_history :]
        {caller}
    """
    assert_marked({"app.py": code}, "dead-config")


def test_options_that_go_whole_to_a_driver_under_an_alias_are_read():
    config = """
        export const appConfig = {
          db: { host: "h", queueLimit: Number(process.env.QUEUE_LIMIT ?? 100) },
        };
    """
    user = """
        import OpenAI from "openai";
        import mysql from "mysql2";
        import { appConfig as config } from "./config.js";
        export const host = config.db.host;
    """
    assert findings_in({"config.js": config, "db.js": user}, "dead-config")
    pooled = user + "    export const pool = mysql.createPool(config.db);"
    assert not findings_in({"config.js": config, "db.js": pooled}, "dead-config")


def test_a_commented_out_env_key_is_not_shown():
    code = 'import openai, os\nos.environ["API_KEY"], os.environ["MODEL_NAME"]\n'
    example = "API_KEY=k\nMODEL_NAME=m\nMAX_TURNS=30\n"
    assert findings_in({"a.py": code, ".env.example": example}, "dead-config")
    commented = example.replace("MAX", "# MAX")
    assert not findings_in({"a.py": code, ".env.example": commented}, "dead-config")
