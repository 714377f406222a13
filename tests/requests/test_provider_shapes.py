import pytest

from ctxlint.api.testing import assert_marked

CASES = {
    "helper_post.py": """
        URLS = {"anthropic": "https://api.anthropic.com/v1/messages"}
        def post_json(url, document, headers):
            request = urllib.request.Request(
                url, data=json.dumps(document).encode(), headers=headers
            )
            return json.load(urllib.request.urlopen(request))
        def ask_claude(messages, model):
            turns = [m for m in messages if m["role"] != "system"]
            payload = {"model": model, "max_tokens": 900, "messages": turns}
            return post_json(  # fires
                URLS["anthropic"], payload, {"anthropic-version": "2023-06-01"}
            )
        def ask_other(messages, model):
            return post_json(
                "https://example.test/v1/chat/completions",
                {"model": model, "messages": messages},
                {},
            )
        ASKERS = {"claude": ask_claude, "other": ask_other}
        def run(name, messages):
            for _ in range(20):
                reply = call_provider(name, messages)
                messages.append({"role": "assistant", "content": reply})
                messages.append({"role": "user", "content": run_tool(reply)})
    """,
    "helper_post.ts": """
        export class Claude {
          async chat(request: ChatRequest) {
            const body = { model: this.model, messages: convert(request.messages), tools };
            return postJson(`${this.base}/v1/messages`, HEADERS, body); // fires
          }
        }
        export async function run(provider, messages) {
          for (let i = 0; i < 20; i++) {
            const reply = await provider.chat({ messages, tools });
            for (const call of reply.toolCalls) messages.push(await runTool(call));
          }
        }
    """,
    "text_tools.py": """
        import anthropic
        class Claude:
            def __init__(self):
                self.client = anthropic.Anthropic()
            def generate(self, messages, system=""):
                return self.client.messages.create(  # fires
                    model=self.model, system=system, messages=messages
                )
        class Agent:
            def __init__(self, name):
                self.llm = make(name)
                self.messages = []
            def run(self, task):
                for _ in range(20):
                    reply = self.llm.generate(self.messages)
                    self.messages.append({"role": "assistant", "content": reply})
                    self.messages.append({"role": "user", "content": execute_tool(reply)})
    """,
    "passed_through.py": """
        import anthropic
        class Claude:
            def chat(self, messages, tools=None):
                kwargs = {"model": self.model, "messages": messages}
                if tools:
                    kwargs["tools"] = tools
                return self.client.messages.create(**kwargs)  # fires
        def run(state, backends):
            for _ in range(20):
                reply = backends[state.name].chat(state.history.as_list(), tools=TOOLS)
                for call in reply.tool_calls:
                    state.history.add(run_tool(call))
    """,
    "httpx_stream.py": """
        class Claude:
            BASE = "https://api.anthropic.com/v1"
            def _headers(self):
                return {"x-api-key": self.key, "anthropic-version": "2023-06-01"}
            def _payload(self, messages, tools):
                return {"model": self.model, "messages": convert(messages), "tools": tools}
            async def stream(self, messages, tools):
                async with self.http.stream(  # fires
                    "POST",
                    f"{self.BASE}/messages",
                    headers=self._headers(),
                    json=self._payload(messages, tools),
                ) as r:
                    yield r
    """,
    "base_posts.ts": """
        export class Claude extends HttpProvider {
          endpoint() { return "https://api.anthropic.com/v1/messages"; }
          headers() { return { "anthropic-version": "2023-06-01" }; }
          buildBody(messages: Message[], tools: Tool[]) {
            return { model: this.model, messages: messages.map(convert), tools }; // fires
          }
        }
    """,
    "openrouter.py": """
        from openai import OpenAI
        client = OpenAI(base_url="https://openrouter.ai/api/v1")
        MODEL = os.getenv("MODEL", "anthropic/claude-sonnet-4.5")
        def run(messages):
            for _ in range(20):
                reply = client.chat.completions.create(  # fires
                    model=MODEL, messages=messages, tools=TOOLS
                )
                messages.append(reply)
    """,
    "to_thread.py": """
        import anthropic, asyncio
        class Agent:
            async def run(self, text):
                self.messages.append({"role": "user", "content": text})
                return await asyncio.to_thread(  # fires
                    self.client.messages.create, model=M, messages=self.messages, tools=T
                )
    """,
    "retried.py": """
        import anthropic
        class Agent:
            def run(self, text):
                self.messages.append({"role": "user", "content": text})
                return with_retry(  # fires
                    self.client.messages.create, model=M, messages=self.messages, tools=T
                )
    """,
    "chat_anthropic.py": """
        from langchain_anthropic import ChatAnthropic
        def make_model(name):
            if name.startswith("claude"):
                return ChatAnthropic(model=name)
            return ChatOpenAI(model=name)
        class Agent:
            def __init__(self, llm):
                self.llm = llm.bind_tools(TOOLS)  # fires
    """,
    "bundled.js": """
        // node_modules/ai/dist/index.mjs
        function streamText(options) { return new Stream(options); }
        // node_modules/@ai-sdk/anthropic/dist/index.mjs
        function createAnthropic(options) { return (id) => new Model(id, options.cacheControl); }
        // src/agent.ts
        function answer(messages, tools) {
          const claude = createAnthropic({});
          return streamText({ model: claude(NAME), messages, tools, stopWhen }); // fires
        }
    """,
    "edits_first.py": r"""
        import litellm
        def ask(messages, tools):
            messages[0]["content"] = f"{RULES}\n{messages[0]['content']}"
            return litellm.completion(  # fires
                model="claude-haiku-4-5", messages=messages, tools=tools
            )
        def run(llm, messages):
            for _ in range(20):
                reply = llm.chat(messages, tools=TOOLS)
                messages += run_tools(reply.tool_calls)
    """,
    "summariser.py": """
        import anthropic
        def summarize(client, messages):
            return client.messages.create(model=MODEL, messages=messages)
        def run(llm, messages):
            for _ in range(20):
                reply = llm.chat(messages, tools=TOOLS)
                messages += run_tools(reply.tool_calls)
    """,
    "usage_only.py": """
        import anthropic
        def run(client, messages):
            # We do not set cache_control yet.
            for _ in range(9):
                reply = client.messages.create(model=MODEL, messages=messages, tools=TOOLS)  # fires
                count(reply.usage.cache_read_input_tokens)
                messages.append(reply)
    """,
    "strips_markers.py": """
        import anthropic
        def for_openai(block):
            block.pop("cache_control", None)
        def run(client, messages):
            for _ in range(9):
                reply = client.messages.create(model=MODEL, messages=messages, tools=TOOLS)  # fires
                messages.append(reply)
    """,
    "lazy_litellm.py": """
        class Client:
            def __init__(self, model="claude-sonnet-4-5"):
                import litellm
                self._litellm = litellm
                self.model = model
            def chat(self, messages, tools):
                return self._litellm.completion(  # fires
                    model=self.model, messages=messages, tools=tools
                )
        def run(llm, messages):
            for _ in range(9):
                messages += run_tools(llm.chat(messages, tools=TOOLS).tool_calls)
    """,
    "init_chat_model.py": """
        from langchain.agents import create_agent
        from langchain.chat_models import init_chat_model
        def build(name="anthropic:claude-sonnet-4-5"):
            return create_agent(init_chat_model(name), tools=TOOLS)  # fires
    """,
    "graph.ts": """
        import { ChatAnthropic } from "@langchain/anthropic";
        import { createReactAgent } from "@langchain/langgraph/prebuilt";
        createReactAgent({ llm: new ChatAnthropic({ model }), tools }); // fires
    """,
    "compiled.js": """
        const ai_1 = require("ai");
        const anthropic_1 = require("@ai-sdk/anthropic");
        async function answer(messages, tools) {
          const model = (0, anthropic_1.anthropic)(NAME);
          return (0, ai_1.generateText)({ model, messages, tools, maxSteps }); // fires
        }
    """,
    "own_loop.ts": """
        import { streamText } from "ai";
        import { anthropic } from "@ai-sdk/anthropic";
        export function step(messages: ModelMessage[], tools: ToolSet) {
          return streamText({ model: anthropic(NAME), messages, tools }); // fires
        }
        export async function run(llm, messages) {
          for (let i = 0; i < 9; i++) {
            const reply = await llm.chat(messages, tools);
            messages.push(...(await runTools(reply.toolCalls)));
          }
        }
    """,
    "bedrock_invoke.py": """
        import boto3
        def run(client, messages):
            for _ in range(9):
                body = {
                    "anthropic_version": "bedrock-2023-05-31",
                    "messages": messages,
                    "tools": TOOLS,
                }
                reply = client.invoke_model(modelId=MODEL, body=json.dumps(body))  # fires
                messages.append(reply)
    """,
    "built_up.py": """
        def ask(session, messages, tools):
            payload = dict(model=MODEL, max_tokens=900, messages=messages, tools=tools)
            return session.post("https://api.anthropic.com/v1/messages", json=payload)  # fires
        def run(llm, messages):
            for _ in range(9):
                messages += run_tools(llm.chat(messages, tools=TOOLS).tool_calls)
    """,
    "node_https.js": """
        function ask(messages, tools) {
          const body = JSON.stringify({ model: MODEL, max_tokens: 900, messages, tools }); // fires
          const request = https.request({ hostname: "api.anthropic.com", path: "/v1/messages" });
          request.write(body);
        }
        async function run(llm, messages) {
          for (let i = 0; i < 9; i++) {
            const reply = await llm.chat(messages, tools);
            messages.push(...(await runTools(reply.toolCalls)));
          }
        }
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_marked_lines_are_reported(name):
    assert_marked({name: CASES[name]}, "missing-cache-breakpoint")


def test_the_address_may_be_in_another_file():
    files = {
        "urls.ts": 'export const URL = "https://api.anthropic.com/v1/messages";',
        "claude.ts": """
            export async function runAnthropic(messages, tools) {
              for (;;) {
                const body = JSON.stringify({ model, max_tokens: 900, messages, tools });
                messages.push(await fetch(URL, { method: "POST", body })); // fires
              }
            }
        """,
    }
    assert_marked(files, "missing-cache-breakpoint")


@pytest.mark.parametrize(("model", "mark"), [("claude-haiku-4-5", "# fires"), ("gpt-5", "")])
def test_a_gateway_uses_the_default_model_of_the_settings(model, mark):
    files = {
        "config.py": f'class Settings:\n    model: str = "{model}"\n',
        "agent.py": f"""
            import litellm
            def run(settings, messages):
                for _ in range(20):
                    messages.append(litellm.completion(settings.model, messages))  {mark}
        """,
    }
    assert_marked(files, "missing-cache-breakpoint")
