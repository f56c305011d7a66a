"""Health, exports and the warehouse."""
