"""What a withdrawal or a quarantine did, or would do."""

from ui import text
from vouch.records import User
from vouch.withdrawal import Receipt, describe
from vouch.workspace import Workspace


def show_receipt(ws: Workspace, user: User, receipt: Receipt) -> None:
    first, *rest = describe(ws, user, receipt)
    text.draw(text.strong(first))
    if receipt.reason:
        rest.append(f"Reason: {receipt.reason}")
    for line in rest:
        text.draw(text.plain(line), style="note")
