"""Articles as Markdown. Fetched words stay words: they make no link, image, heading or HTML."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from urllib.parse import quote

from vouch.records import Sentence
from vouch.text.blocks import unfenced, unwrap
from vouch.wiki.labels import without_number
from vouch.wiki.pages import Article, Link, Paragraph, Reference, Section

# A code span is left alone, since Markdown reads nothing inside one.
_SPECIAL = re.compile(
    r"(?P<code>(?<!`)`[^`<>|\\]{1,200}`(?!`))|(?P<mark>[\\`*\[\]#]|(?<![^\W_])_|_(?![^\W_]))"
    r"|[<>|~$@]|&(?=#?\w{1,32};)|:(?=//)|(?<=www)\.|\{(?=[:#.])",
    re.IGNORECASE,
)
_LIST_MARKER = re.compile(r"^(\d{1,9}(?=[.)])|(?=[-+]))")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}

PathOf = Callable[[str], str]


def escape(text: str) -> str:
    """MkDocs' Markdown knows fewer backslash escapes than CommonMark, so the other characters become entities."""

    def escaped(found: re.Match[str]) -> str:
        return found["code"] or (f"\\{found[0]}" if found["mark"] else _ENTITIES.get(found[0], f"&#{ord(found[0])};"))

    return _LIST_MARKER.sub(r"\1\\", _SPECIAL.sub(escaped, _CONTROLS.sub("", unwrap(text))))


def render_article(article: Article, path_of: PathOf = "{}.md".format) -> str:
    """`path_of` gives the file of another article."""
    return "\n\n".join(_blocks(article, path_of)) + "\n"


def render_index(
    entries: Sequence[tuple[Link, Sequence[Link]]],
    cards: Sequence[Link],
    unplaced: Sequence[Reference],
    path_of: PathOf,
) -> str:
    """Each entry is a topic and its sub-topics."""
    tree = [
        f"{indent}- {_link(link, path_of)}"
        for top, below in entries
        for indent, link in (("", top), *(("    ", each) for each in below))
    ]
    parts = ["# Wiki", *filter(None, ["\n".join(tree)])]
    parts += _listed("In no topic", (f"- {_reference(each)}" for each in unplaced))
    parts += _listed("Entities", (f"- {_link(card, path_of)}" for card in cards))
    return "\n\n".join(parts) + "\n"


def _blocks(article: Article, path_of: PathOf) -> Iterator[str]:
    numbers = {reference.document: number for number, reference in enumerate(article.references, 1)}
    yield f"# {escape(article.title)}"
    yield f"*{escape(article.scope)}*" + (f" Part of {_link(article.parent, path_of)}." if article.parent else "")
    yield from (f"> {escape(note)}" for note in article.notes)
    for section in article.sections:
        if section.title:
            yield f"## {_link(section.main_article, path_of) if section.main_article else escape(section.title)}"
        if section.scope:
            yield f"*{escape(section.scope)}*"
        if section.columns:
            yield _table(section, numbers)
        else:
            yield from (block for paragraph in section.paragraphs for block in _paragraph(paragraph, numbers))
    if article.conflicts:
        yield "## Where sources disagree"
        for conflict in article.conflicts:
            against = "".join(f"\n    - Against: {_attributed(each)}" for each in conflict.against)
            yield f"- {conflict.verdict.capitalize()}: {_attributed(conflict.claim)}{against}"
    yield from _listed("See also", (f"- {_link(link, path_of)}" for link in article.related))
    yield from _listed("References", (f"{numbers[each.document]}. {_reference(each)}" for each in article.references))
    yield from _listed("More pages", (f"- {_reference(each)}" for each in article.left_out))


def _paragraph(paragraph: Paragraph, numbers: Mapping[str, int]) -> Iterator[str]:
    """A step's number is set as text, since MkDocs would count from one again after each block of code."""
    label = f"**{escape(paragraph.label)}**" if paragraph.label else ""
    for at, (marker, sentences) in enumerate(paragraph.blocks):
        is_code = "\n" in sentences[0].text
        if label and not at and (marker or is_code):
            yield label
        if is_code:
            code = _CONTROLS.sub("", unfenced(sentences[0].text))
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
            yield f"{fence}\n{code}\n{fence}"
        else:
            opening = (
                f"**{marker}**" if marker[:1].isdigit() else "-" if marker else "" if at or not label else f"{label}:"
            )
            yield " ".join(filter(None, [opening, *_cited(sentences, numbers)]))


def _table(section: Section, numbers: Mapping[str, int]) -> str:
    rows = [[*section.columns, "Page"], ["---"] * (len(section.columns) + 1)]
    for sentence in section.sentences:
        name, *rest = sentence.citations
        cells = [escape(each.quote) for each in rest] + [""] * (len(section.columns) - len(sentence.citations))
        title = without_number(name.title or name.url)
        page = _outside_link(
            f"\\[{numbers[name.document]}\\]" if name.quote in title else escape(title), name.link or name.url
        )
        rows.append(
            [
                _code(name.quote),
                *cells,
                page,
            ]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _code(names: str) -> str:
    """In a table a code span cannot hold a bar, so such a name is set in HTML."""
    each_name = (unwrap(each).replace("`", "") for each in names.split("\n\n"))
    return ", ".join(
        f"<code>{escape(each)}</code>" if re.search(r"[<>|\\]", each) else escape(f"`{each}`") for each in each_name
    )


def _listed(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if body := "\n".join(lines):
        yield f"## {heading}\n\n{body}"


def _cited(sentences: Sequence[Sentence], numbers: Mapping[str, int]) -> Iterator[str]:
    """A run of sentences from one document has its number once, at the end."""
    for _, run in groupby(sentences, lambda each: {cited.document for cited in each.citations}):
        own = list(run)
        yield from (escape(each.text) for each in own)
        urls = {numbers[cited.document]: cited.link or cited.url for cited in own[0].citations}
        yield from (_outside_link(f"\\[{number}\\]", url) for number, url in urls.items())


def _attributed(sentence: Sentence) -> str:
    citation = sentence.citations[0]
    return f"{escape(sentence.text)} ({_outside_link(escape(citation.title or citation.url), citation.url)})"


def _reference(reference: Reference) -> str:
    return f"{_outside_link(escape(reference.title), reference.url)} ({escape(reference.source)}, {reference.tier})"


def _outside_link(text: str, url: str) -> str:
    if not url.startswith(("https://", "http://", "file://")):
        return text
    return f"[{text}]({quote(url, safe=':/?#@!$&*+,;=%')})"


def _link(link: Link, path_of: PathOf) -> str:
    return f"[{escape(link.title)}]({path_of(link.id)})"
