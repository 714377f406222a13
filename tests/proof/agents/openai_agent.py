"""A route planner on the OpenAI SDK, with the clock in its system prompt."""

import json
from datetime import datetime

import openai

LOOK_UP = {
    "name": "look_up",
    "description": "Return the parcels that wait on one shelf.",
    "parameters": {"type": "object", "properties": {"shelf": {"type": "integer"}}},
}


def briefing(handbook):
    now = datetime.now().isoformat()
    return f"You plan the rounds of a parcel depot. It is now {now} at the depot.\n\n{handbook}"


def run(base_url, handbook, question, look_up):
    client = openai.OpenAI(base_url=f"{base_url}/v1", api_key="unused")
    history = [{"role": "user", "content": question}]
    for _ in range(40):
        completion = client.chat.completions.create(
            model="gpt-5",
            tools=[{"type": "function", "function": LOOK_UP}],
            messages=[{"role": "system", "content": briefing(handbook)}, *history],
        )
        message = completion.choices[0].message
        if not message.tool_calls:
            return message.content
        history.append(message.to_dict())
        for call in message.tool_calls:
            result = look_up(**json.loads(call.function.arguments))
            history.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return None
