"""The demo: a fictional site on loopback, and a workspace of its own that reads it."""

from pathlib import Path

CONTENT = Path(__file__).parent / "content"
