"""Topics, and an article for each."""
