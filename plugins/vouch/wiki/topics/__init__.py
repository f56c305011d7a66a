"""Group documents into a named tree of topics, as their authors filed them and by meaning."""
