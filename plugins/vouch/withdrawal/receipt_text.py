"""Format a receipt or a preview as text, the same at every door."""

from vouch.records import User
from vouch.store.database import chunks
from vouch.store.documents import documents
from vouch.text.blocks import unwrap
from vouch.text.plurals import counted, first_few
from vouch.wiki.shelf import titles_of
from vouch.withdrawal.receipts import Receipt
from vouch.workspace import Workspace

_VERBS = {
    "withdraw": ("Would withdraw", "Withdrew"),
    "purge": ("Would erase, for good,", "Erased"),
    "reinstate": ("Would reinstate", "Reinstated"),
    "quarantine": ("Would stop fetching and withdraw", "Stopped fetching and withdrew"),
    "release": ("Would put back", "Put back"),
}
_IDS_NAMED = 8


def describe(ws: Workspace, user: User, receipt: Receipt) -> list[str]:
    """Plain sentences, the first of which sums up. They may hold titles and addresses, so show them as text."""
    done = receipt.id is not None
    what = f"{counted(receipt.version_count, 'version')} of {counted(len(receipt.documents), 'document')}"
    lines = [f"{_VERBS[receipt.action][done]} {what if receipt.documents else 'nothing'}."]
    listed = {
        ("Would serve an earlier version", "Serving an earlier version"): receipt.restored,
        ("Articles that would change", "Articles changed"): receipt.articles,
        ("Claims would be checked again in", "Claims checked again in"): receipt.rejudged,
        ("", "Released from review"): receipt.released,
    }
    names = _names(ws, user, receipt)
    for labels, ids in listed.items():
        if ids:
            lines.append(f"{labels[done]}: {first_few([names.get(each, each) for each in ids], _IDS_NAMED)}.")
    if receipt.saved_turn_count:
        fate = ("would be deleted", "deleted") if receipt.action == "purge" else ("would lose quotes", "lost quotes")
        lines.append(f"{counted(receipt.saved_turn_count, 'saved turn')} {fate[done]}.")
    for asker in dict.fromkeys(reader.user for reader in receipt.readers):
        own = [reader for reader in receipt.readers if reader.user == asker]
        doors, last_at = ", ".join(sorted({each.door for each in own})), max(each.last_at for each in own)
        times = counted(sum(each.times for each in own), "time")
        lines.append(f"Served to {asker or 'unnamed askers'} {times} ({doors}), last on {last_at:%Y-%m-%d %H:%M} UTC.")
    lines += [f"A duplicate still has the text: {each.document}, {each.url}" for each in receipt.duplicates]
    lines += [f"The {each.kind} of {each.made_at:%Y-%m-%d} may still have it: {each.place}" for each in receipt.copies]
    if not done and receipt.action in ("quarantine", "release"):
        lines += _each_document(ws, user, receipt)
    if done and receipt.finished_at is None:
        lines.append("Not finished. Repeat the command to resume it.")
    return lines


def _each_document(ws: Workspace, user: User, receipt: Receipt) -> list[str]:
    with ws.store.read() as db:
        found = [each for ids in chunks(receipt.documents) for each in documents.find(db, user, *ids)]
    return [f"• {unwrap(each.title or '')} {each.url}" for each in sorted(found, key=lambda each: each.url)]


def _names(ws: Workspace, user: User, receipt: Receipt) -> dict[str, str]:
    """By id. Titles are looked up now, since a receipt that kept them would outlast their purge."""
    ids = [each for listed in (receipt.restored, receipt.rejudged, receipt.released) for each in listed[:_IDS_NAMED]]
    with ws.store.read() as db:
        titles = {each.id: each.title for each in documents.find(db, user, *ids)}
        titles |= titles_of(db, receipt.articles[:_IDS_NAMED])
    return {key: f"“{unwrap(title)}” ({key})" for key, title in titles.items() if title}
