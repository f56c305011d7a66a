"""Requests to the web: guarded, bounded and polite."""
