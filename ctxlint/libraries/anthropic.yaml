# Read from anthropic 2.10.0 and @anthropic-ai/sdk 1.25.0.
name: anthropic
packages: anthropic @anthropic-ai/sdk @anthropic-ai/bedrock-sdk @anthropic-ai/vertex-sdk
provider: anthropic
calls:
  - &message
    names: messages.create messages.stream messages.parse
    urls: /v1/messages anthropic-version api.anthropic.com
    system: system
    tools: tools
    messages: messages
    settings: model thinking output_config.effort tool_choice speed
    markers: tools.*.cache_control system.*.cache_control messages.*.content.*.cache_control cache_control
  - <<: *message
    names: messages.tool_runner
    urls: ""
    does: run
    step-limit: max_iterations
    hazards:
      - {kind: no-step-limit, unless: max_iterations}
caching:
  switches: cache_control cacheControl
  help: 'pass `cache_control` with the type "ephemeral" at the top level of the request'
  fix: cache_control
tool-decorators: [beta_tool, beta_async_tool]
tool-factories: [betaTool, betaZodTool]
reply-fields: stop_reason
