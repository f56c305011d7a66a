"""What a withdrawal or a quarantine did, or would do."""

from ui import text
from vouch.upkeep.withdrawal import Receipt, describe


def show_receipt(receipt: Receipt) -> None:
    first, *rest = describe(receipt)
    text.draw(text.strong(first))
    if receipt.reason:
        rest.append(f"Reason: {receipt.reason}")
    for line in rest:
        text.draw(text.plain(line), style="note")
