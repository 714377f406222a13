import pytest

from ctxlint.api.testing import assert_marked

RULE = "missing-cache-breakpoint"
LOOP = """
    def answer(history, call, text):
        history.append({"role": "user", "content": [{"tool_use_id": call.id, "content": text}]})
"""
CASES = {
    "encoded.py": """
        import json
        from urllib.request import Request

        def ask(log):
            body = {"model": MODEL, "max_tokens": 9, "messages": log, "tools": TOOLS}
            url = "https://api.anthropic.com/v1/messages"
            return Request(url, data=json.dumps(body).encode())  # fires
    """,
    "opaque.py": """
        URL = "https://api.anthropic.com/v1/messages"

        def ask(client, messages, tools):
            return checked_post(client, URL, payload=Turn.of(messages, tools).dump())  # fires
    """,
    "other_endpoint.py": """
        BASE = "https://api.anthropic.com"

        def measure(client, messages):
            return client.post(BASE + "/v1/messages/count_tokens", Turn.of(messages))
    """,
    "bedrock.py": """
        import boto3

        FAMILIES = ["anthropic"]

        def ask(sdk, own, messages):
            config = {"tools": TOOLS}
            return sdk.converse(modelId=own.id, messages=messages, toolConfig=config)  # fires
    """,
    "option.py": """
        import litellm

        parser.add_argument("--model", default="claude-sonnet-4-6")

        def ask(options, messages):
            return litellm.completion(model=options.model, messages=messages, tools=TOOLS)  # fires
    """,
    "option_with_help.py": """
        import litellm

        parser.add_argument("--model", default="small", help="such as claude-sonnet-4-6")

        def ask(options, messages):
            return litellm.completion(model=options.model, messages=messages, tools=TOOLS)
    """,
    "decorated.py": """
        from pydantic_ai import Agent

        helper = Agent("anthropic:claude-sonnet-4-6")  # fires

        @helper.tool_plain
        def roll():
            return 4
    """,
    "comment.py": """
        import anthropic

        def ask(client: anthropic.Anthropic, messages):
            # Later: cache_control, with the type ephemeral.
            return client.messages.create(model=MODEL, messages=messages, tools=TOOLS)  # fires
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name], "loop.py": LOOP}, RULE)


def test_a_marker_on_each_of_some_optional_tools():
    source = """
        def convert(tools):
            converted = []
            for tool in tools or []:
                converted.append({**tool, "cache_control": {"type": "ephemeral"}})  # fires
            return converted
    """
    assert_marked({"convert.py": source}, "invalid-breakpoints")
