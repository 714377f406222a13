# Read from google-adk 2.13.0.
name: google-adk
packages: google.adk
calls:
  # With `static_instruction`, `instruction` moves to the user's content.
  - names: Agent LlmAgent
    when: static_instruction
    does: setup
    system: static_instruction global_instruction
    tools: tools
    default-steps: 500
  - names: Agent LlmAgent
    does: setup
    system: instruction global_instruction
    tools: tools
    default-steps: 500
  - names: LoopAgent
    does: setup
    step-limit: max_iterations
    hazards:
      - {kind: no-step-limit, unless: max_iterations}
tool-factories: [FunctionTool]
