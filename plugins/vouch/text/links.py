"""Links are spans beside a text, so that their addresses stay out of its keywords, vectors and hash."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from urllib.parse import urljoin

from vouch.records import Link, Span

_WEB = ("http://", "https://")
# Often a credential that the reader needs, so it is kept (or masked), but it says nothing of where a link leads.
_TOKEN = re.compile(r"([?&][\w-]*token=)[^&#]*", re.IGNORECASE)


def shifted(links: Iterable[Link], by: int) -> tuple[Link, ...]:
    return tuple(Link(link.start + by, link.end + by, link.url) for link in links)


def joined(texts: Iterable[tuple[str, Sequence[Link]]]) -> tuple[str, list[Link]]:
    """The texts with a blank line between them, and their links."""
    parts, moved, at = [], list[Link](), 0
    for text, links in texts:
        parts.append(text)
        moved += shifted(links, at)
        at += len(text) + 2
    return "\n\n".join(parts), moved


def relocated(before: str, links: Sequence[Link], after: str, clean: Callable[[str], str] = str) -> tuple[Link, ...]:
    """The links of `before` in `after`, which has the same lines in the same order, each as `clean` leaves it."""
    if not links or before == after:
        return tuple(links)
    cuts = {0, *(at for link in links for at in link.span), *(line.end() for line in re.finditer("\n", before))}
    starts, ends, done = {}, {}, 0
    for start, end in pairwise(sorted(cuts)):
        piece = clean(before[start:end]).strip()
        at = after.find(piece, done)
        starts[start], done = (done, done) if at < 0 else (at, at + len(piece))
        ends[end] = done
    moved = []
    for link in links:
        start, end = starts[link.start], ends[link.end]
        if words := after[start:end].lstrip():
            moved.append(Link(end - len(words), end, link.url))
    return tuple(moved)


def targets(links: Iterable[Link]) -> list[str]:
    """Equal for two readings of a text unless one of its links leads somewhere else."""
    return [_TOKEN.sub(r"\1", link.url) for link in links]


def served_links(links: Iterable[Link], text: str, masks: Sequence[Span], base: str) -> tuple[Link, ...]:
    """Those outside the masks, with their words, and resolved against the document's address."""
    shown = (link for link in links if not any(map(link.span.overlaps, masks)))
    return tuple(Link(link.start, link.end, _resolved(link.url, base), text[link.start : link.end]) for link in shown)


@lru_cache(maxsize=1 << 14)  # A search reads every link of its pages, and the same pages come up again.
def _resolved(url: str, base: str) -> str:
    if url.startswith((*_WEB, "mailto:")):
        return url
    # In a file, a path from the root is one of the site that the file is published on.
    is_beside = base.startswith("file:") and not url.startswith("/")
    return urljoin(base, url) if is_beside or base.startswith(_WEB) else url
