# Read from smolagents 1.26.0. `CodeAgent` caps what is printed; `ToolCallingAgent` caps nothing.
name: smolagents
packages: smolagents
calls:
  - names: CodeAgent ToolCallingAgent
    does: setup
    system: instructions prompt_templates.system_prompt
    tools: tools 0
    step-limit: max_steps
    default-steps: 20
tool-decorators: [tool]
