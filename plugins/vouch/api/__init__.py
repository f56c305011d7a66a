"""The HTTP and MCP servers, for programs and assistants."""
