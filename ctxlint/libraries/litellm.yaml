# Read from litellm 1.115.1.
name: litellm
packages: litellm
calls:
  - names: completion acompletion litellm.completion litellm.acompletion
    tools: tools
    messages: messages 1
    model: model 0
    settings: model thinking reasoning_effort
    markers: tools.*.cache_control messages.*.content.*.cache_control
caching:
  switches: cache_control cache_control_injection_points enable_anthropic_prompt_caching
    LITELLM_ENABLE_ANTHROPIC_PROMPT_CACHING
  claude: offered claude anthropic/
  help: pass `cache_control_injection_points`, or set `litellm.enable_anthropic_prompt_caching`
