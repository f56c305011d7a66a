"""Find the served page that a superseded one names as its successor."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from sqlalchemy import Connection

from vouch.records import ServedText, User
from vouch.store.access.serving import shown_title, visible
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served

_LONGEST_CHAIN = 10
_TOKEN = re.compile(r"[^\W\d_]+|\d+")


class Successor(NamedTuple):
    document_id: str
    url: str
    title: str


def successor_of(db: Connection, page: ServedText, user: User | None) -> Successor | None:
    """The last of the chain that `user` may read. A name is looked for in the page's own source."""
    found, url, notice, seen = None, page.url, page.superseded, {page.document_id}
    query = visible(user, documents.c.id, documents.c.url, shown_title, served.c.superseded)
    query = query.join(texts, texts.c.version_id == versions.c.id).order_by(documents.c.url)
    while notice and any(notice) and len(seen) < _LONGEST_CHAIN:
        name, href = notice
        address = urljoin(url, href or name).partition("#")[0]
        rows = db.execute(query.where(documents.c.url == address)).all()
        if not rows and (wanted := _tokens(name)):
            others = [
                row for row in db.execute(query.where(documents.c.source_id == page.source_id)) if row.id not in seen
            ]
            rows = [row for row in others if _is_named(wanted, row.title, row.url)]
        if len(rows) != 1 or rows[0].id in seen:
            break
        found = Successor(rows[0].id, url := rows[0].url, rows[0].title)
        notice = rows[0].superseded
        seen.add(found.document_id)
    return found


def _is_named(wanted: list[str], title: str, url: str) -> bool:
    """By the start of its title or file name. "ADR-12" also names `0012-queues.md`."""
    file = _tokens(unquote(url.rstrip("/").rpartition("/")[2]))
    numbered = next((wanted[: at + 1] for at, token in enumerate(wanted[:3]) if token.isdigit()), None)
    starts = [wanted, *([numbered, numbered[-1:]] if numbered else [])]
    return any(own[: len(start)] == start for own in (_tokens(title), file) for start in starts)


def _tokens(name: str) -> list[str]:
    return [token.lstrip("0") or "0" for token in _TOKEN.findall(name.casefold())]
