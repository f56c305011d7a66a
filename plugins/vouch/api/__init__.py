"""The doors for programs and assistants: HTTP and MCP."""
