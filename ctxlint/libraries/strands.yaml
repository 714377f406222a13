# Read from strands-agents 1.62.0. With no model, it uses Claude on Bedrock.
name: strands
packages: strands
calls:
  - names: Agent
    does: setup
    system: system_prompt
    tools: tools
    messages: messages
    model: model 0
    hazards:
      - kind: sliding-history
        when: conversation_manager=SlidingWindowConversationManager
        window: conversation_manager.window_size
      - kind: sliding-history
        unless: conversation_manager context_manager
        help: the default keeps the last 40 messages; pass a `SummarizingConversationManager`
        doubtful: true
      - kind: no-step-limit
        when: tools
        unless-named: limits
        help: pass `limits` with `turns` when you call the agent
        minor: true
caching:
  switches: cache_config cache_prompt cache_tools cachePoint cache_control
  claude: claude AnthropicModel default
  help: give the model `cache_config=CacheConfig(strategy="auto")`
tool-decorators: [tool]
