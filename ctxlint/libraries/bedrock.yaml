# Read from the service model in botocore 1.44.5.
name: bedrock
packages: boto3 botocore aioboto3 aiobotocore @aws-sdk/client-bedrock-runtime
calls:
  - names: _.converse _.converse_stream ConverseCommand ConverseStreamCommand
    system: system
    tools: toolConfig.tools
    messages: messages
    model: modelId
    settings: modelId toolConfig.toolChoice additionalModelRequestFields.thinking
    markers: toolConfig.tools.*.cachePoint system.*.cachePoint messages.*.content.*.cachePoint
  - names: _.invoke_model _.invoke_model_with_response_stream
      InvokeModelCommand InvokeModelWithResponseStreamCommand
    system: body.system
    tools: body.tools
    messages: body.messages
    model: modelId
    settings: modelId body.thinking body.tool_choice
caching:
  switches: cachePoint cache_control
  claude: claude anthropic_version mostly
  help: end the system prompt and the newest message with a `cachePoint` block (`cache_control` for InvokeModel)
