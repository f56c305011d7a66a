"""Parts of the Wiki page."""
