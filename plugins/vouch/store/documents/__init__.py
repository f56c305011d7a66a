"""Documents, their versions and text, duplicates, labels and tags."""
