"""Compile a cited article for each topic."""
