"""A small coding agent with faults put in for ctxlint to find."""

import anthropic
from config import Settings
from tools import TOOLS, run_shell
from wording import system_prompt


def solve(task: str, settings: Settings) -> list[dict]:
    client = anthropic.Anthropic()
    messages = [{"role": "user", "content": task}]
    for _ in range(settings.max_steps):
        reply = client.messages.create(
            model="claude-sonnet-4-5",
            max_tokens=4096,
            cache_control={"type": "ephemeral"},
            system=system_prompt(),
            tools=TOOLS,
            messages=messages,
        )
        messages.append({"role": "assistant", "content": reply.content})
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": run_shell(**call.input)}
            for call in reply.content
            if call.type == "tool_use"
        ]
        if not results:
            break
        messages.append({"role": "user", "content": results})
    return messages
