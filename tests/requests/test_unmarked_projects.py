import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "default_beside_the_call.py": """
        import litellm
        DEFAULT_MODEL = "anthropic/claude-sonnet-4-5"
        def run(options, messages):
            for _ in range(9):
                reply = litellm.completion(model=options.model, messages=messages)  # fires
                messages.append(reply)
    """,
    "bind.ts": """
        import { ChatAnthropic } from "@langchain/anthropic";
        const model = new ChatAnthropic({ model: "claude-sonnet-4-5" }).bindTools(tools); // fires
        export const node = (state) => model.invoke(state.messages);
    """,
    "to_thread.py": """
        import anthropic, asyncio
        class P:
            async def chat(self, messages, tools):
                kwargs = dict(model=self.model, max_tokens=100, messages=messages)
                if tools:
                    kwargs["tools"] = tools
                return await asyncio.to_thread(self.client.messages.create, **kwargs)  # fires
        def answer(call): return {"role": "tool", "tool_call_id": call.id}
    """,
    "httpx_stream.py": """
        class Anthropic:
            def __init__(self):
                self.http = httpx.AsyncClient(base_url="https://api.anthropic.com/v1")
            async def stream(self, messages, tools):
                payload = {"model": self.model, "messages": messages, "tools": tools}
                async with self.http.stream("POST", "/messages", json=payload) as reply:  # fires
                    yield reply
        def answer(call): return {"role": "tool", "tool_call_id": call.id}
    """,
    "base_url.ts": """
        export class AnthropicProvider {
          baseUrl = "https://api.anthropic.com/v1";
          async chat(messages, tools) {
            const res = await fetch(`${this.baseUrl}/messages`, { // fires
              method: "POST", headers: this.headers(),
              body: JSON.stringify({ model: this.model, max_tokens: 9, messages, tools }),
            });
          }
        }
        export const answer = (call) => ({ role: "tool", tool_call_id: call.id });
    """,
    "opaque_params.ts": """
        import Anthropic from "@anthropic-ai/sdk";
        export class P {
          async chat(request) {
            const params = this.mapper.toParams(request);
            return this.client.messages.create(params); // fires
          }
        }
        export const answer = (call) => ({ type: "tool_result", tool_use_id: call.id });
    """,
    "opaque_kwargs.py": """
        import anthropic
        class P:
            def complete(self, request):
                return self.client.messages.create(**request.to_dict())  # fires
        def answer(call): return {"type": "tool_result", "tool_use_id": call.id}
    """,
    "converted.py": """
        import anthropic
        class P:
            def complete(self, conv):
                system, turns = self.mapper.translate(conv)
                return self.api.messages.create(model=M, system=system, messages=turns)  # fires
        def run(p, conv, text):
            conv.append({"role": "assistant", "content": p.complete(conv)})
    """,
    "usage_only.py": """
        import anthropic
        def strip(block):
            return {k: v for k, v in block.items() if k != "cache_control"}
        class A:
            def step(self):
                r = client.messages.create(model=M, tools=T, messages=self.messages)  # fires
                self.messages.append(r)
    """,
    "types_only.ts": """
        import Anthropic from "@anthropic-ai/sdk";
        interface Block { type: string; cache_control?: { type: "ephemeral" } }
        export class A {
          async step() {
            const r = await api.messages.create({ model, tools, messages: this.messages }); // fires
            this.messages.push(r);
          }
        }
    """,
    "no_conversation.py": """
        import anthropic
        class P:
            def complete(self, request):
                return self.client.messages.create(**request.to_dict())
    """,
    "glm_provider.py": """
        import anthropic
        class P:
            def complete(self, request):
                return self.client.messages.create(**request.to_dict())
        def answer(call): return {"type": "tool_result", "tool_use_id": call.id}
    """,
    "summary.py": """
        class Agent:
            def add(self, message):
                self.messages.append(message)
            def compact(self):
                return self.client.messages.create(model=MODEL, messages=[*self.messages, SUM_UP])
    """,
    "returned_with_address.py": """
        def build(kind, base, model, messages, tools, system):
            if kind == "openai":
                body = {"model": model, "messages": messages, "tools": tools}
                return base + "/v1/chat/completions", body
            body = {"model": model, "messages": convert(messages), "max_tokens": 900}  # fires
            body["system"] = system
            body["tools"] = tools
            return base + "/v1/messages", body
        def answer(call): return {"role": "tool", "tool_call_id": call.id}
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "missing-cache-breakpoint")
