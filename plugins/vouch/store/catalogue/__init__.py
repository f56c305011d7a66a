"""The store's copy of the sources, and proposals about them."""
