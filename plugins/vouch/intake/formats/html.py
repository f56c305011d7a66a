"""HTML and XHTML."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lxml.cssselect import CSSSelector

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.formats.file import File
from vouch.intake.html.blocks import anchors_of, links_of, write
from vouch.intake.html.breadcrumbs import place_in_site
from vouch.intake.html.hidden import remove_unseen
from vouch.intake.html.main_content import content_blocks, layout_of
from vouch.intake.html.metadata import choose_title, read_about
from vouch.intake.html.streaming import complete_stream
from vouch.intake.html.threads import show_scriptless_posts
from vouch.intake.html.tree import Element, empty, parse, text_of
from vouch.records import Content

_PROLOGUE = r"(?:\s|<\?[^>]*+>|<!--(?:(?!-->).)*+-->)*+"
_WHOLE_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
_TAGS = (
    r"<(?:html|body|title|meta|link|script|style|main|article|section|div|h[1-6]|p|br|table|ul|ol|pre|a|b|span)[\s>/]"
)
_FRAGMENT = re.compile(_PROLOGUE + _TAGS, re.IGNORECASE | re.DOTALL)
_ANY_TAG = re.compile(_TAGS, re.IGNORECASE)
_LONGEST_EMPTY_FRAME_CHARS, _LONGEST_NOTICE_CHARS = 20, 200
_SENTENCE_END = re.compile(r"[.!?。](?:\s|$)")
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:please|must|need to) (?:enable|turn on) javascript|(?:site|page|app|application) (?:requires|needs) javascript"
    r"|javascript (?:is (?:required|disabled)|must be enabled)|^loading\W{0,3}$"
    r"|(?:work|function|run)s? (?:properly |correctly )?without javascript|enable javascript to",
    re.IGNORECASE,
)


def recognises(file: File) -> bool:
    start = file.text[:65_536]
    if _WHOLE_PAGE.match(start):
        return True
    if file.suffix in (".md", ".markdown", ".mdx", ".rst") or start.lstrip().startswith("# "):
        return False
    labelled = file.suffix in (".html", ".htm", ".xhtml") or "html" in (file.content_type or "")
    return bool(_FRAGMENT.match(start) or (labelled and _ANY_TAG.search(start)))


def _is_shell(root: Element) -> bool:
    """An application's empty frame, which tells a browser without scripts that it needs them."""
    frames = root.xpath("//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or self::app-root]")
    notices = " ".join(text_of(notice) for notice in root.iter("noscript"))
    has_empty_frame = any(len(text_of(frame)) < _LONGEST_EMPTY_FRAME_CHARS for frame in frames[:5])
    return has_empty_frame and bool(_ASKS_FOR_SCRIPTS.search(notices))


def read(file: File) -> list[Part]:
    return [Part(read_page(parse(file.text), file.ignore))]


def read_page(root: Element, ignore: Sequence[str]) -> Content:
    """`ignore` has the selectors of what to leave out."""
    complete_stream(root)
    about, layout, scripted = read_about(root), layout_of(root), root.find(".//script") is not None
    is_shell, place = _is_shell(root), place_in_site(root)
    if layout == "thread":
        show_scriptless_posts(root)
    for selector in ignore:
        empty(element for element in CSSSelector(selector, translator="html")(root) if element is not root)
    hidden = remove_unseen(root)
    blocks = content_blocks(root, layout)
    text = write(blocks)
    only_labels = is_shell and not _SENTENCE_END.search(text)
    if scripted and len(text) < _LONGEST_NOTICE_CHARS and (not text or only_labels or _ASKS_FOR_SCRIPTS.search(text)):
        raise ExtractError(
            Cause.NEEDS_JAVASCRIPT, "It shows no text without JavaScript. Look for a feed or a plain copy."
        )
    title = choose_title(about.title, [text_of(headline) for headline in root.iter("h1")], blocks)
    metadata = about.metadata | place.as_metadata(title)
    metadata |= {"page title": about.title} if about.title not in ("", title) else {}
    content = Content(title, text, tuple(hidden), metadata, about.authors, about.published_at, media_type="text/html")
    return replace(content, anchors=anchors_of(blocks), links=links_of(blocks))
