"""Keep the workspace's wiki/ folder equal to the articles in service."""

import re

from vouch.records import sha256
from vouch.store.files.folders import Files
from vouch.store.wiki import articles
from vouch.store.withdrawal import withdrawals
from vouch.wiki.markdown import render_article, render_index
from vouch.wiki.shelf import Shelf
from vouch.workspace import Workspace

# Anything else in the folder is someone's own, and is left alone.
_OURS = re.compile(r"(?:topic|entity)-\d+\.md")
_PARTIAL = "wiki/.partial"
# A withdrawal rewrites the files while a publish is under way, and an older snapshot must not overwrite them.
LOCK = "wiki-folder"


def write_folder(ws: Workspace) -> int:
    """Write the files that are missing or out of date, remove those of retired articles, and count the former."""
    with ws.store.lock(LOCK):
        return _write(ws)


def rewrite_folder(ws: Workspace) -> None:
    """Pages are filtered as they are read, so this needs neither a model nor the lock that a publish holds."""
    with ws.store.lock(LOCK):
        with ws.store.write() as db:
            if not withdrawals.any_article(db):
                return
            withdrawals.expire_wiki_files(db)
        _write(ws)


def _write(ws: Workspace) -> int:
    # With a blob store, no machine keeps a copy of its own, which a withdrawal could not reach.
    files, written = ws.shared_files or Files(str(ws.home)), {}
    files.remove(_PARTIAL)
    present = set(filter(_OURS.fullmatch, files.names("wiki")))
    with ws.store.read() as db:
        shelf = Shelf(db)
        for key, summary in shelf.summaries.items():
            wanted = sha256(repr((summary, shelf.parent(key), shelf.subtopics(key), shelf.related(key))))
            if wanted != shelf.revisions[key].written_hash or f"{key}.md" not in present:
                _replace(files, f"wiki/{key}.md", render_article(shelf.article(key)))
                written[key] = wanted
    tops = sorted(shelf.links(key for key in shelf.summaries if not shelf.parent(key)), key=lambda link: link.title)
    cards = [top for top in tops if shelf.summaries[top.id].kind == "entity"]
    entries = [(top, shelf.subtopics(top.id)) for top in tops if top not in cards]
    _replace(files, "wiki/index.md", render_index(entries, cards))
    for name in present - {f"{key}.md" for key in shelf.summaries}:
        files.remove(f"wiki/{name}")
    if written:
        with ws.store.write() as db:
            articles.mark_written(db, written)
    return len(written)


def _replace(files: Files, name: str, text: str) -> None:
    if not files.has(name) or files.read(name) != text.encode():
        files.write(name, text.encode(), _PARTIAL)
