# Read from openai-agents 0.24.0 and @openai/agents-core 0.20.0.
name: openai-agents
packages: agents @openai/agents @openai/agents-core
calls:
  - names: Agent
    does: setup
    system: instructions
    tools: tools
    default-steps: 10
  - names: Runner.run Runner.run_sync Runner.run_streamed
    does: run
    messages: input 1
    step-limit: max_turns
    default-steps: 10
    hazards:
      - {kind: no-step-limit, when: max_turns=null}
  - names: function_tool
    does: setup
    hazards:
      - {kind: varying-tools, when: is_enabled=function, doubtful: true}
caching:
  switches: cache_control cacheControl cache_control_injection_points enable_anthropic_prompt_caching
  claude: claude anthropic/
  help: with LiteLLM, put `cache_control_injection_points` in the `extra_args` of the model settings
tool-decorators: [function_tool]
tool-factories: [tool, FunctionTool]
