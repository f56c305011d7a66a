"""Put together a page that React streamed, whose body comes last and is moved into place by a script."""

import re

from lxml import etree

from vouch.intake.attempts import Cause, ExtractError
from vouch.intake.html.tree import Element, text_of

_MOVE = re.compile(r'\$R([CRS])\("([^"]+)","([^"]+)"')
_LEAST_OWN_CHARS = 200


def complete_stream(root: Element) -> None:
    """Raises ExtractError if little but a placeholder has come."""
    moves = [move for script in root.iter("script") for move in _MOVE.findall(script.text or "")]
    by_id = {element.get("id"): element for element in root.xpath("//*[@id]")} if moves else {}
    for kind, *ids in moves:
        place, segment = (by_id.pop(id, None) for id in (reversed(ids) if kind == "S" else ids))
        if place is None or segment is None or place.tag != "template" or segment in place.iterancestors():
            continue
        if kind != "S":
            _drop_fallback(place)
        place.tag, place.text = "div" if len(segment) else "span", segment.text
        place.extend(list(segment))
        segment.text = None
    waiting = [
        each
        for each in root.xpath("//comment()[. = '$?' or . = '$!']/following-sibling::*[1]")
        if each.tag == "template"
    ]
    for place in waiting:
        _drop_fallback(place)
    if waiting:
        main = next(root.iter("main"), root.find("body"))
        prose = main.xpath(".//*[self::p or self::li or self::pre or self::td][not(ancestor::*[@hidden or self::nav])]")
        if sum(len(text_of(each)) for each in prose) < _LEAST_OWN_CHARS:
            raise ExtractError(Cause.NEEDS_JAVASCRIPT, "Only its placeholder came. Look for a feed or a plain copy.")


def _drop_fallback(place: Element) -> None:
    """What follows the template, up to the comment that closes its boundary."""
    depth, place.tail = 0, None
    for sibling in list(place.itersiblings()):
        if sibling.tag is etree.Comment:
            depth += {"/$": -1, "$": 1, "$?": 1, "$!": 1}.get(sibling.text, 0)
            if depth < 0:
                return
        place.getparent().remove(sibling)
