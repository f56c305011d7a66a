"""Numbers in messages."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """For nouns whose plural adds an s."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(names: Sequence[str], most: int = 5) -> str:
    """With commas between, and a count of those left out."""
    named = ", ".join(names[:most])
    return f"{named} and {len(names) - most:,} more" if len(names) > most else named
