"""`vouch doctor`: checks of an installation, from its settings to its sources."""
