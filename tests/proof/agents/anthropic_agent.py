"""A stock clerk on the Anthropic SDK, with the clock in its system prompt."""

from datetime import datetime

import anthropic

TOOLS = [
    {
        "name": "look_up",
        "description": "Return the stock record of one shelf.",
        "input_schema": {"type": "object", "properties": {"shelf": {"type": "integer"}}},
    }
]


def system_prompt(handbook):
    now = datetime.now().isoformat()
    return f"You keep the stock of a hardware shop.\nShop clock: {now}\nHandbook:\n{handbook}"


def run(base_url, handbook, question, look_up):
    client = anthropic.Anthropic(base_url=base_url, api_key="unused")
    messages = [{"role": "user", "content": question}]
    for _ in range(40):
        reply = client.messages.create(
            model="claude-sonnet-4-6",
            max_tokens=500,
            tools=TOOLS,
            system=system_prompt(handbook),
            messages=messages,
            cache_control={"type": "ephemeral"},
        )
        if reply.stop_reason != "tool_use":
            return reply.content[0].text
        call = reply.content[0]
        result = {"type": "tool_result", "tool_use_id": call.id, "content": look_up(**call.input)}
        messages.append({"role": "assistant", "content": [call.to_dict()]})
        messages.append({"role": "user", "content": [result]})
    return None
