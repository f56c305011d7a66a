"""Parse HTML into an lxml tree, and remove elements from it."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from vouch.intake.attempts import Cause, ExtractError

Element = Any  # lxml ships no types.

_DEEPEST_NESTING = 2000
_XML_DECLARATION = re.compile(r"\s*<\?xml[^>]{0,200}>")
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|meta|link|input|col|wbr)\b)([a-zA-Z][\w:]{0,30})(\s[^<>]{0,2000}?)?/>")
# Browsers show what follows these; the parser would drop it.
_CLOSING = re.compile(r"</(?:body|html)\s{0,9}>", re.IGNORECASE)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0e-\x1f\ufffe\uffff\ud800-\udfff]")
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0{0,8}(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0{0,8}(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)


def parse(markup: str) -> Element:
    """The `html` element, which always has a `body`. Nothing is fetched and no declared entity is expanded."""
    declaration = _XML_DECLARATION.match(markup)
    markup = markup[declaration.end() if declaration else 0 :]
    if declaration or "/1999/xhtml" in markup[:1000]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    markup = _CONTROL_REFERENCE.sub("", storable(_CLOSING.sub("", markup)))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_pis=True, collect_ids=False)
    root = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    if parser.error_log.filter_from_fatals():
        raise ExtractError(Cause.UNREADABLE, f"Its markup is nested more than {_DEEPEST_NESTING} deep.")
    root = etree.Element("html") if root is None else root
    root.extend([*root.itersiblings(preceding=True), *root.itersiblings()])  # Comments outside `html`.
    if root.find("body") is None:
        etree.SubElement(root, "body")
    # The parser leaves elements that it does not know in an unclosed head, where a browser would begin the body.
    strays = root.xpath("head/*[not(self::title|self::meta|self::link|self::style|self::script|self::base)]")
    root.find("body")[:0] = strays
    return root


def storable(text: str) -> str:
    """Without the control characters that lxml refuses."""
    return _NOT_XML.sub("", text.replace("\x0c", "\n"))


def whole_number(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 10 else default


def classes_of(element: Element) -> set[str]:
    return set((element.get("class") or "").split())


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def empty(elements: Iterable[Element]) -> None:
    """Take out what these elements hold, and keep the text that follows them."""
    for element in list(elements):
        element.clear(keep_tail=True)
