"""Numbers in messages."""


def counted(count: int, noun: str) -> str:
    """For nouns whose plural adds an s."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
