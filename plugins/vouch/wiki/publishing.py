"""Bring topics, articles and the wiki/ folder up to date with what is served."""

from collections.abc import Callable
from dataclasses import dataclass

from vouch.catalogue.sync import sync
from vouch.wiki import placing
from vouch.wiki.compiling import compile_changed
from vouch.wiki.describing import describe_pending
from vouch.wiki.folder import write_folder
from vouch.workspace import Workspace


@dataclass(frozen=True)
class WikiReport:
    documents_placed: int
    topics_created: int
    topics_retired: int
    articles_compiled: int
    files_written: int


def publish(ws: Workspace) -> WikiReport:
    """Place what is new and compile what changed. With nothing to do, it loads no model and writes nothing."""
    return _publish(ws, placing.update_topics)


def rebuild_topics(ws: Workspace) -> WikiReport:
    """Group all documents afresh, keeping the ids of topics that are much the same, and publish."""
    return _publish(ws, placing.rebuild)


def _publish(ws: Workspace, place: Callable[[Workspace], placing.Placed]) -> WikiReport:
    sync(ws, strict=False)
    with ws.store.lock("wiki"):
        describe_pending(ws)
        placed = place(ws)
        return WikiReport(placed.documents, placed.created, placed.retired, compile_changed(ws), write_folder(ws))
