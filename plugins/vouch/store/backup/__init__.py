"""Rows in and out of a backup, the ledger, and the archive."""
