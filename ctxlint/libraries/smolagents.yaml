# Read from smolagents 1.26.0. `CodeAgent` caps what is printed; `ToolCallingAgent` caps nothing.
name: smolagents
packages: smolagents
calls:
  - names: CodeAgent ToolCallingAgent
    does: setup
    system: instructions prompt_templates.system_prompt
    tools: tools 0
    model: model 1
    step-limit: max_steps
    default-steps: 20
caching:
  switches: cache_control cache_control_injection_points enable_anthropic_prompt_caching
  claude: claude anthropic/
  help: give `LiteLLMModel` the option `cache_control_injection_points`
tool-decorators: [tool]
