"""What a page documents by name: settings, options, commands, functions and the terms of a glossary."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from vouch.records import Span
from vouch.text.tables import cell_spans
from vouch.wiki.statements import ParsedText, Statement, announces, is_form_line, sends_away

EntryKind = Literal["setting", "option", "command", "function", "term"]

_OPTION = re.compile(r"`?--?[A-Za-z\[]")
_SETTING = re.compile(r"`?([A-Za-z][\w-]*(?:[._][\w<>*-]+)+)`?(?: ?\([\w ,.]{1,30}\)| ?[:=] ?\S.{0,40})?")
_TYPED_WORD = re.compile(r"`?([a-z]\w+)`? \(\w[\w ]{2,20}\)")
# A file, or a class within its module.
_NO_SETTING = re.compile(r"\.(?:py|ya?ml|md|log|out|err|txt|json|html|[A-Z][a-z]\w*)$")
_SIGNATURE = re.compile(r"(?:[a-z]+ ){0,2}([A-Za-z_][\w.]*)\(.*", re.DOTALL)
_DESCRIBED_ITEM = re.compile(r"(?P<term>\S{2,60}?(?: \([^()]{1,60}\))?|[A-Z][\w -]{2,40}?)(?::| [–—-]) (?=\S)")
_NAME_LINE = re.compile(r"(?P<name>[\w.-]{2,40}(?: [A-Z]{2,20}){0,3}) [–—-] (?=\w)")
GLOSSARY = re.compile(r"glossar|terminology", re.IGNORECASE)
_TERM = re.compile(r"[^\W\d_][\w /'’-]{1,50}(?: \([^()]{1,20}\))?")
_DEFAULT = re.compile(
    r"(?:The default(?: \w+)? is|Defaults? (?:to|is)|Default(?: value)?:|By default,? (?:it|this \w+) is)\s"
    r"|(?:It|This(?: \w+)?) (?:defaults to|is \w+ by default)|\w+ by default\.$"
)
_ADMINISTRATIVE = re.compile(r"(?:Deprecated|New in|Changed in|Added in|Same as|Synonym|Alias|Bases)\b", re.IGNORECASE)
_NAME_LINE_WITHIN = 5
_LONGEST_TERM_CHARS, _LONGEST_DESCRIPTION_CHARS, _LONGEST_DEFAULT_CHARS = 70, 300, 150
_SHORTEST_DESCRIPTION_CHARS = 12


@dataclass(frozen=True)
class Entry:
    """`term` is the name as it is to be shown, and `description` the first thing that is said of it."""

    kind: EntryKind
    term: Span
    description: Span
    default: Span | None = None
    node: int = 0


def entries_of(parsed: ParsedText) -> list[Entry]:
    found = [*filter(None, [name_line(parsed)])]
    for at, node in enumerate(parsed.nodes):
        if node.is_label:
            found += _under_a_label(parsed, at)
        elif node.kind == "item":
            found += _in_an_item(parsed, at)
        elif node.kind == "row" and node.header and node.header != node.span:
            found += _in_a_row(parsed, at, node.header)
    return [
        each for each in found if all(map(parsed.is_clear, filter(None, (each.term, each.description, each.default))))
    ]


def name_line(parsed: ParsedText) -> Entry | None:
    """A man page opens with the command's name, a dash and its purpose."""
    for at, node in enumerate(parsed.nodes[:_NAME_LINE_WITHIN]):
        found = _NAME_LINE.match(parsed.text, *node.span) if node.kind in ("paragraph", "term") else None
        if found and found["name"] in parsed.served.title and node.span.end - found.end() <= _LONGEST_DESCRIPTION_CHARS:
            return Entry("command", Span(*found.span("name")), Span(found.end(), node.span.end), node=at)
    return None


def _under_a_label(parsed: ParsedText, at: int) -> Iterator[Entry]:
    label = parsed.nodes[at]
    below = range(at + 1, len(parsed.nodes))
    own = list(takewhile(lambda n: parsed.nodes[n].path[: len(label.path)] == label.path, below[:12]))
    own = [n for n in own if parsed.nodes[n].path == label.path and not parsed.is_aside(n)]
    if own and (named := _named(parsed, at, label.span)) and parsed.nodes[own[0]].kind == "paragraph":
        sentences = [each for n in own for each in parsed.sentences(n)]
        if first := next((each for each in sentences[:2] if not _ADMINISTRATIVE.match(each.text)), None):
            yield from _entry(parsed, *named, first.span, sentences, at)


def _in_an_item(parsed: ParsedText, at: int) -> Iterator[Entry]:
    sentences = parsed.sentences(at)
    found = _DESCRIBED_ITEM.match(parsed.text, *sentences[0].span) if sentences and sentences[0].opens else None
    if found and (named := _named(parsed, at, Span(*found.span("term")))):
        yield from _entry(parsed, *named, Span(found.end(), sentences[0].span.end), sentences, at)


def _in_a_row(parsed: ParsedText, at: int, header: Span) -> Iterator[Entry]:
    cells, titles = (
        cell_spans(parsed.text, parsed.nodes[at].span),
        [parsed.words(each) for each in cell_spans(parsed.text, header)],
    )
    if len(cells) == len(titles) > 1 and (named := _named(parsed, at, cells[0])):
        defaults = [cell for cell, title in zip(cells, titles, strict=True) if "default" in title.lower()]
        if others := [cell for cell in cells[1:] if cell not in defaults]:
            description = max(others, key=lambda cell: cell.end - cell.start)
            if _describes(parsed.words(description)):
                yield Entry(*named, description, next((each for each in defaults if each.end > each.start), None), at)


def _named(parsed: ParsedText, at: int, label: Span) -> tuple[EntryKind, Span] | None:
    """Options that are stacked above one description are kept together, since it may speak of any of them."""
    start, words = label.start, label.of(parsed.text)
    if _OPTION.match(words):
        return ("option", label) if len(words) <= _LONGEST_TERM_CHARS else None
    for kind, pattern in (("function", _SIGNATURE), ("setting", _SETTING), ("setting", _TYPED_WORD)):
        if (found := pattern.fullmatch(words)) and (kind == "function" or not _NO_SETTING.search(found[1])):
            return ("function" if kind == "function" else "setting"), Span(start + found.start(1), start + found.end(1))
    around = [parsed.served.title, *(parsed.words(each) for each in parsed.nodes[at].headings if each != label)]
    is_title = parsed.nodes[at].kind == "heading" and (at == 0 or bool(GLOSSARY.search(words)))
    if _TERM.fullmatch(words) and any(map(GLOSSARY.search, around)) and not is_title:
        return "term", Span(start, label.end)
    return None


def _entry(
    parsed: ParsedText, kind: EntryKind, term: Span, description: Span, sentences: Sequence[Statement], at: int
) -> Iterator[Entry]:
    if _describes(parsed.words(description)):
        later = (each for each in sentences if each.span.start >= description.end)
        default = (
            each.span for each in later if _DEFAULT.match(each.text) and len(each.text) <= _LONGEST_DEFAULT_CHARS
        )
        yield Entry(kind, term, description, next(default, None), at)


def _describes(text: str) -> bool:
    fits = _SHORTEST_DESCRIPTION_CHARS <= len(text) <= _LONGEST_DESCRIPTION_CHARS and " " in text
    is_cut = text.endswith((":", ",")) or text.count("(") != text.count(")")
    is_prose = 2 * sum(map(str.isalpha, text)) > len(text) and not re.search(r" = |\w\[[A-Z]", text)
    return (
        fits
        and is_prose
        and not (is_cut or sends_away(text) or announces(text) or is_form_line(text) or _ADMINISTRATIVE.match(text))
    )
