"""Markdown, as a reader sees it once it is rendered. Lines stay broken where they were."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from vouch.intake.attempts import Part
from vouch.intake.dates import parse_date
from vouch.intake.formats.file import File
from vouch.intake.formats.mdx import is_mdx, without_components
from vouch.intake.formats.obsidian import without_comments
from vouch.intake.formats.plain import first_line_title
from vouch.intake.html.fragments import read_fragment
from vouch.records import Content

if TYPE_CHECKING:
    from markdown_it.token import Token

_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w-]* *[:=].{0,20000}?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w[\w-]*) *[:=](.*(?:\n[ -].*)*)", re.MULTILINE)
_OPENING_HEADING = re.compile(r"\s*+#{1,3} \S.*\n(?!#)")
_TAG = re.compile(r"</?([a-zA-Z][\w-]*)(\s[^<>=]*=)?")
_CLOSING_TAG = re.compile(r"</(\w+)")
_ELEMENTS = """a abbr article aside b big blockquote body br caption center cite code dd del details dialog div dl dt em
figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr html i iframe img ins kbd li main mark nav noscript ol p
picture pre q s samp script section small source span strong style sub summary sup svg table tbody td template tfoot
th thead tr tt u ul var video strike
math annotation menclose mfenced mfrac mi mn mo mover mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext
mtr munder munderover semantics"""
_HTML = frozenset(_ELEMENTS.split())
_SWALLOWING = "script style iframe template noscript dialog svg video textarea title s del strike math annotation"


def recognises(file: File) -> bool:
    if not file.text:
        return False
    if file.suffix in _SUFFIXES or "markdown" in (file.content_type or ""):
        return True
    # A script's comments look like headings, so a file that is named as something else is left as it is.
    unnamed = file.suffix in ("", ".txt") or file.url is not None
    return unnamed and bool(_FRONT_MATTER.match(file.text) or _OPENING_HEADING.match(file.text))


def read(file: File) -> list[Part]:
    front = _FRONT_MATTER.match(file.text)
    fields = {name.lower(): value.strip() for name, value in _FIELD.findall(front[2])} if front else {}
    content = read_markdown(file.text[front.end() if front else 0 :], named_mdx=file.suffix == ".mdx")
    authors = re.split(r",|(?:^|\n) *- ", (fields.get("author") or fields.get("authors", "")).strip("[]"))
    content = replace(
        content,
        title=_unquoted(fields.get("title", "")) or content.title or first_line_title(content.text),
        metadata={**fields, **content.metadata},
        authors=tuple(map(_unquoted, authors)),
        published_at=parse_date(_unquoted(fields.get("date", ""))),
        media_type="text/markdown",
    )
    return [Part(content)]


def read_markdown(text: str, *, named_mdx: bool = False) -> Content:
    markup, comments = _render(text, named_mdx or is_mdx(text))
    content = read_fragment(markup)
    return replace(content, hidden=(*content.hidden, *comments))


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if value[:1] == value[-1:] and value[:1] in "\"'" else value.removeprefix(">").removeprefix("|")


def _render(text: str, has_components: bool) -> tuple[str, list[str]]:
    """The HTML, and the comments: Obsidian's, and the titles of link definitions, which others use as comments."""
    from markdown_it import MarkdownIt

    from vouch.intake.formats.markdown_dialects import dialects

    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100}).enable(["table", "strikethrough"])
    if has_components:  # In MDX, an indent is only for the eye.
        text, parser = without_components(text), parser.disable("code")
    text, comments = without_comments(text, parser.parse(text)) if "%%" in text else (text, [])
    parser.use(dialects, text)
    found: dict[str, Any] = {}
    tokens = parser.parse(text, found)
    # A tag that is only mentioned, and so never closed, would swallow the rest of the text.
    unclosed = set(_SWALLOWING.split()) - set(_CLOSING_TAG.findall(text.lower()))
    slugs = Counter[str]()
    for token, inside in pairwise(tokens):
        if token.type == "heading_open" and not token.attrGet("id"):  # As GitHub, GitLab and editors name a heading.
            words = "".join(child.content for child in inside.children or () if child.type != "html_inline")
            slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            token.attrSet("id", f"{slug}-{slugs[slug]}" if slugs[slug] else slug)
            slugs[slug] += 1
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)
        elif token.type == "html_block" and _is_placeholder(token.content, unclosed):
            token.content = f"<p>{escape(token.content)}</p>"
        elif token.children:
            _keep_literal_marks(token.children, unclosed)
    definitions = [*found.get("references", {}).values(), *found.get("duplicate_refs", ())]
    comments += [link["title"] for link in definitions]
    return parser.renderer.render(tokens, parser.options, found), comments


def _keep_literal_marks(tokens: Sequence["Token"], unclosed: set[str]) -> None:
    """`<name>`, `2*3*4` and `__init__` are meant as they are written."""
    opened = []
    for index, token in enumerate(tokens):
        if token.type == "html_inline" and _is_placeholder(token.content, unclosed):
            token.type = "text"
        elif token.type in ("em_open", "strong_open"):
            opened.append(index)
        elif token.type in ("em_close", "strong_close") and opened:
            start = opened.pop()
            before = tokens[start - 1].content[-1:] if start else ""
            dunder = token.markup == "__" and index == start + 2 and re.fullmatch("[a-z_]+", tokens[start + 1].content)
            if dunder or (before.isascii() and before.isalnum() and token.markup == "*"):
                for mark in (tokens[start], token):
                    mark.type, mark.content = "text", mark.markup


def _is_placeholder(markup: str, unclosed: set[str]) -> bool:
    tag = _TAG.match(markup.lstrip())
    name = tag[1].lower() if tag else ""
    return name in unclosed or bool(tag and name not in _HTML and not tag[2] and " hidden" not in markup[:200])
