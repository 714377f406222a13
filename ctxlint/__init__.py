"""A linter for LLM agents' prompts and harness code. The public names are in `ctxlint.api`."""

__version__ = "0.1.0"
