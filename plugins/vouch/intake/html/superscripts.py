"""Replace `sup` and `sub` elements with text that means the same."""

from lxml import etree

from vouch.intake.html.blocks import BREAKING
from vouch.intake.html.tree import Element, empty
from vouch.intake.notation import CONTEXT_CHARS, subscript, superscript

_WRITERS = {"sup": superscript, "sub": subscript}


def write_superscripts(body: Element) -> None:
    if not (scripts := list(body.iter(*_WRITERS))):
        return
    for script in reversed(scripts):
        _join_to_next(script)
    written: dict[Element, str] = {}
    text = ""  # The end of the line so far, or all of the open script.
    outer: list[str] = []
    for event, element in etree.iterwalk(body, events=("start", "end")):
        if element.tag in _WRITERS and event == "start":
            outer.append(text[-CONTEXT_CHARS:])
            text = ""
        elif element.tag in _WRITERS:
            script, text = text, outer.pop()
            # Small print may hold whole paragraphs, which keep their shape.
            if len(script) < CONTEXT_CHARS and next(element.iter(*BREAKING, "br"), None) is None:
                script = written[element] = _written(element, text, script)
            text += script
        elif element.tag in BREAKING or element.tag == "br":
            text = ""
        text = (text + ((element.text if event == "start" else element.tail) or ""))[-CONTEXT_CHARS:]
    for element, script in written.items():
        empty([element])
        element.tag, element.text = "span", script


def _join_to_next(script: Element) -> None:
    """Editors split one exponent into its sign and its digits."""
    following = script.getnext()
    if following is not None and following.tag == script.tag and not script.tail:
        script.tail, following.tail, following.tag = following.tail, None, "span"
        script.append(following)


def _written(element: Element, before: str, script: str) -> str:
    after, following = _text_after(element), element.getnext()
    if element.tag == "sup" and after.strip() in ("/", "⁄") and following is not None and following.tag == "sub":
        return f" {script}" if before[-1:].isdigit() else script
    if element.tag == "sup" and script.strip().isdecimal() and element.xpath("boolean(.//a[@href]|parent::a[@href])"):
        is_all_of_link = element.getparent().tag != "a" or not element.getparent().text
        if is_all_of_link:
            return f"[{script.strip()}]"
    return _WRITERS[element.tag](before, script, after)


def _text_after(element: Element) -> str:
    while not element.tail:
        if (following := element.getnext()) is not None:
            return "" if following.tag in (*BREAKING, *_WRITERS) else next(following.itertext(), "")[:CONTEXT_CHARS]
        if (element := element.getparent()) is None or element.tag in BREAKING:
            return ""
    return str(element.tail[:CONTEXT_CHARS])
