"""Keep the workspace's wiki/ folder equal to the articles in service."""

import re

from vouch.records import sha256
from vouch.store.files.folders import Files
from vouch.store.wiki import articles
from vouch.store.withdrawal import withdrawals
from vouch.wiki.shelf import Shelf
from vouch.wiki.site import CONFIGURATION, MARK, Site
from vouch.workspace import Workspace

# Anything else in the folder is someone's own, and is left alone.
_BY_ID = re.compile(r"(?:topic|entity)-\d+\.md")
_BY_TITLE = re.compile(r"docs/(?:topics|entities)/[^/]+\.md")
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
    present = set(files.names("wiki"))
    with ws.store.read() as db:
        site, kept = Site(shelf := Shelf(db)), set[str]()
        for key, summary in shelf.summaries.items():
            neighbours = [*filter(None, [shelf.parent(key)]), *shelf.subtopics(key), *shelf.related(key)]
            wanted = sha256(
                repr((summary, neighbours, [site.paths[id] for id in (key, *(each.id for each in neighbours))]))
            )
            own = site.article_files(key)
            kept |= own.keys()
            if wanted != shelf.revisions[key].written_hash or not present.issuperset(own):
                for name, render in own.items():
                    _replace(files, name, render())
                written[key] = wanted
        others = site.other_files()
    for name, text in others.items():
        _replace(files, name, text)
    for name in present - kept - others.keys():
        if _BY_ID.fullmatch(name) or (_BY_TITLE.fullmatch(name) and MARK.encode() in files.read(f"wiki/{name}")):
            files.remove(f"wiki/{name}")
    if written:
        with ws.store.write() as db:
            articles.mark_written(db, written)
    return len(written)


def _replace(files: Files, name: str, text: str) -> None:
    before = files.read(f"wiki/{name}") if files.has(f"wiki/{name}") else None
    is_someone_elses = before is not None and name.startswith(("docs/", CONFIGURATION)) and MARK.encode() not in before
    if before != text.encode() and not is_someone_elses:
        files.write(f"wiki/{name}", text.encode(), _PARTIAL)
