# Read from ai 7.0.185.
name: vercel-ai
packages: ai
calls:
  - &generate
    names: generateText streamText
    does: run
    system: instructions system prepareStep().instructions prepareStep().system
    tools: tools
    messages: messages prompt
    settings: prepareStep().model
    step-limit: stopWhen maxSteps
    default-steps: 1
    hazards:
      - kind: no-step-limit
        when: stopWhen=isLoopFinished|endless|empty
        unless: stopWhen=isStepCount|stepCountIs|function
      # Any other condition, whatever its name, may be the cap.
      - kind: no-step-limit
        when: stopWhen=hasToolCall
        unless: stopWhen=isStepCount|stepCountIs|function stopWhen.1
      - kind: no-step-limit
        when: stopWhen=hasToolCall stopWhen.0=hasToolCall stopWhen.1=hasToolCall
        unless: stopWhen=isStepCount|stepCountIs|function stopWhen.2
      - kind: no-step-limit
        when: stopWhen=hasToolCall stopWhen.0=hasToolCall stopWhen.1=hasToolCall stopWhen.2=hasToolCall
        unless: stopWhen=isStepCount|stepCountIs|function stopWhen.3
      # Until ai 7 (read from 6.0.357), the next step starts from the whole history again.
      - {kind: sliding-history, when: prepareStep().messages=tail, before-major: [ai, 7]}
      - kind: varying-tools
        when: prepareStep().activeTools=varying
        help: keep `activeTools` the same at every step, and steer with `toolChoice`
  - {<<: *generate, names: ToolLoopAgent Experimental_Agent, does: setup, default-steps: 20}
caching:
  switches: cacheControl cache_control cachePoint
  claude: claude anthropic createAnthropic @ai-sdk/anthropic
  fix: providerOptions.anthropic.cacheControl
  help: set `providerOptions.anthropic.cacheControl` on the call or on the newest message
tool-factories: [tool, dynamicTool]
reply-fields: toolCalls
