"""Write Word's XML as HTML. python-docx's own objects leave out notes, text boxes and tracked insertions."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from itertools import groupby

from vouch.intake.formats.omml import mathml
from vouch.intake.html.tree import Element, whole_number

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_CODE = re.compile(r"(?:source )?code(?: ?block)?|html preformatted|preformatted text|macro", re.IGNORECASE)
_WHITE = re.compile("(?:F[0-9A-F]){3}", re.IGNORECASE)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A fallback repeats its drawing for older readers.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"})
_LIST_TYPES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_ON = ("", "1", "true", "on")
# The Symbol font draws these in place of the first string's characters. Without its mu, 5 µg would read as 5 g.
_SYMBOLS = str.maketrans(
    "abcdefghiklmnopqrstuwxyzDFGLPQSWXY-\xa3\xa5\xae\xb3\xb4\xb7\xb8\xb9\xbb\xd6",
    "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ−≤∞→≥×•÷≠≈√",
)
_PRIVATE_COPIES = {0xF000 + code: code for code in range(0x20, 0x100)}
_SMALLEST_HALF_POINTS, _LEAST_SHIFT_HALF_POINTS = 4, 4
_BODY_OUTLINE_LEVEL, _DEEPEST_LIST_LEVEL, _MOST_COLUMNS = 9, 8, 63  # Word's own.
_LONGEST_LINEAGE = 20  # Styles may be based on each other in a ring.
_LONGEST_REPEATED_CELL_CHARS = 300


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


@cache
def _qualified(path: str) -> str:
    return "/".join(_W + step for step in path.split("/")).replace("[@", f"[@{_W}")


def _value(element: Element | None, path: str) -> str | None:
    """A property's value: empty if it is there and has none, None if it is absent."""
    found = None if element is None else element.find(_qualified(path))
    return None if found is None else found.get(f"{_W}val", "")


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants with these names, through whatever wraps them."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) not in _LEFT_OUT:
            yield from _within(child, *names)


def _by(part: Element, name: str, key: str) -> dict[str | None, Element]:
    return {element.get(_W + key): element for element in part.iter(_W + name)}


class Writer:
    def __init__(self, parts: Mapping[str, Element]) -> None:
        self._document = parts["document"]
        self._styles = _by(parts["styles"], "style", "styleId")
        self._lists = _by(parts["numbering"], "num", "numId")
        self._list_kinds = _by(parts["numbering"], "abstractNum", "abstractNumId")
        self._notes = {f"{kind}Reference": _by(parts[f"{kind}s"], kind, "id") for kind in ("footnote", "endnote")}
        self._counts: dict[str, dict[int, int]] = {}
        self._has_backdrop = self._document.find(f"{_W}background") is not None or any(
            anchor.get("behindDoc") in ("1", "true") for anchor in self._document.iter("{*}anchor")
        )
        self.hidden = [
            " ".join("".join(text.text or "" for text in line.iter(f"{_W}t")) for line in comment.iter(f"{_W}p"))
            for comment in parts["comments"].iter(f"{_W}comment")
        ]

    def markup(self) -> str:
        return self._blocks(self._document)

    def _blocks(self, parent: Element) -> str:
        pieces: list[str] = []
        lists: list[str] = []
        carried = ""
        for block in _within(parent, "p", "tbl"):
            if _name(block) == "tbl":
                pieces += [_nest(lists, 0), self._table(block)]
                continue
            asides: list[str] = []
            text, carried = carried + self._text(block, asides), ""
            if _value(block, "pPr/rPr/del") is not None and not asides:
                carried = text  # Its end was deleted, so it runs into the next paragraph.
                continue
            tag = self._tag(block)
            depth, number, kind = self._place_in_list(block) if tag == "p" and text.strip() else (0, None, "")
            text = text if tag == "pre" else text.replace("\n", "<br>")
            pieces.append(_nest(lists, depth, "ul" if number is None else "ol"))
            pieces += [
                f'<li value="{number}" type="{kind}">{text}</li>' if depth else f"<{tag}>{text}</{tag}>",
                *asides,
            ]
        pieces += [_nest(lists, 0), f"<p>{carried}</p>"]
        return "".join(pieces).replace("</pre><pre>", "\n")

    def _text(self, paragraph: Element, asides: list[str]) -> str:
        """Its current, visible text as markup. Its notes and text boxes go to `asides`, to follow it."""
        markup = ""
        alike = groupby(_within(paragraph, "r", "oMath"), lambda run: (self._look(run, paragraph), run.get("href")))
        for (look, href), runs in alike:
            if look == "math":
                markup += " ".join(self._equation(equation, paragraph) for equation in runs)
                continue
            notes: list[str] = []
            text = "".join(piece for run in runs for piece in self._characters(run, notes))
            if look == "unseen":
                self.hidden.append(text)
            elif look == "note" and text.strip():
                markup += f"[{escape(text.strip())}]"
            elif href and not look:
                markup += f'<a href="{escape(href)}">{escape(text)}</a>'
            else:
                markup += f"<{look}>{escape(text)}</{look}>" if look in ("del", "sup", "sub") and text else escape(text)
            asides += [f"<div hidden>{note}</div>" for note in notes] if look in ("unseen", "del") else notes
        return markup

    def _equation(self, equation: Element, paragraph: Element) -> str:
        for run in _within(equation, "r"):
            if self._look(run, paragraph) in ("unseen", "del"):
                self.hidden.append("".join(run.itertext()))
                run.clear()
        return f"<math>{mathml(equation)}</math>"

    def _look(self, run: Element, paragraph: Element) -> str:
        """How a run is shown: as `math`, `unseen`, `del`, a `note`'s mark, `sup`, `sub`, or else plainly."""
        if _name(run) == "oMath":
            return "math"
        styles = self._lineage(_value(run, "rPr/rStyle"))
        owners = [run, *styles, *self._lineage(_value(paragraph, "pPr/pStyle"))]
        if self._is_unseen(owners, paragraph):
            return "unseen"
        if _inherited(owners, "rPr/strike") in _ON or _inherited(owners, "rPr/dstrike") in _ON:
            return "del"
        if any((_value(style, "name") or "").lower().endswith("note reference") for style in styles):
            return "note"
        if (alignment := _inherited(owners, "rPr/vertAlign")) in ("superscript", "subscript"):
            return alignment[:3]
        shift = _inherited([run, *styles], "rPr/position") or ""
        if whole_number(shift.removeprefix("-"), 0) >= _LEAST_SHIFT_HALF_POINTS:
            return "sub" if shift.startswith("-") else "sup"
        return ""

    def _characters(self, run: Element, asides: list[str]) -> Iterator[str]:
        for element in _within(run, "t", "sym", "txbxContent", "docPr", *_CHARACTERS, *self._notes):
            name = _name(element)
            if name == "txbxContent":
                asides.append(self._blocks(element))
            elif name == "docPr":
                asides.append(f'<img alt="{escape(element.get("descr", ""))}">' if element.get("descr") else "")
            elif name == "sym":
                code = element.get(f"{_W}char", "")
                if element.get(f"{_W}font") == "Symbol" and re.fullmatch("[0-9A-Fa-f]{2,4}", code):
                    yield _in_symbol_font(chr(int(code, 16)))
            elif name == "t" and run.find(_qualified("rPr/rFonts[@ascii='Symbol']")) is not None:
                yield _in_symbol_font(element.text or "")
            elif name not in self._notes:
                yield _CHARACTERS.get(name, element.text or "")
            elif (note := self._notes[name].pop(element.get(f"{_W}id"), None)) is not None:
                asides.append(self._blocks(note).replace("<p>", "<p>Note: ", 1))

    def _is_unseen(self, owners: list[Element], paragraph: Element) -> bool:
        if _inherited(owners, "rPr/vanish") in _ON:
            return True
        if whole_number(_inherited(owners, "rPr/sz"), _SMALLEST_HALF_POINTS) < _SMALLEST_HALF_POINTS:
            return True
        if self._has_backdrop or not _WHITE.fullmatch(_inherited(owners, "rPr/color") or ""):
            return False
        # Tables and shapes take their fill from too many places to be sure that it is white.
        framed = next(paragraph.iterancestors(f"{_W}tc", f"{_W}txbxContent"), None) is not None
        fills = [shade.get(f"{_W}fill", "auto") for o in (*owners, paragraph) for shade in o.iterfind(f"*/{_W}shd")]
        shaded = any(fill != "auto" and not _WHITE.fullmatch(fill) for fill in fills)
        return not (framed or shaded or _inherited(owners, "rPr/highlight") not in (None, "none", "white"))

    def _lineage(self, style_id: str | None) -> list[Element]:
        styles: list[Element] = []
        while style_id and style_id in self._styles and len(styles) < _LONGEST_LINEAGE:
            styles.append(self._styles[style_id])
            style_id = _value(styles[-1], "basedOn")
        return styles

    def _tag(self, paragraph: Element) -> str:
        style_id = _value(paragraph, "pPr/pStyle")
        styles = self._lineage(style_id)
        for name in [_value(style, "name") or "" for style in styles] or [style_id or ""]:
            if heading := _HEADING.fullmatch(name):
                return f"h{min(int(heading[1] or 1), 6)}"
            if _CODE.fullmatch(name):
                return "pre"
        outline = whole_number(_inherited([paragraph, *styles], "pPr/outlineLvl"), _BODY_OUTLINE_LEVEL)
        return f"h{outline + 1}" if outline < 6 else "p"

    def _place_in_list(self, paragraph: Element) -> tuple[int, int | None, str]:
        """Its depth, 0 outside a list, its number, None for a bullet, and HTML's name for how it counts."""
        owners = [paragraph, *self._lineage(_value(paragraph, "pPr/pStyle"))]
        list_id = _inherited(owners, "pPr/numPr/numId")
        if not list_id or list_id == "0":
            return 0, None, ""
        level = min(whole_number(_inherited(owners, "pPr/numPr/ilvl"), 0), _DEEPEST_LIST_LEVEL)
        instance = self._lists.get(list_id)
        kind, at_level = self._list_kinds.get(_value(instance, "abstractNumId")), f"[@ilvl='{level}']"
        counts = self._counts[list_id] = {at: n for at, n in self._counts.get(list_id, {}).items() if at <= level}
        start = _value(instance, f"lvlOverride{at_level}/startOverride") or _value(kind, f"lvl{at_level}/start")
        counts[level] = counts.get(level, whole_number(start, 1) - 1) + 1
        counting = _value(kind, f"lvl{at_level}/numFmt") or "none"
        return level + 1, None if counting in ("bullet", "none") else counts[level], _LIST_TYPES.get(counting, "")

    def _table(self, table: Element) -> str:
        rows = []
        above: dict[int, str] = {}
        for row in _within(table, "tr"):
            if _value(row, "trPr/del") is not None:
                continue
            column = min(whole_number(_value(row, "trPr/gridBefore"), 0), _MOST_COLUMNS)
            cells, tag = ["<td></td>"] * column, "td" if _value(row, "trPr/tblHeader") is None else "th"
            for cell in _within(row, "tc"):
                # A cell that is merged down is repeated, so that every row stands alone.
                merged = _value(cell, "tcPr/vMerge") in ("", "continue")
                if not merged or len(above.get(column, "")) > _LONGEST_REPEATED_CELL_CHARS:
                    above[column] = self._blocks(cell)
                span = whole_number(_value(cell, "tcPr/gridSpan"), 1)
                cells.append(f'<{tag} colspan="{span}">{above.get(column, "")}</{tag}>')
                column += span
            rows.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(rows)}</table>"


def _in_symbol_font(text: str) -> str:
    return text.translate(_PRIVATE_COPIES).translate(_SYMBOLS)


def _nest(lists: list[str], depth: int, kind: str = "") -> str:
    """The tags that lead from the open `lists`, which are updated, to a list of this depth and kind."""
    markup = ""
    while len(lists) > depth or (lists and len(lists) == depth and lists[-1] != kind):
        markup += f"</{lists.pop()}>{'</li>' if lists else ''}"
    while len(lists) < depth:
        markup += f"{'<li>' if lists else ''}<{kind}>"
        lists.append(kind)
    return markup


def _inherited(owners: list[Element], path: str) -> str | None:
    return next((value for owner in owners if (value := _value(owner, path)) is not None), None)
