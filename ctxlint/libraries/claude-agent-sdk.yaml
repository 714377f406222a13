# Read from claude-agent-sdk 0.2.184 and @anthropic-ai/claude-agent-sdk 0.3.328. It caches by
# default, keeps a session's system prompt, and caps an MCP result at 25,000 tokens.
name: claude-agent-sdk
packages: claude_agent_sdk claude_code_sdk @anthropic-ai/claude-agent-sdk @anthropic-ai/claude-code
provider: anthropic
calls:
  - names: ClaudeAgentOptions ClaudeCodeOptions
    does: setup
    system: system_prompt
    every: session
    step-limit: max_turns max_budget_usd
    hazards:
      - {kind: no-step-limit, unless-named: max_turns max_budget_usd, minor: true}
  - names: query
    does: run
    system: options.systemPrompt
    every: session
    step-limit: options.maxTurns options.maxBudgetUsd
    hazards:
      - {kind: no-step-limit, only: javascript, unless-named: maxTurns maxBudgetUsd, minor: true}
tool-decorators: [tool]
tool-factories: [tool]
result-cap: 100000
