"""Add, change and remove sources, and review them each quarter. `catalogue` reads and writes their file."""
