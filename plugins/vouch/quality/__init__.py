"""Measure answers against a team's own questions, and take in the questions that askers send."""
