"""What the store keeps outside the database: blobs and published files."""
