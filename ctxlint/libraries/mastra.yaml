# Read from @mastra/core 1.71.0.
name: mastra
packages: "@mastra/core @mastra/memory"
calls:
  - names: Agent
    does: setup
    system: instructions
    tools: tools
    callable-every: turn
    default-steps: 5
  - names: Memory
    does: setup
    hazards:
      - {kind: sliding-history, when: options.lastMessages, window: options.lastMessages, minor: true}
      - kind: live-state
        when: options.workingMemory.enabled
        unless: options.workingMemory.useStateSignals
        help: set `useStateSignals`, which sends working memory after the history
        minor: true
caching:
  switches: cacheControl cache_control cachePoint
  claude: claude anthropic
  help: set `providerOptions.anthropic.cacheControl` on the instructions
tool-factories: [createTool]
