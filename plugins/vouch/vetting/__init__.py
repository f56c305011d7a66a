"""The stages that a version passes before it may be served."""
