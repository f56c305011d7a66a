"""The files of a wiki folder: an MkDocs project with readable names, and each article under its id as well."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial

import yaml
from slugify import slugify

from vouch.wiki.markdown import render_article, render_index
from vouch.wiki.pages import Link
from vouch.wiki.shelf import Shelf

CONFIGURATION = "mkdocs.yml"
# Only a file that has these words is ever replaced or removed under a readable name.
MARK = "Written by Vouch, which replaces this file."
_FOLDERS = {"topic": "topics", "entity": "entities"}
_LONGEST_SLUG = 80


class Site:
    """Paths are relative to the wiki's folder."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    @cached_property
    def paths(self) -> dict[str, str]:
        """By article, within `docs/`. Of two with one title, the later has its number added."""
        found: dict[str, str] = {}
        taken = {"index", "readme"}
        for key, summary in self._shelf.summaries.items():
            slug = slugify(summary.title, max_length=_LONGEST_SLUG, word_boundary=True) or key
            while f"{summary.kind}/{slug}" in taken or slug in taken:
                slug += f"-{key.rpartition('-')[2]}"
            taken.add(f"{summary.kind}/{slug}")
            found[key] = f"{_FOLDERS[summary.kind]}/{slug}.md"
        return found

    def article_files(self, key: str) -> dict[str, Callable[[], str]]:
        article = cache(partial(self._shelf.article, key))
        return {
            f"{key}.md": lambda: render_article(article(), _by_id),
            f"docs/{self.paths[key]}": lambda: _marked(render_article(article(), lambda id: f"../{self.paths[id]}")),
        }

    def other_files(self) -> dict[str, str]:
        index = partial(render_index, self._topics, self._cards, self._shelf.unplaced())
        return {
            "index.md": index(_by_id),
            "docs/index.md": _marked(index(self.paths.__getitem__)),
            CONFIGURATION: f"# {MARK}\n{yaml.safe_dump(self._configuration(), sort_keys=False, allow_unicode=True)}",
        }

    def files(self) -> Iterator[tuple[str, str]]:
        for key in self.paths:
            yield from ((name, render()) for name, render in self.article_files(key).items())
        yield from self.other_files().items()

    def _configuration(self) -> Mapping[str, object]:
        def entry(link: Link) -> dict[str, str]:
            return {_in_a_menu(link.title): self.paths[link.id]}

        topics = [
            {_in_a_menu(top.title): [entry(each) for each in (top, *below)]} if below else entry(top)
            for top, below in self._topics
        ]
        return {
            "site_name": "Wiki",
            # Outside this folder, which a withdrawal has to leave clean.
            "site_dir": "../wiki-site",
            "use_directory_urls": False,
            # Highlighting would be fetched from another host.
            "theme": {"name": "readthedocs", "highlightjs": False},
            "not_in_nav": "/entities/",
            "nav": [{"Contents": "index.md"}, *topics],
        }

    @cached_property
    def _topics(self) -> list[tuple[Link, tuple[Link, ...]]]:
        return [(top, self._shelf.subtopics(top.id)) for top in self._tops("topic")]

    @cached_property
    def _cards(self) -> list[Link]:
        return self._tops("entity")

    def _tops(self, kind: str) -> list[Link]:
        shelf = self._shelf
        keys = (key for key, each in shelf.summaries.items() if each.kind == kind and not shelf.parent(key))
        return sorted(shelf.links(keys), key=lambda link: link.title.casefold())


def _by_id(key: str) -> str:
    return f"{key}.md"


def _marked(text: str) -> str:
    return f"{text}\n<!-- {MARK} -->\n"


def _in_a_menu(title: str) -> str:
    """MkDocs' themes write a menu's titles into the page as HTML."""
    return re.sub(r"[&<>\"']", lambda found: f"&#{ord(found[0])};", title)
