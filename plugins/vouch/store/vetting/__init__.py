"""Stage results, claims, evidence and decisions."""
