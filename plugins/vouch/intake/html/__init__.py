"""HTML: what a reader sees of a page, and its shape. Markdown and reStructuredText pass through here too."""
