"""The keys under which a tool's definition holds the schema of its arguments."""

# In the requests of providers and the listings of MCP servers.
SCHEMA_KEYS = ("input_schema", "inputSchema", "parameters")
# Frameworks have more names for it in code.
SCHEMA_OPTIONS = frozenset({*SCHEMA_KEYS, "schema", "args_schema"})
# Some have so many other uses that they count only beside a description or a handler.
LIKELY_SCHEMA_OPTIONS = SCHEMA_OPTIONS | {"args", "params"}
