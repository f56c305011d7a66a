"""reStructuredText, Sphinx's and the PEPs' included. Nothing that a file names is ever opened."""

# mypy: disable-error-code="import-untyped"

import re
import textwrap
import threading
from dataclasses import replace
from html import escape
from typing import Any

from vouch.intake.attempts import Part
from vouch.intake.dates import parse_date
from vouch.intake.formats.file import File
from vouch.intake.html.fragments import read_fragment

_LONGEST_LINE = 10_000  # Past this docutils slows down sharply, and the file is read as plain text.
_MOST_INDIRECTIONS = 5
_SIGNS = re.compile(r"^\.\. (?:[\w:-]{1,40}::|_[^\n]{1,80}:)", re.MULTILINE)
_UNDERLINE = re.compile(r"\S\n(?:={3,}|-{3,}|\*{3,}|#{3,})\n")
_HEADERS = re.compile(r"PEP:[ \t]+\d+[ \t]*\n(?:.+\n)+")
_HEADER = re.compile(r"^([\w-]+):(.*(?:\n[ \t].*)*)", re.MULTILINE)
_DIRECTIVE = re.compile(r"\.\. +([\w:+.-]+?) ?::(.*)((?:\n +:[\w-]+:.*)*)")
_ROLE = re.compile(r":([\w:+.-]+):`(.*)`", re.DOTALL)
_CODE_DIRECTIVES = frozenset(
    {"code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "productionlist"}
)
_UNSHOWN_DIRECTIVES = """include literalinclude raw highlight toctree index module currentmodule moduleauthor
sectionauthor testsetup testcleanup tabularcolumns contents image"""
_UNSHOWN = frozenset(_UNSHOWN_DIRECTIVES.split())
_LEAD_INS = {"versionadded": "New in version", "versionchanged": "Changed in version", "seealso": "See also"}
_LEAD_INS |= {"deprecated": "Deprecated since version"}
_TAGS = {"bullet_list": "ul", "list_item": "li", "table": "table", "row": "tr", "literal_block": "pre"}
_TAGS |= {"doctest_block": "pre", "math_block": "pre", "superscript": "sup", "subscript": "sub"}
_STRIKING_ROLES = frozenset({"strike", "strikethrough", "del"})
_WRAPPERS = frozenset({"tgroup", "thead", "tbody", "colspec", "option", "option_string"})
_parsing = threading.Lock()  # docutils keeps its roles and spare parsers in globals.


def recognises(file: File) -> bool:
    if file.suffix in (".md", ".markdown") or not file.text:
        return False
    named = file.suffix in (".rst", ".rest") or "x-rst" in (file.content_type or "")
    start = file.text[:65_536]
    looks_so = (
        file.suffix in ("", ".txt") and _UNDERLINE.search(start) and (_SIGNS.search(start) or _HEADERS.match(start))
    )
    return bool(named or looks_so) and max(map(len, file.text.split("\n"))) <= _LONGEST_LINE


def read(file: File) -> list[Part]:
    headers = _HEADERS.match(file.text)
    writer = _Writer()
    opening = ""
    if headers:
        fields = {name: " ".join(value.split()) for name, value in _HEADER.findall(headers[0])}
        writer.fields = {name.lower(): value for name, value in fields.items()}
        items = "".join(
            f"<li>{name}: {escape(text)}</li>" for name, text in fields.items() if text and name not in ("PEP", "Title")
        )
        opening = f"<h1>PEP {escape(fields['PEP'])}: {escape(fields.get('Title', ''))}</h1><ul>{items}</ul>"
    with _parsing:
        markup = writer.render(file.text[headers.end() if headers else 0 :], level=1 if headers else 0)
    content = read_fragment(opening + markup)
    authors = re.sub(r"<[^<>]*>", "", writer.fields.get("author") or writer.fields.get("authors", ""))
    date = writer.fields.get("created", "").replace("-", " ") or writer.fields.get("date")
    content = replace(
        content,
        hidden=(*content.hidden, *writer.hidden),
        authors=tuple(re.split("[,;]", authors)),
        published_at=parse_date(date),
        media_type="text/x-rst",
    )
    return [Part(content)]


class _Writer:
    """Writes docutils' tree as HTML, and keeps the text of whatever docutils did not understand."""

    def __init__(self) -> None:
        from docutils.frontend import get_default_settings
        from docutils.parsers.rst import Parser

        self.hidden: list[str] = []
        self.fields: dict[str, str] = {}
        self._substitutions: dict[str, Any] = {}
        self._targets: dict[str, Any] = {}
        self._settings = get_default_settings(Parser)
        vars(self._settings).update(
            file_insertion_enabled=False, raw_enabled=False, report_level=5, halt_level=5, syntax_highlight="none"
        )

    def render(self, text: str, level: int) -> str:
        from docutils import nodes
        from docutils.parsers.rst import Parser
        from docutils.utils import new_document

        document = new_document("", self._settings)
        Parser().parse(text, document)
        self._targets |= {name: each for each in document.findall(nodes.target) for name in each["names"]}
        # Anonymous references take the anonymous targets in order.
        references = (each for each in document.findall(nodes.reference) if each.get("anonymous"))
        anonymous = (each for each in document.findall(nodes.target) if each.get("anonymous"))
        for reference, target in zip(references, anonymous, strict=False):
            reference["refuri"], reference["refname"] = target.get("refuri"), target.get("refname")
        self._substitutions |= document.substitution_defs
        return self._children(document, level)

    def _children(self, node: Any, level: int) -> str:
        return "".join(self._node(child, level) for child in node.children)

    def _node(self, node: Any, level: int) -> str:
        from docutils import nodes

        match name := node.tagname:
            case "#text":
                return escape(node.astext())
            case "comment" | "substitution_definition":
                self.hidden.append(node.astext())
                return ""
            case "footnote_reference" | "pending":
                return ""
            case "topic" if "contents" in node["classes"]:
                return ""
            case "system_message":
                return "".join(self._unparsed(block.astext(), level) for block in node.findall(nodes.literal_block))
            case "problematic" if (role := _ROLE.fullmatch(node.astext())) and role[1] in _STRIKING_ROLES:
                return f"<del>{escape(role[2])}</del>"
            case "inline" if not _STRIKING_ROLES.isdisjoint(node["classes"]):
                return f"<del>{self._children(node, level)}</del>"
            case "problematic":
                return escape(_role_text(node.astext()))
            case "substitution_reference":
                return escape(self._substitutions.get(node["refname"], node).astext()[:200])
            case "image":
                return f'<img alt="{escape(node.get("alt", ""))}">'
            case "section":
                return self._children(node, level + 1)
            case "field":
                label, value = (" ".join(child.astext().split()) for child in node.children)
                self.fields.setdefault(label.lower(), value)
                return f"<li>{_led_by(escape(label), self._children(node[1], level))}</li>"
        inner = self._children(node, level)
        if name == "title" and node.parent.tagname == "section":
            return f"<h{min(level, 6)}>{inner}</h{min(level, 6)}>"
        if name == "title" and node.parent.tagname == "table":
            return f"<caption>{inner}</caption>"
        if name == "enumerated_list":
            return f'<ol start="{node.get("start", 1)}">{inner}</ol>'
        if name == "entry":
            tag = "th" if node.parent.parent.tagname == "thead" else "td"
            spans = f'colspan="{node.get("morecols", 0) + 1}" rowspan="{node.get("morerows", 0) + 1}"'
            return f"<{tag} {spans}>{inner}</{tag}>"
        if name == "reference" and (address := self._address(node)):
            return f'<a href="{escape(address)}">{inner}</a>'
        if name == "citation_reference":
            return f"[{inner}]"
        if name in _TAGS:
            return f"<{_TAGS[name]}>{inner}</{_TAGS[name]}>"
        if isinstance(node, nodes.Admonition) and name != "admonition":
            return _led_by(name.capitalize(), inner)
        if name == "label":
            return ""
        return inner if name in _WRAPPERS or isinstance(node, nodes.Inline) else f"<div>{inner}</div>"

    def _address(self, node: Any) -> str | None:
        """Its own, or that of the target that it names, which may name another."""
        for _ in range(_MOST_INDIRECTIONS):
            if node.get("refuri") or (named := self._targets.get(node.get("refname"))) is None:
                break
            node = named
        return str(node.get("refuri") or "") or None

    def _unparsed(self, source: str, level: int) -> str:
        """A directive that only Sphinx knows, or a block with a mistake in it."""
        directive = _DIRECTIVE.match(source)
        if not directive:
            # docutils makes a section of a title with a short underline, and also reports it.
            is_title = source.count("\n") <= 2 and _UNDERLINE.search(f"{source}\n")
            return "" if is_title else f"<pre>{escape(source)}</pre>"
        name, argument = directive[1].lower(), directive[2].strip()
        body = textwrap.dedent(source[directive.end() :])
        if name in _UNSHOWN:
            self.hidden.append(source)
            return ""
        if name in _CODE_DIRECTIVES:
            return f"<pre>{escape(body)}</pre>"
        if name in _LEAD_INS:
            return self.render(f"{_LEAD_INS[name]} {argument}".strip() + f": {body.strip()}", level)
        return f"<div>{escape(argument)}</div>{self.render(body, level)}"


def _led_by(label: str, markup: str) -> str:
    """Put a label at the start of the first paragraph."""
    if markup.startswith("<div>"):
        return markup.replace("<div>", f"<div>{label}: ", 1)
    return f"<div>{label}:</div>{markup}"


def _role_text(source: str) -> str:
    """What Sphinx would show for :role:`target`, :role:`~a.b` or :role:`words <target>`."""
    role = _ROLE.fullmatch(source)
    if not role:
        return source
    words, _, target = role[2].rpartition("<")
    if words.strip() and target.endswith(">"):
        return words.strip()
    if role[1] in ("pep", "rfc"):
        return f"{role[1].upper()} {role[2].partition('#')[0]}"
    return role[2].rpartition(".")[2].lstrip("~") if role[2].startswith("~") else role[2].lstrip("!")
