"""Answers made of cited source sentences."""
