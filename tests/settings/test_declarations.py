"""The ways in which code declares a setting, and the reads that belong to something else."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "const_timeout": {
        "agent.py": """
        import subprocess
        DEFAULT_TIMEOUT = 30  # fires
        def run(cmd):
            return subprocess.run(cmd, shell=True, timeout=60)
        """,
    },
    "imported_unused": {
        "pkg/constants.py": """
        MAX_FILE_SIZE = 1024 * 1024  # fires
        MAX_GREP_MATCHES = 200  # fires
        """,
        "pkg/tools.py": """
        from .constants import MAX_FILE_SIZE, MAX_GREP_MATCHES
        def read(p):
            return open(p).read()
        """,
    },
    "cjs_const": {
        "dist/constants.js": """
        "use strict";
        exports.MAX_ROWS = exports.NAME = void 0;
        exports.NAME = "x";
        exports.MAX_ROWS = 1000; // fires
        """,
        "dist/index.js": """
        const constants_1 = require("./constants");
        console.log(constants_1.NAME);
        """,
    },
    "class_const": {
        "agent.py": """
        class ShellTool:
            MAX_OUTPUT = 10000  # fires
            name = "shell"
            def run(self, cmd):
                return subprocess.run(cmd, capture_output=True).stdout
        """,
    },
    "ts_private": {
        "agent.ts": """
        export class Runner {
          private readonly maxOutputSize = 1024 * 1024; // fires
          private static readonly DEFAULT_TIMEOUT_MS = 5000; // fires
          run(cmd: string) { return execSync(cmd); }
        }
        """,
    },
    "self_literal": {
        "agent.py": """
        class Agent:
            def __init__(self, client):
                self.client = client
                self.max_iterations = 10  # fires
                self.messages = []
            def run(self):
                while True:
                    self.client.step(self.messages)
        """,
    },
    "this_param_names": {
        "agent.js": """
        class Agent {
            constructor({ model, maxSteps = 20 }) {
                this.maxSteps = maxSteps; // fires
                this.model = model;
            }
            run() { return go(this.model); }
        }
        """,
    },
    "stored_kwargs": {
        "agent.py": """
        class Agent:
            def __init__(self, model, **kwargs):
                self.model = model
                self.max_steps = kwargs.get("max_steps", 20)  # fires
            def run(self):
                return go(self.model)
        """,
    },
    "dict_defaults": {
        "agent.py": """
        DEFAULT_CONFIG = {
            "model": "gpt",
            "max_tokens": 4096,  # fires
            "timeout": 60,  # fires
            "temperature": 0.2,
        }
        def load():
            return {**DEFAULT_CONFIG, **json.load(open(P))}
        def ask(client, msgs):
            cfg = load()
            return client.chat(cfg["model"], msgs, cfg["temperature"])
        """,
    },
    "dataclass_collide_args": {
        "config.py": """
        @dataclass
        class Config:
            model: str = "m"
            timeout: int = 120  # fires
        """,
        "tools.py": """
        def sh(args):
            return subprocess.run(args["command"], timeout=args.get("timeout", 30))
        """,
        "llm.py": """
        def ask(client, config, msgs):
            return client.messages.create(model=config.model, messages=msgs)
        """,
    },
    "zod_collide": {
        "config.ts": """
        export const ConfigSchema = z.object({
          model: z.string().default("m"),
          exec: z.object({
            timeout: z.number().default(30), // fires
            shell: z.string().default("sh"),
          }),
        });
        """,
        "tool.ts": """
        export const run = (args, config) =>
          exec(args.command, { timeout: args.timeout ?? 5000, shell: config.exec.shell });
        """,
    },
    "zod_multi": {
        "agent.ts": """
        export const SettingsSchema = z.object({
          model: z.string().default("m"),
          maxToolCalls: z // fires
            .number()
            .int()
            .default(30),
        });
        export const m = (s) => s.model;
        """,
    },
    "nested_defaults": {
        "agent.js": """
        const DEFAULT_CONFIG = {
            server: { verbose: false },
            discovery: {
                patterns: ['a'],
                maxDepth: 10, // fires
            },
        };
        export const v = (c) => c.server.verbose;
        """,
    },
    "env_parse": {
        "agent.js": """
        const config = {
            url: process.env.API_URL,
            timeout: parseInt(process.env.API_TIMEOUT || "30000"), // fires
            maxResults: parseInt(process.env.MAX_RESULTS || "50"), // fires
        };
        export async function get(p) { return fetch(config.url + p); }
        """,
    },
    "env_in_getter": {
        "agent.ts": """
        export function getConfig() {
          return {
            url: process.env.API_URL,
            maxRows: 1000, // fires
          };
        }
        export const q = () => fetch(getConfig().url);
        """,
    },
    "env_local": {
        "agent.py": """
        def main():
            model = os.getenv("MODEL")
            max_steps = int(os.getenv("MAX_STEPS", "20"))  # fires
            run(model)
        """,
    },
    "typer_opt": {
        "agent.py": """
        @app.command()
        def main(
            model: str = typer.Option("m"),
            max_steps: int = typer.Option(25, help="Most steps"),  # fires
        ):
            run(model)
        """,
    },
    "tool_param2": {
        "agent.py": """
        @mcp.tool()
        def search(query: str, max_results: int = 10) -> str:  # fires
            return json.dumps(client.search(query))
        """,
    },
    "tool_destruct": {
        "agent.ts": """
        export async function runCommand(args) {
          const { command, timeout = 30000 } = args; // fires
          return execAsync(command);
        }
        """,
    },
    "method_param": {
        "agent.py": """
        class Agent:
            def run(self, task, max_steps: int = 20):  # fires
                while True:
                    self.step(task)
        """,
    },
    "uncalled_fn": {
        "agent.py": """
        MAX_OUTPUT_CHARS = 20000  # fires
        def _truncate(text):
            return text[:MAX_OUTPUT_CHARS]
        def sh(cmd):
            return subprocess.run(cmd).stdout
        TOOLS = [sh]
        """,
    },
    "uncalled_method": {
        "agent.ts": """
        class Guard {
          constructor(config) { this.config = config; }
          checkSize(n) {
            if (n > this.config.maxFileSize) throw new Error("big");
          }
          checkPath(p) { return p.startsWith(this.config.root); }
        }
        const DEFAULT_CONFIG = {
          root: "/",
          maxFileSize: 1000000, // fires
        };
        new Guard(DEFAULT_CONFIG).checkPath(p);
        """,
    },
    "shown_fstring": {
        "agent.py": """
        class Settings(BaseSettings):
            model: str = "m"
            max_iterations: int = 20  # fires
        def cmd_config(settings):
            rows = [("Model", settings.model), ("Max iterations", str(settings.max_iterations))]
            for k, v in rows:
                print(k, v)
        """,
    },
    "shown_panel": {
        "agent.py": r"""
        @dataclass
        class Config:
            model: str = "m"
            max_context_tokens: int = 20000  # fires
        def status(config):
            text = f"Model: {config.model}\nContext: {config.max_context_tokens:,}"
            return Panel(text)
        """,
    },
    "prop": {
        "agent.py": """
        class Config:
            def __init__(self):
                self._data = load()
            @property
            def model(self):
                return self._data.get("model")
            @property
            def max_iterations(self):  # fires
                return self._data.get("max_iterations", 25)
        print(Config().model)
        """,
    },
    "getter_fn": {
        "agent.py": """
        def get_model():
            return os.environ.get("MODEL")
        def get_max_turns():  # fires
            return int(os.environ.get("AGENT_MAX_TURNS", "40"))
        run(get_model())
        """,
    },
    "embedded_yaml": {
        "agent.py": '''
        TEMPLATE = """
        model: gpt
        agent:
          max_turns: 50  # fires
          system_prompt: hi
        """
        def init():
            Path("agent.yaml").write_text(TEMPLATE)
        def run():
            c = yaml.safe_load(open("agent.yaml"))
            return go(c["model"], c["agent"]["system_prompt"])
        ''',
    },
    "config_spread": {
        "agent.ts": """
        export class Client {
          constructor(config) {
            this.config = {
              timeout: 30000, // fires
              maxRetries: 3, // fires
              baseUrl: "x",
              ...config,
            };
          }
          get(p) { return fetch(this.config.baseUrl + p); }
        }
        """,
    },
    "constants_obj": {
        "agent.ts": """
        export const SHELL = {
          DEFAULT_TIMEOUT: 1000,
          MAX_OUTPUT_BYTES: 100000, // fires
        } as const;
        export const f = (c) => exec(c, { timeout: SHELL.DEFAULT_TIMEOUT });
        """,
    },
    "non_limit_names": {
        "config.py": """
        KEEP_RECENT_MESSAGES = 6  # fires
        TOOL_OUTPUT_CAP = 4000  # fires
        COMPACT_AT_TOKENS = 80000  # fires
        HISTORY_SIZE = 20  # fires
        TRUNCATE_LENGTH = 2000  # fires
        MODEL = "m"
        """,
    },
    "same_const_two_files": {
        "a.py": """
        MAX_OUTPUT = 1000  # fires
        def a(x): return x
        """,
        "b.py": """
        MAX_OUTPUT = 2000
        def b(x): return x[:MAX_OUTPUT]
        """,
    },
    "dict_vs_self": {
        "config.py": """
        DEFAULTS = {"model": "m", "max_steps": 30}  # fires
        """,
        "agent.py": """
        class Agent:
            def __init__(self, model, max_steps=50):
                self.max_steps = max_steps
            def run(self):
                for _ in range(self.max_steps):
                    go()
        Agent(DEFAULTS["model"]).run()
        """,
    },
    "ok_pool": {
        "agent.js": """
        const config = { host: process.env.H, connectionLimit: 10, connectTimeout: 10000 };
        const pool = mysql.createPool(config);
        console.log(config.host);
        """,
    },
    "ok_kwargs": {
        "agent.py": """
        DEFAULTS = {"model": "m", "max_tokens": 100, "timeout": 5}
        def ask(c, m):
            print(DEFAULTS["model"])
            return c.chat.completions.create(messages=m, **DEFAULTS)
        """,
    },
    "ok_result": {
        "agent.js": """
        export function info(n) { return { ok: true, maxRows: 100, timeoutMs: 5 }; }
        """,
    },
    "ok_enum": {
        "agent.py": """
        class Reason(IntEnum):
            MAX_TURNS = 1
            TIMEOUT = 2
        """,
    },
    "ok_codes": {
        "agent.ts": """
        export const ERROR_CODES = { TIMEOUT: 408, RATE_LIMIT: 429, OK: 200 };
        export const ok = ERROR_CODES.OK;
        const EXIT_TIMEOUT = 124;
        """,
    },
    "ok_reexport": {
        "pkg/__init__.py": """
        from .limits import MAX_ROWS
        """,
        "pkg/limits.py": """
        MAX_ROWS = 100
        """,
    },
    "ok_dump": {
        "agent.py": """
        class ModelConfig(BaseModel):
            model: str = "m"
            max_tokens: int = 100
            def request_options(self):
                return self.model_dump()
        def ask(client, config, messages):
            print(config.model)
            return client.chat.completions.create(messages=messages, **config.request_options())
        """,
    },
    "ok_default_arg": {
        "agent.py": """
        class Client:
            DEFAULT_TIMEOUT = 30.0
            def get(self, url, wait=DEFAULT_TIMEOUT):
                return httpx.get(url, timeout=wait)
        """,
    },
    "ok_docstring": {
        "agent.py": '''
        """Reads agent.yaml, which may hold:

        model: small
        system_prompt: be brief
        max_turns: 5
        """
        def run(config):
            return go(config["model"], config["system_prompt"])
        ''',
    },
    "twin_class": {
        "config.py": """
        @dataclass
        class Config:
            model: str = "m"
            max_steps: int = 50  # fires
        """,
        "agent.py": """
        @dataclass
        class AgentConfig:
            max_steps: int = 50
        class Agent:
            def __init__(self, config: AgentConfig):
                self.config = config
            def run(self):
                for _ in range(self.config.max_steps):
                    step()
        """,
    },
    "sibling_class": {
        "agent.py": """
        class Local:
            def __init__(self, timeout=180):
                self.timeout = timeout  # fires
        class Remote:
            def __init__(self, timeout=180):
                self.timeout = timeout
            def ask(self, call, call_kwargs):
                call_kwargs.pop("timeout", None)
                return wait_for(call, self.timeout)
        """,
    },
    "ctor_unstored": {
        "agent.py": """
        class Agent:
            def __init__(self, model, max_turns: int = 30):  # fires
                self.model = model
                self.client = make(model)
        """,
    },
    "ctor_named_default": {
        "agent.py": """
        DEFAULT_TURNS = 30
        def run(task, max_turns: int = DEFAULT_TURNS):  # fires
            while True:
                step(task)
        """,
    },
    "optional_param": {
        "agent.py": """
        def run(task, timeout: int | None = None):  # fires
            return subprocess.run(task, shell=True)
        """,
    },
    "js_method_param": {
        "agent.js": """
        class Shell {
            async execute(command, timeout = 30000) { // fires
                return execAsync(command);
            }
        }
        """,
    },
    "env_map": {
        "agent.py": """
        @dataclass
        class Config:
            model: str = "m"
            max_turns: int = 30  # fires
        ENV = {"X_MODEL": ("model", str), "X_MAX_TURNS": ("max_turns", int)}
        def load():
            c = Config()
            for var, (attr, cast) in ENV.items():
                if var in os.environ:
                    setattr(c, attr, cast(os.environ[var]))
            return c
        print(load().model)
        """,
    },
    "to_dict": {
        "agent.py": """
        @dataclass
        class Config:
            model: str = "m"
            timeout: int = 30  # fires
            def to_dict(self):
                return {"model": self.model, "timeout": self.timeout}
            @classmethod
            def from_dict(cls, d):
                return cls(model=d["model"], timeout=d.get("timeout", 30))
        def go(config):
            return llm(config.model)
        """,
    },
    "validate": {
        "agent.ts": """
        const DEFAULT_CONFIG = { root: "/", maxFileSize: 1000 }; // fires
        export function validateConfig(config) {
          const errors = [];
          if (config.maxFileSize <= 0) errors.push("maxFileSize must be positive");
          if (typeof config.maxFileSize !== "number") errors.push("bad");
          return errors;
        }
        validateConfig(DEFAULT_CONFIG); read(DEFAULT_CONFIG.root);
        """,
    },
    "bundle": {
        "index.js": """
        "use strict";
        // node_modules/pool/index.js
        var POOL_LIMITS = { MAX_SOCKETS: 10, MAX_IDLE: 2 };
        open(POOL_LIMITS.MAX_IDLE);
        // src/limits.ts
        var WAIT_TIMEOUT_MS = 5 * 1000;
        var LIMITS = {
          MAX_RESULT_CHARS: 5e4, // fires
          MAX_LINES: 100,
        };
        show(LIMITS.MAX_LINES);
        """,
    },
    "shown_getter": {
        "config.py": """
        def get_output_limit():  # fires
            return int(lookup("output") or 50000)
        """,
        "cli.py": """
        from config import get_output_limit
        def status():
            most = get_output_limit()
            print(f"output is cut at {most}")
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_marked({**CASES[name], "client.py": "import openai"}, "dead-config")
