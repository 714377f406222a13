# Read from deepagents 0.7.32. It caches by default, and moves results over 20,000 tokens to a file.
name: deepagents
packages: deepagents
calls:
  - names: create_deep_agent
    does: setup
    system: system_prompt
    tools: tools
result-cap: 80000
