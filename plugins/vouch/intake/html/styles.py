"""As much of CSS as it takes to tell whether text can be seen on a desktop screen.

Only the page's own stylesheets are read, and only selectors made of tags, classes and ids.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from vouch.intake.html.tree import Element

Style = dict[str, str]

_SCREEN_PX, _EM_PX = 1280, 16
_DEEPEST_AT_RULES = 4
_MOST_RULES_FOR_A_NAME = 200
_WATCHED = re.compile(
    r"display|visibility|content-visibility|opacity|color|-webkit-text-fill-color|background(?:-color|-image)?|font"
    r"|font-size|position|left|right|top|margin-(?:left|top)|text-indent|clip|clip-path|transform|(?:max-)?height"
    r"|(?:max-)?width|overflow(?:-y)?|padding(?:-top|-bottom)?|transition|animation(?:-name)?"
    r"|text-decoration(?:-line)?|vertical-align"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_COMPOUND = re.compile(r"(?:[a-zA-Z][\w-]*+|\*)?(?:[.#][\w-]++)*+")
_NAME = re.compile(r"[.#]?[\w-]+")
_WIDTH = re.compile(r"(min|max)-(?:device-)?width\s{0,3}:\s{0,3}(\d{1,5})(?:\.\d+)?(px|r?em)")


@dataclass(frozen=True)
class _Rule:
    rank: tuple[int, ...]  # Its specificity, and then its place in the sheet.
    # The names that the element must have, then those of each ancestor, and whether that must be the parent.
    steps: tuple[tuple[frozenset[str], bool], ...]
    declarations: str


class Stylesheet:
    def __init__(self, root: Element) -> None:
        self._rules: defaultdict[str, list[_Rule]] = defaultdict(list)
        self._count = 0
        for style in root.xpath("//style[not(ancestor::noscript|ancestor::template)]"):
            if _holds_on_screen(style.get("media", "")):
                self._read(_COMMENT.sub("", style.text or "").replace("<!--", "").replace("-->", ""))

    def style_of(self, element: Element) -> Style:
        """The watched properties that are set on the element itself."""
        texts = []
        if self._rules:
            names = _names(element)
            rules = [rule for name in names for rule in self._rules.get(name, ()) if _matches(rule, element, names)]
            texts = [rule.declarations for rule in sorted(rules, key=lambda rule: rule.rank)]
        if inline := element.get("style"):
            texts.append(_COMMENT.sub("", inline))
        return _style(";".join(texts)) if texts else {}

    def _read(self, css: str) -> None:
        opened: list[str] = []
        pieces = re.split(r"([{}])", css)
        for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
            if brace == "{":
                opened.append(text.rpartition(";")[2].strip())
            elif opened:
                selectors = opened.pop()
                if len(opened) <= _DEEPEST_AT_RULES and all(map(_applies, opened)):
                    for selector in selectors.split(","):
                        self._add(selector, text)

    def _add(self, selector: str, text: str) -> None:
        steps, parent_only = [], False
        for word in reversed(selector.replace(">", " > ").split()):
            if word != ">":
                if not _COMPOUND.fullmatch(word):
                    return
                names = (name if name[0] in ".#" else name.lower() for name in _NAME.findall(word))
                steps.append((frozenset(names), parent_only))
            parent_only = word == ">"
        if steps and steps[0][0]:
            marks = [name[0] for names, _ in steps for name in names]
            self._count += 1
            rules = self._rules[min(steps[0][0])]
            if len(rules) < _MOST_RULES_FOR_A_NAME:
                rules.append(_Rule((marks.count("#"), marks.count("."), len(marks), self._count), tuple(steps), text))


def _style(text: str) -> Style:
    style: Style = {}
    important: Style = {}
    for declaration in text.lower().split(";"):
        name, _, value = declaration.partition(":")
        if _WATCHED.fullmatch(name := name.strip()):
            value, bang, _ = value.partition("!")
            (important if bang else style)[name.removesuffix("-line")] = value.strip()
    return style | important


def _applies(at_rule: str) -> bool:
    return at_rule.startswith("@layer") or (
        at_rule.startswith("@media") and _holds_on_screen(at_rule.removeprefix("@media"))
    )


def _holds_on_screen(media: str) -> bool:
    def holds(query: str) -> bool:
        for bound, number, unit in _WIDTH.findall(query):
            wider_than_screen = int(number) * (1 if unit == "px" else _EM_PX) > _SCREEN_PX
            if wider_than_screen == (bound == "min"):
                return False
        return set(re.findall(r"[a-z-]+", _WIDTH.sub("", query))) <= {"only", "screen", "all", "and"}

    return any(map(holds, media.lower().split(",")))


def _names(element: Element) -> set[str]:
    return {element.tag, f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}


def _matches(rule: _Rule, element: Element, names: set[str]) -> bool:
    if not rule.steps[0][0] <= names:
        return False
    ancestors = element.iterancestors()
    for wanted, parent_only in rule.steps[1:]:
        for ancestor in ancestors:
            if wanted <= _names(ancestor):
                break
            if parent_only:
                return False
        else:
            return False
    return True
