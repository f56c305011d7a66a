"""Receipts, tombstones and erasure."""
