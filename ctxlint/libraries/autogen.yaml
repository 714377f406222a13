# Read from autogen-agentchat 0.7.5.
name: autogen
packages: autogen_agentchat
calls:
  - names: AssistantAgent
    does: setup
    system: system_message
    tools: tools workbench
    model: model_client
    step-limit: max_tool_iterations
    default-steps: 1
    hazards:
      - kind: sliding-history
        when: model_context=BufferedChatCompletionContext|TokenLimitedChatCompletionContext
        window: model_context.buffer_size
  - names: RoundRobinGroupChat SelectorGroupChat Swarm
    does: setup
    step-limit: max_turns termination_condition
    hazards:
      - {kind: no-step-limit, unless: max_turns termination_condition}
tool-factories: [FunctionTool]
