"""Take out of a tree whatever a reader cannot see, or sees struck out."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from lxml import etree
from tinycss2.color4 import Color, parse_color

from vouch.intake.html.disclosures import open_disclosures
from vouch.intake.html.formulas import keep_one_rendering
from vouch.intake.html.styles import Style, styles_of
from vouch.intake.html.tree import Element, classes_of, empty

Colour = tuple[float, float, float, float]  # Red, green and blue to 255, and opacity to 1.

_NEVER_SHOWN = frozenset({"template", "noscript", "noframes", "noembed", "datalist", "iframe", "object", "canvas"})
# These classes mean the same in every framework, so their stylesheet need not be fetched.
_HIDING_CLASSES = frozenset({"hidden", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"})
_STRIKING_CLASSES = frozenset({"line-through", "text-decoration-line-through", "strike", "strikethrough"})
_SCRIPT_TAGS = {"super": "sup", "sub": "sub"}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|not-sr-only)")
_LENGTH = re.compile(r"([+-]?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))(px|pt|r?em|%|v[wh]|in|cm|mm|)")
_PIXELS = {"": 1, "px": 1, "pt": 1.33, "em": 16, "rem": 16, "%": 0.16, "vw": 13, "vh": 8, "in": 96, "cm": 38, "mm": 3.8}
_OFF_SCREEN_PX, _FAR_RIGHT_PX, _SMALLEST_PRINT_PX = 900, 4500, 3
_FAINTEST, _OPAQUE = 0.06, 0.9  # Opacities.
_LEAST_CONTRAST = 16  # Of 255, in some channel.
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]{0,3}){4}\)|inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)?\)")
_SHRUNK = re.compile(r"scale[xy]?\(0(?:\.0\d?)?[,)]|translate(?:[xy]|3d)?\(-\d{4,9}px")
_LOOKS = ("color", "background", "background-color", "font-size", "text-decoration")  # Opening a panel leaves these.
_WHITE: Colour = (255, 255, 255, 1)


@dataclass(frozen=True)
class _Look:
    """What text inherits. A colour is None when it cannot be known."""

    colour: Colour | None = None
    background: Colour | None = _WHITE
    background_assumed: bool = True
    invisible: bool = False
    tiny: bool = False

    @property
    def blends_in(self) -> bool:
        if self.colour is None or self.background is None:
            return False
        return all(abs(a - b) <= _LEAST_CONTRAST for a, b in zip(self.colour[:3], self.background, strict=False))


def remove_unseen(root: Element) -> list[str]:
    """Empty what is not shown or is struck out, and return its text. Spans styled as `sup` or `sub` become those."""
    keep_one_rendering(root)
    outside_styles = bool(root.xpath("//link[contains(@rel, 'stylesheet')]"))
    hidden = [comment.text or "" for comment in root.iter(etree.Comment)]
    etree.strip_elements(root, etree.Comment, with_tail=False)
    styles = styles_of(root)  # While every element is still there, since selectors count siblings.
    etree.strip_elements(root, "script", "style", with_tail=False)
    body = root.find("body")
    for panel in open_disclosures(root, lambda control: not _is_not_shown(control, styles.get(control, {}))):
        styles[panel] = {name: value for name, value in styles.get(panel, {}).items() if name in _LOOKS}
    # A page that hides its whole body is waiting for a script to show it.
    look = _inherit(_inherit(_Look(), root, styles.get(root, {})), body, styles.get(body, {}))
    waiting = [(body, replace(look, invisible=False))]
    faded: list[tuple[Element, bool]] = []
    struck: list[Element] = []
    while waiting:
        element, look = waiting.pop()
        if look.invisible or look.tiny or (look.colour and (look.blends_in or look.colour[3] < _FAINTEST)):
            faded.append((element, look.blends_in and look.background_assumed))
        for child in reversed(element):
            style = styles.get(child, {})
            if _is_not_shown(child, style):
                hidden.append(_spaced_text(child))
                empty([child])
                continue
            if _is_struck(child, style):
                struck.append(child)
                continue
            if style and child.tag in ("span", "font"):
                child.tag = _SCRIPT_TAGS.get(style.get("vertical-align", ""), child.tag)
            inherited = look
            if outside_styles and look.colour and (child.get("class") or child.tag == "a"):
                inherited = replace(look, colour=None)  # A stylesheet that was not read may colour it.
            if style or child.get("color") or child.get("bgcolor"):
                inherited = _inherit(inherited, child, style)
                if outside_styles and inherited.background_assumed and child.get("class"):
                    inherited = replace(inherited, colour=None)
            waiting.append((child, inherited))
    return hidden + _remove_faded(body, faded, outside_styles) + _remove_struck(struck)


def _is_struck(element: Element, style: Style) -> bool:
    if element.tag == "del":
        return True
    if "text-decoration" in style:
        return "line-through" in style["text-decoration"]
    return element.tag in ("s", "strike") or not _STRIKING_CLASSES.isdisjoint(classes_of(element))


def _remove_struck(elements: list[Element]) -> list[str]:
    """Their tags stay, so that a table keeps its columns and a list its numbers."""
    hidden: list[str] = []
    for following, element in pairwise([None, *elements]):  # Siblings were found last to first.
        text = _spaced_text(element)
        if following is not None and element.getnext() is following and not (element.tail or "").strip():
            hidden[-1] = text + (element.tail or "") + hidden[-1]  # One phrase, split by its markup.
        else:
            hidden.append(text)
        for node in element.iterdescendants():
            node.text = node.tail = None
        element.text = " " if text[:1].isspace() and text[-1:].isspace() else None
    return hidden


def _remove_faded(body: Element, faded: list[tuple[Element, bool]], outside_styles: bool) -> list[str]:
    pale_chars = sum(len(text) for element, assumed in faded if assumed for text in element.xpath("text()"))
    # Mostly white text means a dark background, set where it cannot be read.
    dark_page = outside_styles and pale_chars and pale_chars * 2 > len(body.xpath("string()"))
    chosen = dict.fromkeys(element for element, assumed in faded if not (assumed and dark_page))
    hidden = [_spaced_text(element) for element in chosen if element.getparent() not in chosen and _own_words(element)]
    hidden += [" ".join(element.xpath("text()")) for element in chosen if element.getparent() in chosen]
    for element in chosen:
        element.text = element.text and " "
        for child in element:
            child.tail = child.tail and " "
    return hidden


def _own_words(element: Element) -> bool:
    return any(text.strip() for text in element.xpath("text()"))


def _spaced_text(element: Element) -> str:
    """Inline markup must not split a hidden word, nor blocks run together."""
    for block in element.iter("p", "div", "li", "br", "td", "th", "h1", "h2", "h3", "h4"):
        if block is not element:
            block.tail = f" {block.tail or ''}"
    return "".join(element.itertext())


def _is_not_shown(element: Element, style: Style) -> bool:
    if element.tag in _NEVER_SHOWN or (element.tag == "dialog" and element.get("open") is None):
        return True
    if element.get("hidden", "until-found") != "until-found":
        return True
    classes = element.get("class")
    if classes and not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes):
        return "display" not in style or _hides(style)
    return bool(style) and _hides(style)


def _hides(style: Style) -> bool:
    if style.get("display") == "none" or style.get("content-visibility") == "hidden":
        return True
    return _is_off_screen(style) or _is_cut_away(style) or _has_vanished(style)


def _is_off_screen(style: Style) -> bool:
    placed = ("left", "right", "top") if style.get("position") in ("absolute", "fixed", "relative") else ()
    offsets = [_pixels(style.get(name)) or 0 for name in (*placed, "margin-left", "margin-top", "text-indent")]
    return min(offsets) <= -_OFF_SCREEN_PX or (bool(placed) and offsets[0] >= _FAR_RIGHT_PX)


def _is_cut_away(style: Style) -> bool:
    sizes = [style.get(name, "") for name in ("height", "max-height", "width", "max-width")]
    flat = [size for size in sizes if (px := _pixels(size)) is not None and px <= (0 if "%" in size else 1)]
    cut = style.get("overflow", style.get("overflow-y")) in ("hidden", "clip")
    padded = any(_pixels(style.get(name)) for name in ("padding-top", "padding-bottom"))
    if (flat and cut and not padded) or (_pixels(style.get("width")) == 0 == _pixels(style.get("height"))):
        return True
    return bool(_CLIPPED.match(style.get("clip", "") + style.get("clip-path", "")))


def _has_vanished(style: Style) -> bool:
    """It is transparent or shrunk to nothing, and no animation will bring it in."""
    if any(name in style for name in ("transition", "animation", "animation-name")):
        return False
    opacity = _LENGTH.fullmatch(style.get("opacity", ""))
    transparent = opacity and float(opacity[1]) / (100 if opacity[2] else 1) < _FAINTEST
    return bool(transparent or _SHRUNK.search(style.get("transform", "")))


def _inherit(look: _Look, element: Element, style: Style) -> _Look:
    colour = style.get("-webkit-text-fill-color") or style.get("color") or element.get("color") or element.get("text")
    if colour and colour != "inherit":
        look = replace(look, colour=_colour(colour))
    background = style.get("background-color") or style.get("background") or element.get("bgcolor")
    if "(" in style.get("background-image", "") or re.search(r"url\(|gradient\(", style.get("background", "")):
        # Transparent letters over a picture are how gradient headings are made.
        look = replace(look, background=None, colour=None, background_assumed=False)
    elif background and background not in ("none", "inherit", "initial", "unset", "0 0"):
        paint = _colour(background) or _colour(background.split()[0] if background.strip() else "")
        if paint is None or paint[3] > _FAINTEST:
            look = replace(look, background=paint if paint and paint[3] > _OPAQUE else None, background_assumed=False)
    if "visibility" in style:
        look = replace(look, invisible=style["visibility"] in ("hidden", "collapse"))
    if size := style.get("font-size") or re.split(r"[/ ]", style.get("font", ""))[0]:
        px = _pixels(size)
        if "font-size" in style or not size.isdigit() or px == 0:  # In `font`, a bare number is a weight.
            stays_tiny = look.tiny and size.endswith(("em", "%")) and not size.endswith("rem")
            look = replace(look, tiny=stays_tiny or (px is not None and px < _SMALLEST_PRINT_PX))
    return look


def _pixels(value: str | None) -> float | None:
    length = _LENGTH.fullmatch(value or "")
    return float(length[1]) * _PIXELS[length[2]] if length else None


def _colour(value: str) -> Colour | None:
    try:
        colour = parse_color(value) or parse_color(f"#{value.strip()}")  # HTML's attributes may leave out the `#`.
        if not isinstance(colour, Color):
            return None
        red, green, blue = (255 * min(max(share, 0), 1) for share in colour.to("srgb").coordinates)
    except (NotImplementedError, ValueError, OverflowError):  # A space such as oklch, or a broken function.
        return None
    return red, green, blue, colour.alpha
