"""Settings that are only loaded, checked or listed, and those that only a type declares."""

import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "config/models.py": """
        import openai
        class Spending(BaseModel):
            max_tokens_per_task: int = 9000  # fires
            hard_stop_at_percent: float = 0.9  # fires
    """,
    "loaded/config.py": """
        import openai
        @dataclass
        class ModelConfig:
            max_output_tokens: int = 4000  # fires
            max_plan_depth: int = 2  # fires
        def load(cfg, raw):
            cfg.model.max_output_tokens = int(raw.get("max_output_tokens", 4000))
            return ModelConfig(max_plan_depth=whole_number(raw, "max_plan_depth"))
    """,
    "checked/config.py": """
        import openai
        @dataclass
        class SearchConfig:
            max_hops: int = 2  # fires
            max_servers: int = 4
            def __post_init__(self):
                if self.max_hops not in {1, 2}:
                    raise ValueError(f"{self.max_hops} hops")
                if len(self.servers) > self.max_servers:
                    raise ValueError("too many servers")
    """,
    "listed/config.ts": """
        import OpenAI from "openai";
        const DEFAULT_CONFIG = {
          model: "m",
          maxRounds: 30, // fires
        };
        export function formatConfig(config) {
          if (typeof config.maxRounds !== "number") return "";
          return `  model: ${config.model}` + `  maxRounds: ${config.maxRounds}`;
        }
    """,
    "budget.ts": """
        import OpenAI from "openai";
        export interface SessionBudget {
          maxToolCalls: number;
          maxSessionTokens: number; // fires
        }
        export const guard = new Guard({ maxToolCalls: 9, maxSessionTokens: 8000 });
        class Guard {
          constructor(private budget: SessionBudget) {}
          allows(calls) { return calls < this.budget.maxToolCalls; }
        }
    """,
    "mirror.ts": """
        import OpenAI from "openai";
        import { Client } from "ssh2";
        interface ConnectConfig {
          host: string;
          readyTimeout?: number;
        }
        export const open = (to) => new Client().connect({ host: to.host, readyTimeout: 9000 });
    """,
    "flag.py": """
        import openai
        def main():
            parser.add_argument("--timeout", type=int, default=300)  # fires
            run(parser.parse_args().task)
        def wait(process, timeout):
            process.wait(timeout=timeout)
    """,
    "section.py": """
        import openai
        from langgraph.types import RetryPolicy
        class RetrySettings(BaseModel):
            initial_interval: float = 0.5
        class Settings(BaseModel):
            retry: RetrySettings = RetrySettings()
        def policy(parts):
            return RetryPolicy(**parts.settings.retry.model_dump())
    """,
    "flat/config.py": """
        import openai
        DEFAULTS = {
            "llm.model": "m",
            "agent.max_steps": 20,  # fires
            "sandbox.timeout": 30,
        }
        QUICK = {"agent.max_steps": 5}
        def validate_config(config):
            require_positive(config, "agent.max_steps")
        def start(config):
            return run(config.get("llm.model"), config.get("sandbox.timeout"), max_steps=3)
    """,
    "clamped.ts": """
        import OpenAI from "openai";
        export async function fetchPage(url, seconds) {
          const timeoutMs = Math.min((seconds ?? USUAL_WAIT) * 1000, LONGEST_WAIT); // fires
          return fetch(url);
        }
    """,
    "library/config.py": """
        import litellm
        class Settings(BaseSettings):
            max_budget: float = 10.0
        def apply(chosen):
            litellm.max_budget = float(chosen.max_budget)
    """,
    "spending/config.py": """
        import openai
        @dataclass
        class SpendingPolicy:
            max_cost_usd: float = 5.0
            def validate(self):
                if self.spent > self.max_cost_usd:
                    raise OverBudget()
        SpendingPolicy().validate()
    """,
    "spread_flags.py": """
        import openai
        def main():
            parser.add_argument("--timeout", type=int, default=300)
            wait(**parser.parse_args().__dict__)
        def wait(process, timeout):
            process.wait(timeout=timeout)
    """,
    "built/config.py": """
        import openai
        DEFAULTS = {
            "llm.model": "m",
            "agent.max_steps": 20,
        }
        def start(config, name):
            return run(config.get("llm.model"), config[f'agent.{name}'])
    """,
    "response.ts": """
        import OpenAI from "openai";
        interface RateLimit {
          maxRequests: number;
          maxBurstSize: number;
        }
        export const isNear = (answer: RateLimit, sent) => sent > answer.maxRequests;
    """,
    "codec.py": """
        import openai
        _SAMPLE_MAX = 0x7FFF
        @dataclass
        class MonitorSnapshot:
            max_attempts: int = 0
    """,
}


@pytest.mark.parametrize("path", CASES)
def test_shapes(path):
    assert_marked({path: CASES[path]}, "dead-config")
