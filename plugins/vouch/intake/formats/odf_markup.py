"""Write OpenDocument's XML as HTML, with the styles that hide text as CSS."""

from collections.abc import Sequence
from html import escape
from typing import Any

from vouch.intake.formats.packages import local_name
from vouch.intake.html.tree import whole_number

_TAGS = {"span": "span", "list-item": "li", "table": "table", "table-row": "tr", "section": "div", "text-box": "div"}
_UNSEEN = frozenset({"annotation", "tracked-changes", "hidden-text", "hidden-paragraph", "title", "desc"})
_SKIPPED = frozenset({"covered-table-cell", "table-of-content", "note-citation", "binary-data", "script", "forms"})
_SPACES = {"s": " ", "tab": " ", "line-break": "<br>"}
_DEEPEST_INHERITANCE, _MOST_REPEATS = 20, 100


def attribute(element: Any, name: str) -> str:
    """In whichever namespace."""
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), "")


def count_of(element: Any, name: str) -> int:
    return whole_number(attribute(element, name), 1)


class Writer:
    def __init__(self, roots: Sequence[Any], kind: str) -> None:
        styles = [style for root in roots for style in root.iterfind("*/{*}style")]
        self._styles = {attribute(style, "name"): style for style in styles}
        self._resolved: dict[str, dict[str, str]] = {}
        self._numbered = {
            attribute(style, "name")
            for root in roots
            for style in root.iterfind("*/{*}list-style")
            if len(style) and local_name(style[0]) == "list-level-style-number"
        }
        self._has_paper = kind in ("text", "spreadsheet")  # What lies behind a slide's text is not known.
        self._notes: list[str] = []

    def style_of(self, element: Any) -> dict[str, str]:
        """Its properties, inherited ones too. `names` are those of its style and that style's parents."""
        if (own := attribute(element, "style-name")) not in self._resolved:
            found, name, names = dict[str, str](), own, list[str]()
            while name in self._styles and len(names) < _DEEPEST_INHERITANCE:
                names.append(name)
                properties = (each for group in self._styles[name] for each in group.items())
                found = {key.rpartition("}")[2]: value for key, value in properties} | found
                name = attribute(self._styles[name], "parent-style-name")
            self._resolved[own] = found | {"names": " ".join(names or [own])}
        return self._resolved[own]

    def css_of(self, element: Any) -> str:
        style, css = self.style_of(element), []
        if style.get("display") == "none" or attribute(element, "display") == "none":
            css.append("display:none")
        if style.get("text-line-through-style", "none") != "none":
            css.append("text-decoration:line-through")
        if (position := style.get("text-position", "0").split()[0]).strip("0%"):
            css.append(f"vertical-align:{'sub' if position.startswith(('sub', '-')) else 'super'}")
        if style.get("font-size", "").startswith(("0.", "1p", "1.")):
            css.append(f"font-size:{style['font-size']}")
        if self._has_paper:
            ground = style.get("fill-color") if style.get("fill") == "solid" else style.get("background-color")
            css += [f"color:{style['color']}"] if "color" in style else []
            css += [f"background-color:{ground}"] if ground and ground != "transparent" else []
        return ";".join(css)

    def inside(self, element: Any) -> str:
        return escape(element.text or "") + "".join(self.markup(each) + escape(each.tail or "") for each in element)

    def styled(self, tag: str, element: Any, attributes: str = "") -> str:
        css = self.css_of(element)
        return f"""<{tag}{attributes}{f' style="{escape(css)}"' if css else ""}>{self.inside(element)}</{tag}>"""

    def markup(self, element: Any) -> str:
        name = local_name(element)
        if name in _SKIPPED or not isinstance(element.tag, str):
            return ""
        if name in _SPACES:
            return _SPACES[name] * (min(count_of(element, "c"), _MOST_REPEATS))
        if name in _UNSEEN:
            said = " ".join([attribute(element, "string-value"), *element.itertext()])
            return f"<span hidden>{escape(said)}</span>"
        if name == "note":
            self._notes.append(self.inside(element))
            return ""
        if name in ("p", "h"):
            return self._paragraph(element)
        if name == "a":
            return self.styled("a", element, f' href="{escape(attribute(element, "href"))}"')
        if name == "list":
            styled = (attribute(each, "style-name") for each in (element, *element.iterancestors("{*}list")))
            return self.styled("ol" if next(filter(None, styled), "") in self._numbered else "ul", element)
        if name == "table-cell":
            spans = count_of(element, "number-rows-spanned"), count_of(element, "number-columns-spanned")
            is_first = next(element.iterancestors("{*}table")).find(".//{*}table-row") is element.getparent()
            cell = self.styled("th" if is_first else "td", element, ' rowspan="{}" colspan="{}"'.format(*spans))
            return cell * min(count_of(element, "number-columns-repeated"), _MOST_REPEATS)
        if name in ("frame", "custom-shape"):
            return self.styled("div", element)
        return self.styled(_TAGS[name], element) if name in _TAGS else self.inside(element)

    def _paragraph(self, element: Any) -> str:
        """Its footnotes follow it."""
        outer, self._notes, names = self._notes, [], self.style_of(element)["names"].split()
        if local_name(element) == "h":
            tag = f"h{min(count_of(element, 'outline-level'), 6) or 1}"
        else:
            tag = "h1" if "Title" in names else "pre" if "Preformatted_20_Text" in names else "p"
        written = self.styled(tag, element)
        notes, self._notes = "".join(self._notes), outer
        return f'{written}<div style="{escape(self.css_of(element))}">{notes}</div>' if notes else written
