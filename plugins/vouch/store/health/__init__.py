"""Runs, alerts, deliveries and integrity checks."""
