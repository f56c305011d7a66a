"""Vouch's messages are written for every door, and the dashboard has controls where they name commands."""

import re

_DONE_HERE = re.compile(
    r"`vouch (?:add|dbt build|docs|graph|health|receipts|reinstate|report|review|run|tags|topics|wiki|withdraw"
    r"|users list|sources (?:confirm-loss|enable|end-quarantine|list|quarantine|release|show))\b"
)
# A stop inside backticks ends no sentence.
_SENTENCE = re.compile(r"(?:`[^`]*`|[^.]|\.(?!\s|$))+\.?\s*")


def without_commands(message: str) -> str:
    """Less the sentences that send an operator to a shell for what a page does. One for the server's owner stays."""
    kept = (each for each in _SENTENCE.findall(message) if "`vouch up`" in each or not _DONE_HERE.search(each))
    return "".join(kept).strip()
