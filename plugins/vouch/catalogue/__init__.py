"""The source catalogue: parsing, editing and syncing sources.yml, and the URL allow-list that it defines."""
