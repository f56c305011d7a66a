"""Passages, vectors, the keyword index and usage counts."""
