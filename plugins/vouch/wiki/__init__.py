"""Topics, and a cited article for each. `publishing` writes them and `reading` serves them."""
