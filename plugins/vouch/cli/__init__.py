"""The `vouch` command. Each module registers commands and imports its work only when one is called."""
