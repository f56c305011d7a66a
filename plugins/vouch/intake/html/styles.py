"""As much of CSS as it takes to tell whether text can be seen on a desktop screen.

Only the page's own stylesheets are read.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

import tinycss2
from cssselect2 import SelectorError, compile_selector_list
from cssselect2.compiler import CompiledSelector
from tinycss2.ast import Node

from vouch.intake.html.selectors import match
from vouch.intake.html.tree import Element, storable

Style = dict[str, str]

_SCREEN_PX, _EM_PX = 1280, 16
_DEEPEST_AT_RULES = 4
_MOST_CHARS, _MOST_SELECTORS, _LONGEST_SELECTOR_CHARS = 1_000_000, 10_000, 1000
# tinycss2 raises these for brackets nested a thousand deep, and for a number of thousands of digits.
_UNPARSABLE = (RecursionError, ValueError)
_WATCHED = re.compile(
    r"display|visibility|content-visibility|opacity|color|-webkit-text-fill-color|background(?:-color|-image)?|font"
    r"|font-size|position|left|right|top|margin-(?:left|top)|text-indent|clip|clip-path|transform|(?:max-)?height"
    r"|(?:max-)?width|overflow(?:-y)?|padding(?:-top|-bottom)?|transition|animation(?:-name)?"
    r"|text-decoration(?:-line)?|vertical-align"
)
# Such a rule holds only until the reader points or clicks, or a framework starts, so what it hides is there to be read.
_PASSING = re.compile(r":not\(.*(?::(?:hover|focus|active|target|checked|visited)|\[open\])|[-:]cloak\b", re.I | re.S)
_WIDTH = re.compile(r"(min|max)-(?:device-)?width\s{0,3}:\s{0,3}(\d{1,5})(?:\.\d+)?(px|r?em)")


class _Declarations(NamedTuple):
    normal: Style
    important: Style


_Rule = tuple[CompiledSelector, _Declarations]


def inline_stylesheets(root: Element, text_at: Callable[[str], str | None]) -> None:
    """For a page that is packed together with its stylesheets."""
    for link in root.xpath("//link[contains(@rel, 'stylesheet')][not(contains(@rel, 'alternate'))][@href]"):
        if (css := text_at(link.get("href"))) is not None:
            link.tag, link.text = "style", storable(css)


def styles_of(root: Element) -> dict[Element, Style]:
    """The watched properties that are set on each element itself. An element with none is left out."""
    rules: list[_Rule] = []
    room = _MOST_CHARS
    for sheet in root.xpath("//style[not(ancestor::noscript|ancestor::template)]"):
        if sheet.text and room > 0 and len(rules) < _MOST_SELECTORS and _holds_on_screen(sheet.get("media", "")):
            rules += _read_sheet(sheet.text[:room])
            room -= len(sheet.text)
    applied = {element: found for element, found in match(root, rules) if found} if rules else {}
    for element in root.xpath("//*[@style]"):
        applied.setdefault(element, []).append(_read_inline(element.get("style")))
    return {element: _cascade(found) for element, found in applied.items()}


def _cascade(found: list[_Declarations]) -> Style:
    layers = [each.normal for each in found] + [each.important for each in found]
    return {name: value for layer in layers for name, value in layer.items()}


@lru_cache(maxsize=4)  # The pages of a site share their sheets.
def _read_sheet(css: str) -> tuple[_Rule, ...]:
    try:
        parsed = tinycss2.parse_stylesheet(css, skip_comments=True)
    except _UNPARSABLE:
        return ()
    return tuple(islice(_rules(parsed, 0), _MOST_SELECTORS))


@lru_cache(maxsize=256)
def _read_inline(css: str) -> _Declarations:
    return _declarations(css)


def _rules(parsed: list[Node], depth: int) -> Iterator[_Rule]:
    for rule in parsed:
        if rule.type == "qualified-rule":
            if any(declarations := _declarations(rule.content)):
                yield from ((selector, declarations) for selector in _selectors(rule.prelude))
        elif rule.type == "at-rule" and rule.content and depth < _DEEPEST_AT_RULES and _applies(rule):
            yield from _rules(tinycss2.parse_rule_list(rule.content), depth + 1)


def _selectors(prelude: list[Node]) -> Iterator[CompiledSelector]:
    """One by one, since a browser knows selectors that cssselect2 does not, and would keep the rest of the list."""
    for _, tokens in groupby(prelude, lambda token: token == ","):
        # Selectors are compiled to Python, whose parser refuses deep nesting with SyntaxError or MemoryError.
        with suppress(SelectorError, NotImplementedError, SyntaxError, MemoryError, *_UNPARSABLE):
            text = tinycss2.serialize(tokens)
            if len(text) <= _LONGEST_SELECTOR_CHARS and not _PASSING.search(text):
                yield from (each for each in compile_selector_list(text) if each.pseudo_element is None)


def _declarations(block: str | list[Node]) -> _Declarations:
    found = _Declarations({}, {})
    with suppress(*_UNPARSABLE):
        for each in tinycss2.parse_blocks_contents(block, skip_comments=True):
            if each.type == "declaration" and _WATCHED.fullmatch(each.lower_name):
                style = found.important if each.important else found.normal
                style[each.lower_name.removesuffix("-line")] = _text(each.value)
    return found


def _applies(rule: Node) -> bool:
    if rule.lower_at_keyword == "media":
        with suppress(*_UNPARSABLE):
            return _holds_on_screen(_text(rule.prelude))
    return rule.lower_at_keyword == "layer"


def _text(tokens: list[Node]) -> str:
    """With escapes resolved, so that `n\\6f ne` is `none`."""
    return tinycss2.serialize(tokens).strip().lower()


def _holds_on_screen(media: str) -> bool:
    def holds(query: str) -> bool:
        for bound, number, unit in _WIDTH.findall(query):
            wider_than_screen = int(number) * (1 if unit == "px" else _EM_PX) > _SCREEN_PX
            if wider_than_screen == (bound == "min"):
                return False
        return set(re.findall(r"[a-z-]+", _WIDTH.sub("", query))) <= {"only", "screen", "all", "and"}

    return any(map(holds, media.lower().split(",")))
