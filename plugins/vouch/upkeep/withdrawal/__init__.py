"""Take documents out of service, erase them, or bring them back. Each act has a preview and leaves a receipt."""

from vouch.upkeep.withdrawal.documents import Done, preview, preview_reinstating, reinstate, withdraw
from vouch.upkeep.withdrawal.quarantines import (
    preview_quarantine,
    preview_release,
    quarantine,
    quarantined_since,
    release,
)
from vouch.upkeep.withdrawal.receipts import Receipt, list_receipts
from vouch.upkeep.withdrawal.wording import describe

__all__ = [
    "Done",
    "Receipt",
    "describe",
    "list_receipts",
    "preview",
    "preview_quarantine",
    "preview_reinstating",
    "preview_release",
    "quarantine",
    "quarantined_since",
    "reinstate",
    "release",
    "withdraw",
]
