"""Each built-in library model has a fault that it finds and a remedy that it leaves alone."""

from pathlib import Path

import pytest

import ctxlint
from ctxlint.api.testing import findings_in

PYTHON_HEAD = "from datetime import datetime\n"
CLOCK = 'f"You book rooms. It is {datetime.now():%H:%M}."'
SCRIPT_CLOCK = "`You book rooms. It is ${new Date().toISOString()}.`"
STABLE = '"You book rooms."'


def clock(library, code):
    """The code has `@@` where the library takes its system prompt."""
    return library, "volatile-prefix", code, SCRIPT_CLOCK if is_script(code) else CLOCK, STABLE


def is_script(code):
    return ";" in code


CASES = [
    clock(
        "anthropic",
        "def ask(client, log):\n    return client.beta.messages.stream(system=@@, messages=log)",
    ),
    (
        "anthropic",
        "unbounded-agent-loop",
        "import anthropic\nanthropic.Anthropic().beta.messages.tool_runner(messages=m, tools=t@@)",
        "",
        ", max_iterations=30",
    ),
    (
        "anthropic",
        "unbounded-agent-loop",
        "const runner = client.beta.messages.toolRunner({ messages, tools@@ });",
        "",
        ", max_iterations: 30",
    ),
    clock(
        "openai",
        "def ask(client, log):\n    return client.responses.create(instructions=@@, input=log)",
    ),
    (
        "openai",
        "missing-cache-breakpoint",
        "def ask(client, log):\n    for _ in range(9):\n"
        "        log.append(client.chat.completions.create(model=@@, messages=log))",
        '"anthropic/claude-sonnet-4.6"',
        '"openai/gpt-5"',
    ),
    clock(
        "google-genai",
        "from google.genai import types\ndef ask(client, log):\n"
        "    config = types.GenerateContentConfig(system_instruction=@@)\n"
        "    return client.models.generate_content(contents=log, config=config)",
    ),
    clock(
        "google-genai",
        "const ask = (ai, contents) =>"
        " ai.models.generateContent({ contents, config: { systemInstruction: @@ } });",
    ),
    (
        "bedrock",
        "missing-cache-breakpoint",
        'import boto3\nclient = boto3.client("bedrock-runtime")\ndef run(log):\n'
        "    for _ in range(9):\n"
        '        log.append(client.converse(modelId="us.anthropic.claude-sonnet-4-6",'
        ' messages=log, system=[{"text": RULES}@@]))',
        "",
        ', {"cachePoint": {"type": "default"}}',
    ),
    (
        "litellm",
        "missing-cache-breakpoint",
        "import litellm\ndef run(log):\n    for _ in range(9):\n"
        '        log.append(litellm.completion("claude-opus-5", log@@))',
        "",
        ', cache_control_injection_points=[{"location": "message", "index": -1}]',
    ),
    clock(
        "langchain",
        "from langchain.agents.middleware import dynamic_prompt\n"
        "@dynamic_prompt\ndef opening(request):\n    return @@",
    ),
    clock(
        "langchain",
        'import { dynamicSystemPromptMiddleware } from "langchain";\n'
        "export const opening = dynamicSystemPromptMiddleware(() => @@);",
    ),
    clock(
        "langchain",
        "from langgraph.prebuilt import create_react_agent\n"
        "agent = create_react_agent(llm, [], prompt=lambda state: @@)",
    ),
    (
        "langchain",
        "missing-cache-breakpoint",
        "from langchain.agents import create_agent\n"
        'agent = create_agent("anthropic:claude-opus-5", tools=[book]@@)',
        "",
        ", middleware=[AnthropicPromptCachingMiddleware()]",
    ),
    (
        "langchain",
        "tool-churn",
        "from langchain.agents import create_agent\n"
        "agent = create_agent(llm, tools=[book], middleware=[@@])",
        "LLMToolSelectorMiddleware(max_tools=3)",
        "TodoListMiddleware()",
    ),
    (
        "langchain",
        "unbounded-agent-loop",
        "from langchain.agents import create_agent\nagent = create_agent(llm, tools=[book]@@)",
        "",
        ", middleware=[ModelCallLimitMiddleware(run_limit=30)]",
    ),
    (
        "langchain",
        "missing-cache-breakpoint",
        "from langchain_anthropic import ChatAnthropic\nfrom langchain_openai import ChatOpenAI\n"
        "llm = @@(model=NAME)\nclerk = llm.bind_tools([book])",
        "ChatAnthropic",
        "ChatOpenAI",
    ),
    clock(
        "deepagents",
        "from deepagents import create_deep_agent\n"
        "def make():\n    return create_deep_agent(system_prompt=@@)",
    ),
    (
        "llama-index",
        "tool-churn",
        "from llama_index.core.agent.workflow import FunctionAgent\nagent = FunctionAgent(@@)",
        "tool_retriever=index.as_retriever()",
        "tools=[book]",
    ),
    (
        "pydantic-ai",
        "volatile-prefix",
        "from pydantic_ai import Agent\nagent = Agent[Deps, str](model)\n"
        f"@agent.instructions@@\ndef opening():\n    return {CLOCK}",
        "",
        '(name="time", on_change="append")',
    ),
    (
        "pydantic-ai",
        "missing-cache-breakpoint",
        'from pydantic_ai import Agent\nagent = Agent("anthropic:claude-opus-5", tools=[book]@@)',
        "",
        ', model_settings={"cache": True}',
    ),
    (
        "pydantic-ai",
        "unbounded-agent-loop",
        "from pydantic_ai.usage import UsageLimits\nlimits = UsageLimits(request_limit=@@)",
        "None",
        "200",
    ),
    clock(
        "openai-agents",
        "from agents import Agent\ndef opening(context, agent):\n    return @@\n"
        'agent = Agent(name="desk", instructions=opening)',
    ),
    clock(
        "openai-agents",
        'import { Agent as Base } from "@openai/agents";\nnew Base({ instructions: () => @@ });',
    ),
    (
        "openai-agents",
        "unbounded-agent-loop",
        "from agents import Runner\nRunner.run_sync(agent, task@@)",
        ", max_turns=None",
        "",
    ),
    (
        "claude-agent-sdk",
        "unbounded-agent-loop",
        "from claude_agent_sdk import ClaudeAgentOptions\noptions = ClaudeAgentOptions(cwd=root@@)",
        "",
        ", max_budget_usd=5",
    ),
    clock(
        "claude-agent-sdk",
        'import { query } from "@anthropic-ai/claude-agent-sdk";\n'
        "export const run = (prompt) =>"
        ' query({ prompt, options: { systemPrompt: { type: "preset", append: @@ } } });',
    ),
    clock(
        "smolagents",
        "from smolagents import CodeAgent\ndef make():\n    return CodeAgent([], instructions=@@)",
    ),
    (
        "crewai",
        "volatile-prefix",
        'from crewai import Agent\nagent = Agent(role="clerk", inject_date=True@@)',
        ', date_format="%d %B %H:%M"',
        ', date_format="%d %B"',
    ),
    (
        "autogen",
        "history-rewrite",
        "from autogen_agentchat.agents import AssistantAgent\n"
        'agent = AssistantAgent("clerk", model_context=@@)',
        "BufferedChatCompletionContext(buffer_size=10)",
        "UnboundedChatCompletionContext()",
    ),
    (
        "autogen",
        "unbounded-agent-loop",
        "from autogen_agentchat.teams import RoundRobinGroupChat\nRoundRobinGroupChat([a, b]@@)",
        "",
        ", max_turns=20",
    ),
    (
        "agno",
        "volatile-prefix",
        "from agno.agent import Agent\nagent = Agent(add_datetime_to_context=True@@)",
        "",
        ', datetime_format="%Y-%m-%d"',
    ),
    (
        "agno",
        "history-rewrite",
        "from agno.agent import Agent\nagent = Agent(add_history_to_context=True@@)",
        "",
        ", num_history_runs=500",
    ),
    (
        "agno",
        "missing-cache-breakpoint",
        "from agno.agent import Agent\nfrom agno.models.anthropic import Claude\n"
        "agent = Agent(model=Claude(@@), tools=[book])",
        "",
        "cache_system_prompt=True",
    ),
    (
        "strands",
        "missing-cache-breakpoint",
        "from strands import Agent\nagent = Agent(tools=[book]@@)",
        "",
        ', model=BedrockModel(cache_config=CacheConfig(strategy="auto"))',
    ),
    (
        "strands",
        "history-rewrite",
        "from strands import Agent\nagent = Agent(conversation_manager=@@)",
        "SlidingWindowConversationManager(window_size=20)",
        "SummarizingConversationManager()",
    ),
    (
        "google-adk",
        "volatile-prefix",
        f"from google.adk.agents import LlmAgent\nLlmAgent(instruction=lambda context: {CLOCK}@@)",
        "",
        ', static_instruction="You book rooms."',
    ),
    (
        "google-adk",
        "unbounded-agent-loop",
        "from google.adk.agents import LoopAgent\nloop = LoopAgent(sub_agents=[a, b]@@)",
        "",
        ", max_iterations=5",
    ),
    clock("dspy", "import dspy\ndef make(signature):\n    return signature.with_instructions(@@)"),
    clock(
        "mcp",
        'from mcp.server import MCPServer\ndef make():\n    return MCPServer("x", instructions=@@)',
    ),
    clock(
        "vercel-ai",
        'import { generateText } from "ai";\n'
        "await generateText({ model, prompt, prepareStep: () => ({ instructions: @@ }) });",
    ),
    (
        "vercel-ai",
        "tool-churn",
        'import { ToolLoopAgent } from "ai";\n'
        "new ToolLoopAgent({ tools, prepareStep: ({ stepNumber }) => ({ @@ }) });",
        'activeTools: stepNumber % 2 ? ["plan"] : ["book"]',
        'activeTools: ["plan", "book"]',
    ),
    (
        "vercel-ai",
        "unbounded-agent-loop",
        'import { streamText } from "ai";\nstreamText({ model, tools, prompt, stopWhen: @@ });',
        "isLoopFinished()",
        "isStepCount(30)",
    ),
    clock(
        "mastra",
        'import { Agent } from "@mastra/core/agent";\nnew Agent({ instructions: async () => @@ });',
    ),
    (
        "mastra",
        "volatile-prefix",
        'import { Memory } from "@mastra/memory";\n'
        "new Memory({ options: { workingMemory: { enabled: true@@ } } });",
        "",
        ", useStateSignals: true",
    ),
    (
        "pi-agent-core",
        "unbounded-agent-loop",
        'import { Agent } from "@mariozechner/pi-agent-core";\nconst agent = new Agent({});@@',
        "",
        "\nsetTimeout(() => agent.abort(), 90000);",
    ),
    (
        "copilot-sdk",
        "unbounded-tool-result",
        'import { defineTool } from "@@";\n'
        'defineTool("cat", (args) => fs.readFileSync(args.path, "utf8"));',
        "own-tools",
        "@github/copilot-sdk",
    ),
    clock(
        "host-plugins",
        'export default (pi) => { pi.on("before_agent_start", () => ({ systemPrompt: @@ })); };',
    ),
    (
        "host-plugins",
        "volatile-prefix",
        f'export default (api) => api.on("before_prompt_build", () => ({{ @@: {SCRIPT_CLOCK} }}));',
        "appendSystemContext",
        "prependContext",
    ),
    clock(
        "host-plugins",
        'export const hooks = { "experimental.chat.system.transform":'
        " async (input, output) => { output.system.push(@@); } };",
    ),
]


@pytest.mark.parametrize(
    ("rule", "code", "bad", "good"),
    [pytest.param(*case[1:], id=f"{case[0]}-{case[1]}") for case in CASES],
)
def test_the_fault_is_found_and_the_remedy_is_not(rule, code, bad, good):
    path, head = ("agent.ts", "") if is_script(code) else ("agent.py", PYTHON_HEAD)
    assert len(findings_in({path: head + code.replace("@@", bad) + "\n"}, rule)) == 1
    assert findings_in({path: head + code.replace("@@", good) + "\n"}, rule) == []


def test_every_model_has_a_case():
    models = {path.stem for path in (Path(ctxlint.__file__).parent / "libraries").glob("*.yaml")}
    assert models - {"runtime"} == {case[0] for case in CASES}


def test_a_class_of_the_project_is_not_taken_for_a_library_of_the_same_name():
    files = {
        "agno/__init__.py": "",
        "agno/agent.py": "class Agent:\n    pass\n",
        "main.py": "from agno.agent import Agent\nAgent(add_datetime_to_context=True)\n",
    }
    assert findings_in(files, "volatile-prefix") == []


def test_options_that_are_passed_on_whole_may_hold_the_limit():
    code = """
        from google.adk.agents import LoopAgent
        def make(**options):
            return LoopAgent(name="review", **options)
    """
    assert findings_in({"a.py": code}, "unbounded-agent-loop") == []


@pytest.mark.parametrize(("package", "count"), [("strands", 1), ("claude_agent_sdk", 0)])
def test_a_library_that_cuts_every_result_caps_its_tools(package, count):
    code = f"""
        from {package} import tool
        @tool
        def read_file(path: str):
            return open(path).read()
    """
    assert len(findings_in({"a.py": code}, "unbounded-tool-result")) == count
