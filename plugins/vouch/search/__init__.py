"""The index of served passages, and ranking over it."""
