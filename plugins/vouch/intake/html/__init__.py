"""Extract the visible text and structure of HTML. Markdown and reStructuredText pass through here too."""
