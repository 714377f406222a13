# Read from llama-index-core 0.14.25.
name: llama-index
packages: llama_index
calls:
  - names: FunctionAgent ReActAgent CodeActAgent
    does: setup
    system: system_prompt
    tools: tools
    model: llm
    default-steps: 20
    hazards:
      - {kind: varying-tools, when: tool_retriever}
caching:
  switches: cache_idx CachePoint cache_control
  claude: Anthropic
  help: give the `Anthropic` model a `cache_idx`, or add a `CachePoint` block
tool-factories: [from_defaults]
