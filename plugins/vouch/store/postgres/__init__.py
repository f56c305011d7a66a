"""What is particular to PostgreSQL: connections, locks, and the indexes of words and meanings."""
