# Read from mcp 2.3.0 and @modelcontextprotocol/sdk 1.32.2. fastmcp takes the same arguments.
name: mcp
packages: mcp fastmcp @modelcontextprotocol/sdk
calls:
  - names: MCPServer FastMCP McpServer
    does: setup
    system: instructions
    every: session
tool-decorators: [tool, call_tool]
tool-factories: [tool, registerTool, addTool]
# A client that is written without the SDK names these.
rpc-methods: {tools/call: mcp, tools/list: tool-listing}
