"""Read whole documents, as they are served."""

from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

from vouch.access.served import served_document
from vouch.answer.feedback import note_read
from vouch.catalogue.sync import sync
from vouch.errors import NotFoundError
from vouch.records import Document, Link, ServedText, Span, User
from vouch.store.documents import served_documents
from vouch.text.outline import outline
from vouch.text.passages import SEPARATOR, path_of
from vouch.workspace import Workspace

_HEADINGS_LISTED, _HEADING_CHARS = 50, 80


@dataclass(frozen=True)
class ServedDocument(Document):
    """`text` is masked at equal length, so citations' offsets hold in it."""

    text: str
    links: tuple[Link, ...] = ()


def list_served(ws: Workspace, user: User | None, source_id: str | None = None) -> list[Document]:
    sync(ws, strict=False)
    with ws.store.read() as db:
        return served_documents.list_served(db, user, source_id)


def read_served(ws: Workspace, user: User | None, reference: str, *, door: str) -> ServedDocument:
    """The document with this id or URL, which counts as opened."""
    return read_section(ws, user, reference, door=door)[0]


def read_section(
    ws: Workspace, user: User | None, reference: str, section: str | None = None, *, door: str
) -> tuple[ServedDocument, Span]:
    """The document, and the span of the section that is named, or that `reference` links to, or else of all of it."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        document, served = served_document(db, user, reference)
    note_read(ws, user, [served.version_id], door)
    return ServedDocument(**vars(document), text=served.text, links=served.links), _span_of(served, section, reference)


def _span_of(served: ServedText, section: str | None, reference: str) -> Span:
    text, anchor = served.text, unquote(section or reference.partition("#")[2]).removeprefix("#")
    if not anchor:
        return Span(0, len(text))
    pages = dict(enumerate(pairwise([*served.page_starts, len(text)]), 1))
    if page := next((span for number, span in pages.items() if anchor == f"page={number}"), None):
        return Span(*page)
    nodes = outline(text)
    at = next((at for at, id in served.anchors if id == anchor), None)
    paths = {node: path_of(served.title, text, node) for node in nodes if node.is_label}
    wanted = f"{SEPARATOR}{section}".casefold()
    fitting = (
        node
        for node, path in paths.items()
        if (node.span.end > at if at is not None else f"{SEPARATOR}{path}".casefold().endswith(wanted))
    )
    if label := next(fitting, None):
        return Span(label.span.start, max(node.span.end for node in nodes if label.span in node.path))
    if section:
        headings = [node.span.of(text)[:_HEADING_CHARS] for node in paths if node.kind == "heading"][:_HEADINGS_LISTED]
        raise NotFoundError(f"That document has no such section. Its headings are: {'; '.join(headings) or 'none'}.")
    return Span(0, len(text))
