"""A source's `include` and `exclude`, which are written as in .gitignore."""

from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from vouch.catalogue.entries import Source
from vouch.catalogue.scope import folder_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def selects(source: Source, *paths: str) -> bool:
    """`paths` are the ways to write one document's path within the source."""
    if source.include and not any(map(patterns(source.include).match_file, paths)):
        return False
    return not (source.exclude and any(map(patterns(source.exclude).match_file, paths)))


def selects_page(source: Source, url: str) -> bool:
    """A page's path counts from its host, or from the folder of the source's own address."""
    path, folder = (unquote(urlsplit(each).path) for each in (url, folder_of(source.url)))
    return selects(source, path.lstrip("/"), path.removeprefix(folder).lstrip("/"))


@lru_cache(maxsize=256)
def patterns(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    """Raises ValueError for a line that is no pattern."""
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)
