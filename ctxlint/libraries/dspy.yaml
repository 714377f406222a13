# Read from dspy 3.4.1.
name: dspy
packages: dspy
calls:
  - names: ReAct
    does: setup
    tools: tools 1
    step-limit: max_iters
    default-steps: 20
  - names: _.with_instructions
    does: setup
    system: instructions 0
tool-factories: [Tool]
