"""Take documents out of service, erase them, or bring them back. Each act has a preview and leaves a receipt."""

from vouch.withdrawal.documents import Done, preview, preview_reinstating, reinstate, withdraw
from vouch.withdrawal.quarantines import (
    end_quarantine,
    is_quarantined,
    preview_quarantine,
    preview_release,
    quarantine,
    quarantined_since,
    release,
)
from vouch.withdrawal.receipt_text import describe
from vouch.withdrawal.receipts import Receipt, list_receipts

__all__ = [
    "Done",
    "Receipt",
    "describe",
    "end_quarantine",
    "is_quarantined",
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
