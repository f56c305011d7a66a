"""Bring the graph up to date with what is served, within a budget. The caller holds the wiki's lock."""

import logging
import time
from collections.abc import Sequence

from vouch.errors import ModelError
from vouch.records import Span, sha256
from vouch.store.access import serving
from vouch.store.database import chunks
from vouch.store.wiki import entities, relations
from vouch.wiki.graph.extracting import RULES_VERSION, extract
from vouch.wiki.graph.resolving import resolve
from vouch.workspace import Workspace

log = logging.getLogger(__name__)

_VERSIONS_A_BATCH = 10


def update_graph(ws: Workspace, budget_s: float) -> int:
    """Read unread versions, newest first, until the budget is spent. Each batch is committed, so the next run resumes.

    Any budget above zero reads at least one batch. What may no longer be shown is dropped whatever the budget.
    Returns how many versions still wait.
    """
    deadline = time.monotonic() + budget_s
    with ws.store.read() as db:
        common, known = serving.visible_version_ids(db, None), entities.read_keys(db)
        masks = serving.masks_of(db, common)
    wanted = {key: _read_key(masks[key]) for key in common}
    if stale := [key for key, read_key in known.items() if wanted.get(key) != read_key]:
        with ws.store.write() as db:
            entities.forget(db, stale)
    unread = [key for key in reversed(common) if known.get(key) != wanted[key]]
    read = 0
    for batch in chunks(unread, _VERSIONS_A_BATCH):
        if not budget_s or (read and time.monotonic() >= deadline):
            break
        if not read_versions(ws, batch):
            break
        read += len(batch)
    return len(unread) - read


def read_versions(ws: Workspace, version_ids: Sequence[int]) -> bool:
    """False if a model is missing. The versions then wait, and the rest of the wiki does not."""
    with ws.store.read() as db:
        texts = serving.served_texts(db, version_ids, None)
    try:
        found = {key: extract(served, ws.models) for key, served in texts.items()}
    except ModelError as error:
        log.warning("Entities were not read. %s", error)
        return False
    with ws.store.write() as db:
        for key, each in found.items():
            relations.save(db, entities.save(db, key, _read_key(texts[key].masks), each.entities), each.relations)
    return True


def merge_aliases(ws: Workspace) -> list[entities.Mention]:
    """Returns every mention, each with the entity that it now stands for."""
    with ws.store.read() as db:
        mentions = entities.all_mentions(db)
    meant = resolve(mentions)
    if moved := {each.id: meant[each.id] for each in mentions if meant[each.id] != each.entity_id}:
        with ws.store.write() as db:
            entities.point(db, moved)
    return [each._replace(entity_id=moved[each.id]) if each.id in moved else each for each in mentions]


def _read_key(masks: Sequence[Span]) -> str:
    return f"{RULES_VERSION} {sha256(repr(sorted(masks)))}" if masks else str(RULES_VERSION)
