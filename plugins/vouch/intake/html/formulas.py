"""Write each formula once, as a line of text: MathML, and what KaTeX, MathJax and MediaWiki make of it."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import zip_longest

from vouch.intake.html.tree import Element, classes_of, empty, text_of
from vouch.intake.notation import fraction, grouped, index, power, root

_MATH = "*[self::math or substring-after(name(), ':') = 'math']"
_RENDERINGS = frozenset({"katex", "mwe-math-element", "MathJax", "MathJax_CHTML", "MathJax_SVG", "MathJax_MathML"})
_TEX_SCRIPT = "//script[starts-with(@type, 'math/tex') or starts-with(@type, 'math/asciimath')]"
_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_UNREAD = frozenset({"annotation", "annotation-xml", "mphantom"})
_COMPOUND = frozenset({"mfrac", "msqrt", "mroot", "msup", "msub", "msubsup", "munder", "mover", "munderover"})
_SPACED_OPERATORS = frozenset("=≠≈<>≤≥×→")
_ACCENTS = dict(zip("^ˆ¯‾ˉ~˜˙¨→", "\u0302\u0302\u0304\u0304\u0304\u0303\u0303\u0307\u0308\u20d7", strict=True))
_INVISIBLE_OPERATORS = str.maketrans("\u2061\u2064", "  ", "\u200b\u2062\u2063")
_DEEPEST_NESTING = 100


def keep_one_rendering(page: Element) -> None:
    """Libraries draw a formula with spans and hide its source beside them. Call before hidden text is removed."""
    for element in page.xpath("//mjx-container|//*[contains(@class, 'ath') or contains(@class, 'katex')]"):
        if element.tag != "mjx-container" and _RENDERINGS.isdisjoint(classes_of(element)):
            continue
        if found := element.xpath(f".//{_MATH}"):
            element[:], element.text, found[0].tail = found[:1], None, None
        elif source := element.xpath("string(.//@data-latex)"):
            element[:], element.text = [], source
        elif "katex" in classes_of(element):
            element.tag = "math"
    for script in page.xpath(_TEX_SCRIPT):
        drawn = []
        for sibling in script.itersiblings(preceding=True):
            if (sibling.tail or "").strip() or not any(name.startswith("MathJax") for name in classes_of(sibling)):
                break
            drawn.append(sibling)
        if drawn and drawn[0].xpath(f".//{_MATH}"):
            empty(drawn[1:])
        else:
            empty(drawn)
            script.tag = "span"


def write_formulas(body: Element) -> None:
    for math in body.xpath(f".//{_MATH}[not(ancestor::{_MATH})]"):
        text, is_block = linear_text(math), math.get("display") == "block"
        empty([math])
        math.tag, math.text = "span", f" {text} " if is_block else text


def linear_text(node: Element, depth: int = 0) -> str:
    """A MathML element as one line, with brackets wherever its layout grouped terms."""
    return " ".join(_text(node, depth + 1).translate(_INVISIBLE_OPERATORS).split())


def _name(node: Element) -> str:
    return node.tag.rpartition(":")[2]


def _text(node: Element, depth: int) -> str:
    name = _name(node)
    if name in _UNREAD:
        return ""
    if name == "mspace" or "mspace" in classes_of(node):
        return " "
    if name in _TOKENS or depth > _DEEPEST_NESTING:
        text = "".join(node.itertext())
        text = text if name == "mtext" else text.strip() or text[:1]
        return f" {text} " if name == "mo" and text in _SPACED_OPERATORS else text
    if name == "span" and (drawn := _drawn_by_katex(node, depth)) is not None:
        return drawn
    if name in _COMPOUND - {"msqrt"} or name in ("mmultiscripts", "mfenced", "mtable", "mtr", "mlabeledtr"):
        return _layout(node, [linear_text(child, depth) for child in node])
    row = _row(node, node[:1] if name in ("semantics", "maction") else node, depth)
    if name == "menclose" and "strike" in node.get("notation", ""):
        return ""
    return root(" ".join(row.split())) if name == "msqrt" else row


def _row(node: Element, children: Iterable[Element], depth: int) -> str:
    pieces, was_compound = [(node.text or "").strip("\n\t ")], False
    for child in children:
        text = _text(child, depth + 1)
        is_compound = _name(child) in _COMPOUND or bool(re.search(r"[/^_√]", text))
        # Side by side, 2 and 1/2 would read as 21/2, and 10^6 and m as 10^6m.
        touches = pieces[-1][-1:].isalnum() and (text[:1].isalnum() or (was_compound and text[:1] == "("))
        if touches and (was_compound or (is_compound and re.match(r"\w+/", text))):
            pieces.append(" ")
        if text := text + (child.tail or "").strip():
            pieces.append(text)
            was_compound = is_compound
    return "".join(pieces)


def _layout(node: Element, parts: list[str]) -> str:
    first, second, third = [*parts, "", "", ""][:3]
    is_row = len(node) and (len(node[0]) > 1 or _name(node[0]) == "mfrac") and _name(node[0]) != "msub"
    base = grouped(first) if is_row else first
    match _name(node):
        case "mfrac" if re.fullmatch(r"0(?:\.0*)?[a-z]*", node.get("linethickness", "")):  # A binomial coefficient.
            return f"{first}; {second}"
        case "mfrac":
            return fraction(first, second)
        case "mroot":
            return root(first, second)
        case "mover" if second in _ACCENTS or (len(second) == 1 and unicodedata.combining(second)):
            return base + _ACCENTS.get(second, second)
        case "msup" | "mover":
            return base + power(base, second)
        case "msub" | "munder":
            return base + index(base, second)
        case "msubsup" | "munderover":
            return base + index(base, second) + power("", third)
        case "mmultiscripts":
            split = next((at for at, child in enumerate(node) if _name(child) == "mprescripts"), len(parts))
            return f"{_scripts(parts[split + 1 :])} {base}{_scripts(parts[1:split])}".strip()
        case "mfenced":
            separator = node.get("separators", ",").strip()[:1]
            return node.get("open", "(") + separator.join(parts) + node.get("close", ")")
        case "mtable":
            return "; ".join(parts)
    return " ".join(parts)


def _scripts(parts: list[str]) -> str:
    return "".join(index("", low) + power("", high) for low, high in zip_longest(parts[::2], parts[1::2], fillvalue=""))


def _drawn_by_katex(span: Element, depth: int) -> str | None:
    """Without MathML, KaTeX stacks the parts of a script, fraction or root in a list, from the bottom up."""
    classes = classes_of(span)
    if classes.isdisjoint(("msupsub", "mfrac", "sqrt")):
        return None
    stack = span.xpath("*[contains(@class, 'vlist-t')]/*[1]/*[@class='vlist']/*")
    parts = [linear_text(level, depth) for level in stack if text_of(level)]
    if not parts:
        return None
    if "mfrac" in classes:
        return f" {fraction(parts[-1], parts[0])} "
    if "sqrt" in classes:
        return root(parts[0], "".join(text_of(degree) for degree in span.xpath("*[@class='root']")))
    reaches_below = span.xpath("boolean(*[contains(@class, 'vlist-t2')])")
    return _scripts(parts if reaches_below else ["", *parts])
