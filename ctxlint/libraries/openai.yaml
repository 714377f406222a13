# Read from openai 3.51.0. OpenRouter, vLLM and others take the same requests.
name: openai
packages: openai
calls:
  - names: chat.completions.create chat.completions.parse chat.completions.stream
    urls: /chat/completions
    tools: tools
    messages: messages
    settings: model reasoning_effort response_format verbosity service_tier
  - names: responses.create responses.parse responses.stream
    urls: /responses
    system: instructions
    tools: tools
    messages: input previous_response_id conversation
    settings: model reasoning.effort text.format text.verbosity service_tier
caching:
  switches: cache_control cacheControl
  claude: offered anthropic/
  help: add `cache_control` to the request body; a router passes it on to Claude
cache-keys: prompt_cache_key cache_salt x-session-id
reply-fields: tool_calls
