"""Topics, articles, entities and relations."""
