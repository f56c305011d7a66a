"""What a withdrawal or a quarantine did, or would do."""

from ui import text
from ui.text import Html
from vouch.records import User
from vouch.withdrawal import Receipt, describe
from vouch.workspace import Workspace


def show_receipt(ws: Workspace, user: User, receipt: Receipt) -> None:
    first, *rest = describe(ws, user, receipt)
    text.draw(text.strong(first))
    if receipt.reason:
        rest.append(f"Reason: {receipt.reason}")
    listed = [line for line in rest if line.startswith("• ")]
    for line in (line for line in rest if not line.startswith("• ")):
        text.draw(text.plain(line), style="note")
    if listed:
        text.draw(Html(f'<div class="v-list">{"<br>".join(map(text.plain, listed))}</div>'), style="note")
