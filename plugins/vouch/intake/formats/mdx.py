"""Turn MDX's components into the HTML that Markdown allows, and drop its imports."""

import re
from html import escape

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_SYNTAX = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,}).*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`"
    r"|(?P<module>^(?:import (?:[^\n]*?|\{[^{}]*+\} )(?:from )?['\"][^\n'\"]+['\"];?$"
    r"|export (?:const|default|function) .*?(?=\n\n|\Z)))"
    r"|\{/\*(?P<comment>.*?)(?:\*/\}|\Z)"
    rf"""|<(?P<closes>/?)(?P<name>[A-Z][\w.]*+)(?P<attributes>(?:\s++[\w-]++(?:=(?:"[^"]*+"|'[^']*+'|{_BRACES}))?)*+)\s*+(?P<empty>/?)>"""
    r"|(?<=\s)style=\{\{(?P<style>[^{}]*+)\}\}",
    re.MULTILINE | re.DOTALL,
)
_SIGNS = re.compile(r"^import [^\n]+ from ['\"][@./]|^[ \t]*</[A-Z][a-z]\w*>[ \t]*$", re.MULTILINE)
_CODE = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)|^(?: {4}|\t)[^\n]*", re.MULTILINE | re.DOTALL)
_LABEL = r"""\b{}=\{{?(["'])(.*?)\1"""
_HIDING = re.compile(r"""\shidden(?![\w-]|=\{false)|display: *['"]none""")


def is_mdx(text: str) -> bool:
    """Docusaurus reads `.md` files as MDX too."""
    return bool(_SIGNS.search(text) and _SIGNS.search(_CODE.sub("", text)))


def without_components(text: str) -> str:
    closed, endings = set(re.findall(r"</([A-Z][\w.]*)", text)), list[str]()

    def written(found: re.Match[str]) -> str:
        if found["comment"] is not None:
            return f"<span hidden>{escape(' '.join(found['comment'].split()))}</span>"
        if found["style"]:
            css = re.sub("[A-Z]", lambda letter: f"-{letter[0].lower()}", found["style"]).replace(",", ";")
            return 'style="{}"'.format(re.sub("['\"]", "", css))
        if found["module"] or not (found["name"] in closed or found["empty"]):
            return "" if found["module"] else found[0]
        if found["closes"]:
            return endings.pop() if endings else ""
        opening, ending = _element(found, text)
        if not found["empty"]:
            endings.append(ending)
        return opening + ending * bool(found["empty"])

    return _SYNTAX.sub(written, text)


def _element(found: re.Match[str], text: str) -> tuple[str, str]:
    """What opens a component, with its label, and what closes it."""
    attributes, is_tab = found["attributes"], "Tab" in found["name"] and not found["name"].startswith(("Tabs", "Table"))
    hidden = " hidden" * bool(_HIDING.search(re.sub(r'="[^"]*"', "", attributes)))
    indent = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
    if indent.strip():
        return f"<span{hidden}>", "</span>"
    labels = (re.search(_LABEL.format(name), attributes) for name in ("label", "title", "summary", *["value"] * is_tab))
    label, gap = escape(next((each[2] for each in labels if each), "")), f"\n\n{indent}"
    if is_tab and label:
        return f"<dl{hidden}><dt>{label}</dt><dd>{gap}", f"{gap}</dd></dl>{gap}"
    return f"<div{hidden}><p>{label}</p>{gap}", f"{gap}</div>{gap}"
