"""Articles as Markdown. Fetched words stay words: they make no link, image, heading or HTML."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import quote

from vouch.records import Sentence
from vouch.text.blocks import unwrap
from vouch.wiki.pages import Article, Link, Reference

# A code span is left alone, since Markdown reads nothing inside one.
_SPECIAL = re.compile(
    r"(?P<code>(?<!`)`[^`<>|\\]{1,200}`(?!`))|[\\`*_\[\]<>|~$#]|&(?=#?\w{1,32};)|:(?=//)|(?<=www)\.|@", re.IGNORECASE
)
_LIST_MARKER = re.compile(r"^(\d{1,9}(?=[.)])|(?=[-+=]))")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def escape(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: found["code"] or "\\" + found[0], _CONTROLS.sub("", unwrap(text)))
    return _LIST_MARKER.sub(r"\1\\", escaped)


def render_article(article: Article) -> str:
    return "\n\n".join(_blocks(article)) + "\n"


def render_index(entries: Sequence[tuple[Link, Sequence[Link]]], cards: Sequence[Link] = ()) -> str:
    """Each entry is a topic and its sub-topics."""
    lines = [line for top, below in entries for line in (f"- {_link(top)}", *(f"  - {_link(each)}" for each in below))]
    lines += ["", "## Entities", "", *(f"- {_link(card)}" for card in cards)] if cards else []
    return "\n".join(["# Wiki", "", *lines]) + "\n"


def _blocks(article: Article) -> Iterator[str]:
    numbers = {reference.document: number for number, reference in enumerate(article.references, 1)}
    yield f"# {escape(article.title)}"
    yield f"*{escape(article.scope)}*" + (f" Part of {_link(article.parent)}." if article.parent else "")
    yield from (f"> {escape(note)}" for note in article.notes)
    for section in article.sections:
        if section.title:
            yield f"## {escape(section.title)}"
        if section.main_article:
            yield f"Main article: {_link(section.main_article)}"
        for paragraph in section.paragraphs:
            label = f"**{escape(paragraph.label)}:** " if paragraph.label else ""
            yield label + " ".join(_cited(each, numbers) for each in paragraph.sentences)
    if article.conflicts:
        yield "## Where sources disagree"
        for conflict in article.conflicts:
            against = "".join(f"\n  - Against: {_attributed(each)}" for each in conflict.against)
            yield f"- {conflict.verdict.capitalize()}: {_attributed(conflict.claim)}{against}"
    yield from _listed("See also", (f"- {_link(link)}" for link in article.related))
    yield from _listed("References", (f"{numbers[each.document]}. {_reference(each)}" for each in article.references))
    yield from _listed("Left out", (f"- {_reference(each)}" for each in article.left_out))


def _listed(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if body := "\n".join(lines):
        yield f"## {heading}\n\n{body}"


def _cited(sentence: Sentence, numbers: Mapping[str, int]) -> str:
    urls = {numbers[citation.document]: citation.url for citation in sentence.citations}
    return " ".join([escape(sentence.text), *(_outside_link(f"\\[{number}\\]", url) for number, url in urls.items())])


def _attributed(sentence: Sentence) -> str:
    citation = sentence.citations[0]
    return f"{escape(sentence.text)} ({_outside_link(escape(citation.title or citation.url), citation.url)})"


def _reference(reference: Reference) -> str:
    return f"{_outside_link(escape(reference.title), reference.url)} ({escape(reference.source)}, {reference.tier})"


def _outside_link(text: str, url: str) -> str:
    if not url.startswith(("https://", "http://", "file://")):
        return text
    return f"[{text}]({quote(url, safe=':/?#@!$&*+,;=%')})"


def _link(link: Link) -> str:
    return f"[{escape(link.title)}]({link.id}.md)"
