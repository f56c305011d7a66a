"""The batches that gates check, and their results."""
