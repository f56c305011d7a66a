"""Bring topics, articles and the wiki/ folder up to date with what is served."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from vouch.catalogue.overlaps import require_no_closure
from vouch.catalogue.sync import sync
from vouch.store import marks
from vouch.wiki.articles.compiling import compile_changed
from vouch.wiki.folder import write_folder
from vouch.wiki.graph.cards import compile_cards
from vouch.wiki.graph.updating import merge_aliases, update_graph
from vouch.wiki.reading import EDITION
from vouch.wiki.topics import placing
from vouch.workspace import Workspace

_BRIEF_BUDGET_S = 1


@dataclass(frozen=True)
class WikiReport:
    documents_placed: int
    topics_created: int
    topics_retired: int
    articles_compiled: int
    files_written: int
    graph_backlog: int


def publish(ws: Workspace, *, brief: bool = False) -> WikiReport:
    """Place what is new and compile what changed. With nothing to do, it loads no model and writes nothing.

    With `brief`, for a caller whom someone waits on, the graph's backlog is left to the next run.
    """
    budget_s = min(ws.settings.graph_budget_s, _BRIEF_BUDGET_S if brief else inf)
    return _publish(ws, placing.update_topics, budget_s, was_edited=brief)


def rebuild_topics(ws: Workspace) -> WikiReport:
    """Group all documents afresh, keeping the ids of topics that are much the same, and publish."""
    return _publish(ws, placing.rebuild, ws.settings.graph_budget_s, was_edited=True)


def _publish(
    ws: Workspace, place: Callable[[Workspace], placing.Placed], graph_budget_s: float, *, was_edited: bool
) -> WikiReport:
    sync(ws, strict=False)
    with ws.store.read() as db:
        require_no_closure(db)
    with ws.store.lock("wiki"):
        placed = place(ws)
        compiled = compile_changed(ws)
        backlog = update_graph(ws, graph_budget_s)
        compiled += compile_cards(ws, merge_aliases(ws))
        if compiled or was_edited or placed != placing.Placed():
            with ws.store.write() as db:
                marks.put(db, EDITION, str(int(marks.get(db, EDITION) or 0) + 1))
        return WikiReport(placed.documents, placed.created, placed.retired, compiled, write_folder(ws), backlog)
