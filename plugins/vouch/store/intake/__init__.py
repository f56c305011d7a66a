"""The record of fetches and re-extractions."""
