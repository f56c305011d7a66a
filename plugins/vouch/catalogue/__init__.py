"""sources.yml, and the scope that each entry grants."""
