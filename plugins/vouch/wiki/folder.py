"""Keep the workspace's wiki/ folder equal to the articles in service."""

import re
from pathlib import Path

from vouch.errors import StoreError
from vouch.records import sha256
from vouch.store import articles
from vouch.wiki.markdown import render_article, render_index
from vouch.wiki.shelf import Shelf
from vouch.workspace import Workspace

# Anything else in the folder is someone's own, and is left alone.
_OURS = re.compile(r"(?:topic|entity)-\d+\.md")
_PARTIAL = ".partial"
# A withdrawal rewrites the files while a publish is under way, and an older snapshot must not overwrite them.
LOCK = "wiki-folder"


def write_folder(ws: Workspace) -> int:
    """Write the files that are missing or out of date, remove those of retired articles, and count the former."""
    with ws.store.lock(LOCK):
        return _write(ws)


def _write(ws: Workspace) -> int:
    folder = ws.home / "wiki"
    written = {}
    try:
        folder.mkdir(exist_ok=True)
        (folder / _PARTIAL).unlink(missing_ok=True)
        present = {path.name for path in folder.iterdir() if _OURS.fullmatch(path.name)}
        with ws.store.read() as db:
            shelf = Shelf(db)
            for key, summary in shelf.summaries.items():
                wanted = sha256(repr((summary, shelf.parent(key), shelf.subtopics(key), shelf.related(key))))
                if wanted != shelf.revisions[key].written_hash or f"{key}.md" not in present:
                    _replace(folder / f"{key}.md", render_article(shelf.article(key)))
                    written[key] = wanted
        tops = sorted(shelf.links(key for key in shelf.summaries if not shelf.parent(key)), key=lambda link: link.title)
        cards = [top for top in tops if shelf.summaries[top.id].kind == "entity"]
        entries = [(top, shelf.subtopics(top.id)) for top in tops if top not in cards]
        _replace(folder / "index.md", render_index(entries, cards))
        for name in present - {f"{key}.md" for key in shelf.summaries}:
            (folder / name).unlink()
    except OSError as error:
        raise StoreError(f"{folder} cannot be written: {error.strerror}. Check its disk and permissions.") from error
    if written:
        with ws.store.write() as db:
            articles.mark_written(db, written)
    return len(written)


def _replace(path: Path, text: str) -> None:
    """Readers see the old file or the new one, whole."""
    data = text.encode()
    if not path.exists() or path.read_bytes() != data:
        partial = path.with_name(_PARTIAL)
        partial.write_bytes(data)
        partial.replace(path)
