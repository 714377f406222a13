# Read from google-genai 3.3.0.
name: google-genai
packages: google.genai @google/genai genai
provider: google
calls:
  - names: models.generate_content models.generate_content_stream
    system: config.system_instruction
    tools: config.tools
    messages: contents
    settings: model
  - names: chats.create
    does: setup
    system: config.system_instruction
    tools: config.tools
    messages: history
  - urls: ":generateContent :streamGenerateContent"
    model: ""
    system: system_instruction systemInstruction
    tools: tools
    messages: contents
tool-messages: from_function_response FunctionResponse createPartFromFunctionResponse
reply-fields: function_calls functionCalls
history-fields: _curated_history curatedHistory
