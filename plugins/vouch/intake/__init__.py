"""Fetching sources and turning their bytes into text."""
