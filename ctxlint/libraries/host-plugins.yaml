# The hooks by which a plugin changes its host's system prompt: those of pi 0.58.0, OpenClaw and
# @opencode-ai/plugin 1.19.6.
name: host-plugins
callbacks:
  - events: before_agent_start before_prompt_build
    returns: systemPrompt prependSystemContext appendSystemContext
    every: turn
  - {events: experimental.chat.system.transform, writes: system, every: request}
