"""Papers from arXiv's API, by a query or by ids."""

import re
from collections.abc import Iterable

_API = "https://export.arxiv.org/api/query"
_ID = re.compile(
    r"(?:arxiv: ?|(?:https?://(?:dx\.)?doi\.org/)?10\.48550/arxiv\.|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(?:(?P<new>\d\d(?:0[1-9]|1[0-2])\.\d{4,5})|(?P<archive>[a-z-]{2,16})(?:\.[a-z-]{2,12})?/(?P<old>\d\d(?:0[1-9]|1[0-2])\d{3}))"
    r"(?:v\d{1,3})?(?:\.pdf)?/?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)


def parse_id(text: str) -> str | None:
    """The paper that an id, a DOI or an arxiv.org address names, without `vN`: versions are one document."""
    found = _ID.fullmatch(text.strip())
    return found and (found["new"] or f"{found['archive'].lower()}/{found['old']}")


def url_for_ids(ids: Iterable[str]) -> str:
    """The `url` of a source that holds just these papers."""
    return f"{_API}?id_list={','.join(ids)}"
