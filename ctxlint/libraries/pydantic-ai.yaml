# Read from pydantic-ai-slim 2.68.0.
name: pydantic-ai
packages: pydantic_ai
calls:
  - names: Agent
    does: setup
    system: instructions system_prompt
    tools: tools toolsets
    model: model 0
    default-steps: 50
  - names: UsageLimits
    does: setup
    step-limit: request_limit total_tokens_limit tool_calls_limit
    hazards:
      - kind: no-step-limit
        when: request_limit=null
        unless: total_tokens_limit input_tokens_limit output_tokens_limit tool_calls_limit
callbacks:
  - {decorators: _.instructions, unless: on_change=append, every: request}
  - {decorators: _.system_prompt, when: dynamic, unless: on_change=append, every: turn}
  - {decorators: _.system_prompt, unless: dynamic, every: session}
caching:
  switches: anthropic_cache anthropic_cache_instructions anthropic_cache_messages
    anthropic_cache_tool_definitions bedrock_cache_instructions bedrock_cache_messages
    bedrock_cache_tool_definitions openrouter_cache_instructions openrouter_cache_messages CachePoint
  options: model_settings.cache capabilities=Caching
  claude: offered claude anthropic AnthropicModel
  help: set `cache` or `anthropic_cache` in the model settings
tool-decorators: [tool, tool_plain]
system-messages: SystemPromptPart
