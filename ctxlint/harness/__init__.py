"""The harness model: prompts, tools, requests, loops and history, as found in code."""
