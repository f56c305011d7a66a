"""The library: browsing documents, their summaries, tags and labels, and recommendations."""
