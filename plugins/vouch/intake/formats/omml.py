"""Word's equations (Office Math) as MathML."""

from html import escape

from vouch.intake.html.tree import Element

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# The MathML element, and the parts that are its children.
_LAYOUTS = {
    "f": ("mfrac", "num", "den"),
    "rad": ("mroot", "e", "deg"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
}
_CONTAINERS = {"m": "mtable", "mr": "mtr", "eqArr": "mtable"}


def mathml(node: Element) -> str:
    """Deleted and hidden runs are the caller's to remove first."""
    name = str(node.tag).removeprefix(_M)
    if name.endswith("Pr") or name in (f"{_W}del", f"{_W}moveFrom"):
        return ""
    if name in ("t", f"{_W}t"):
        return f"<mtext>{escape(node.text or '')}</mtext>"
    if name in _LAYOUTS:
        tag, *parts = _LAYOUTS[name]
        bar = ' linethickness="0"' if _setting(node, "type", "") == "noBar" else ""
        return f"<{tag}{bar}>{_parts(node, *parts)}</{tag}>"
    match name:
        case "d":
            marks = (_setting(node, *each) for each in (("begChr", "("), ("endChr", ")"), ("sepChr", "|")))
            return '<mfenced open="{}" close="{}" separators="{}">{}</mfenced>'.format(*marks, _children(node))
        case "nary":
            sign = f"<mo>{_setting(node, 'chr', '∫')}</mo>"
            return f"<msubsup>{sign}{_parts(node, 'sub', 'sup')}</msubsup><mspace></mspace>{_parts(node, 'e')}"
        case "sPre":
            scripts = f"<mprescripts></mprescripts>{_parts(node, 'sub', 'sup')}"
            return f"<mmultiscripts>{_parts(node, 'e')}{scripts}</mmultiscripts>"
        case "acc" | "bar":
            return f"<mover>{_parts(node, 'e')}<mo>{_setting(node, 'chr', '^' if name == 'acc' else '¯')}</mo></mover>"
        case "fName":
            return f"{_children(node)}<mspace></mspace>"
        case "r":
            return _children(node)
    tag = _CONTAINERS.get(name, "mrow")
    return f"<{tag}>{_children(node)}</{tag}>"


def _children(node: Element) -> str:
    return "".join(map(mathml, node))


def _parts(node: Element, *names: str) -> str:
    return "".join("<mrow></mrow>" if (part := node.find(_M + name)) is None else mathml(part) for name in names)


def _setting(node: Element, name: str, default: str) -> str:
    found = node.find(f"{node.tag}Pr/{_M}{name}")
    return escape(default if found is None else found.get(f"{_M}val", default))
