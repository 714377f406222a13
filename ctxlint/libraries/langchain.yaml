# Read from langchain 1.5.0 (Python) and 1.6.7 (JavaScript), and langgraph-prebuilt 1.1.2.
# Trimming and memory: from langchain-core 1.9.8 and langchain-classic 1.1.0.
name: langchain
packages: langchain langchain_classic langchain_core langchain_anthropic langchain_aws langchain_openai langgraph @langchain
calls:
  - names: create_agent create_react_agent
    does: setup
    system: system_prompt prompt
    tools: tools 1
    model: model llm 0
    hazards:
      - kind: varying-tools
        when: middleware=LLMToolSelectorMiddleware|llmToolSelectorMiddleware
      # The Python default of 9,999 steps or more stops nothing. In langgraph 0.6.11 it is 25.
      - kind: no-step-limit
        only: python
        since-stable: langgraph
        when: tools
        unless-named: recursion_limit ModelCallLimitMiddleware ToolCallLimitMiddleware AgentExecutor
        help: add `ModelCallLimitMiddleware`, or pass `recursion_limit` in the config
        minor: true
  - names: create_tool_calling_agent create_openai_tools_agent createOpenAIToolsAgent
      create_structured_chat_agent
    does: setup
    tools: tools 1
    model: llm 0
  - names: _.bind_tools
    does: setup
    tools: tools 0
    model: _
  - names: _.override
    does: setup
    system: system_message system_prompt
    tools: tools
    messages: messages
    every: request
  - names: trim_messages
    does: setup
    hazards:
      - {kind: sliding-history, unless: strategy=first}
  - names: ConversationBufferWindowMemory BufferWindowMemory
    does: setup
    hazards:
      - {kind: sliding-history, window: k}
  - names: ConversationTokenBufferMemory ConversationSummaryBufferMemory
    does: setup
    hazards:
      - {kind: sliding-history}
callbacks:
  - {decorators: dynamic_prompt dynamicSystemPromptMiddleware, every: request}
caching:
  switches: AnthropicPromptCachingMiddleware anthropicPromptCachingMiddleware
    BedrockPromptCachingMiddleware cache_control cachePoint
  claude: offered claude anthropic ChatAnthropic langchain_anthropic @langchain/anthropic
  help: add `AnthropicPromptCachingMiddleware` to the agent, or pass `cache_control` to the model
tool-decorators: [tool]
tool-factories: [tool, from_function, StructuredTool, DynamicStructuredTool]
system-messages: SystemMessage
tool-messages: ToolMessage
