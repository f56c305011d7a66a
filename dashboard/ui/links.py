"""Links to what other pages show. Each reloads the dashboard, so a page's own lists use buttons."""

from ui.text import Html, page_link
from vouch.records import Citation


def source(source_id: str) -> Html:
    """For reviewers and admins: a reader has no Sources page."""
    return page_link("sources", source_id, source=source_id)


def document(document_id: str, label: str) -> Html:
    return page_link("library", label, document=document_id)


def cited(citation: Citation, label: str) -> Html:
    """Its document in the Library, at the span."""
    return page_link(
        "library", label, document=citation.document, cited=f"{citation.version}-{citation.start}-{citation.end}"
    )
