"""The steps that erase a purged document from the workspace's files."""

import re
from contextlib import ExitStack
from urllib.parse import unquote

from vouch.errors import StoreError
from vouch.store.backup import outside_copies
from vouch.store.withdrawal import purge, vacuum
from vouch.text.words import STOP_WORDS
from vouch.withdrawal.receipts import Act
from vouch.workspace import Workspace

PUBLISH_PATIENCE_S = 120.0
_TELLING_WORD = re.compile(r"[^\W_]{4,}|\d{3}")


def censored(reason: str, wording: str) -> str:
    """The reason is kept, so it must not repeat the document."""
    said = set(_TELLING_WORD.findall(unquote(wording).casefold())) - STOP_WORDS
    return _TELLING_WORD.sub(lambda word: "…" if word[0].casefold() in said else word[0], reason)


def remove_raw(ws: Workspace, act: Act) -> None:
    """With whatever a killed fetch left behind: no version names that, so nobody knows whose text it holds."""
    for raw_hash in act.effects.raw_hashes:
        ws.blobs.remove(raw_hash)
    ws.blobs.remove_half_written(older_than_s=0)
    stored = ws.blobs.hashes()
    with ws.store.write() as db:
        purge.count_raw_sweep(db)
        for raw_hash in stored - purge.raw_in_use(db):
            ws.blobs.remove(raw_hash)


def remove_half_written_backups(ws: Workspace, _: Act) -> None:
    """One that is being written is named on the receipt instead."""
    with ExitStack() as held:
        try:
            held.enter_context(ws.store.lock(outside_copies.BACKUP_LOCK, wait_s=0))
        except StoreError:
            return
        outside_copies.remove_half_written_backups(ws.store)


def erase_late_writes(ws: Workspace, act: Act) -> None:
    """A publish that began before the purge may yet store a name that it took from the document."""
    with ExitStack() as held:
        try:
            held.enter_context(ws.store.lock("wiki", wait_s=PUBLISH_PATIENCE_S))
        except StoreError:
            raise StoreError("A publish that may have read the document is still under way.") from None
        with ws.store.write() as db:
            purge.erase(db, act.subject)


def scrub(ws: Workspace, _: Act) -> None:
    if vacuum.within_reach(ws.store) and not vacuum.scrub(ws.store):
        raise StoreError("A program that is reading the store keeps old pages in vouch.db and its log.")
