"""Read what a text says of a named thing's default, limit or price, whether in prose, a list or a table.

Both sides of a comparison are read alike, so a runbook's table can be held against a manual's entry.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from vouch.records import Span
from vouch.text.masks import MASK
from vouch.text.outline import Node
from vouch.text.sentences import sentences_of
from vouch.vetting.factcheck.keywords import key_of, keys_of
from vouch.vetting.factcheck.literals import Literal, choice_in, literals_in
from vouch.vetting.factcheck.statements import LONGEST_CHARS

DEFAULT = "default"
_CUES = re.compile(
    r"(?<![\w.-])(?:(?P<default>default(?:s|ing)?|out[ -]of[ -]the[ -]box|(?:ships|comes|shipped) "
    r"(?:with|as|set)|as shipped"
    r"|(?:stock|factory|built-in|initial) (?:values?|settings?|configuration|config|install\w*)|(?:fresh|"
    r"new|stock|vanilla) (?:\w+ )?install\w*"
    r"|(?:unless|until) (?:\w+ ){0,2}(?:changed?|set|overrid\w+|configured?|specif\w+)(?: it)?(?: otherwise)?"
    r"|(?:if|when) (?:\w+ ){0,3}(?:not (?:set|specified|given|configured)|unset|omitted)|left (?:unset|"
    r"alone|unchanged|untouched))"
    r"|(?P<maximum>max(?:imum)?|at most|up to|no more than|limit(?:ed|s)?|capped|(?:cannot|can't|not) exceed|quota)"
    r"|(?P<minimum>min(?:imum)?(?= [a-z]|$)|at least)|(?P<price>costs?|price[sd]?|pricing|fee|billed))(?![\w-]|\.\w)",
    re.IGNORECASE,
)
IDENTIFIER = re.compile(
    r"(?<![\w./-])(?:--[a-z][\w-]+|[A-Za-z]\w*(?:[_.][A-Za-z]\w+)+|[a-z]+(?:[A-Z][a-z0-9]+)+)(?![\w/])"
)
_NAME_WORD = re.compile(r"(?:--)?[^\W\d]\w*(?:[.-]\w+)*")
_CLAUSE_END = re.compile(
    r"[;:,](?=\s)(?!\s(?:which is|that is)\b)|\s(?:but|while|whereas|and|so|though|although|because)\s|\s[—–-]\s"
)
_CELL = re.compile(r"(?<=\|)(?:[^|\\]|\\.)*(?=\|)")
# What a team chose, once was so, or would be so says nothing of today's product.
_NOT_THE_PRODUCTS = re.compile(
    r"\b(?:our|my|was|were|used to|previously|formerly|old(?:er)?|earlier|prior to|would|should|must|recommend\w*"
    r"|(?:we|I) (?:\w+ )?(?:default|limit|cap|set|use|run)|not|never|no longer|isn't|doesn't)\b",
    re.IGNORECASE,
)
_OWN_CHOICE = re.compile(r"\b(?:we|our|my|was|were|used to|would|should|must|recommend\w*|never|no longer)\b", re.I)
_IS_THE_DEFAULT = re.compile(
    r"[`'\"’”]?(?:\s[\w/]+){0,2}?[\s,(]*(?:by |(?:which |this )?(?:is |being )?(?:the |its )?)$", re.IGNORECASE
)
_COMPARED = re.compile(r"\b(?:than|of|from|above|below|over|under|not|times|twice|double|half)\s+(?:the |its )?$")
_LONGEST_NAME_WORDS, _LONGEST_CELL_CHARS, _LEAD_IN_CHARS = 5, 60, 200


@dataclass(frozen=True)
class Fact:
    """`span` is its sentence or row, and `others` the further values there, of which any may be meant as well.

    `about` is what the text marks as its subject, and `mentions` every run of words that could be.
    `aspect` is `default`, `maximum`, `minimum` or `price` where a cue says so. `words` are a cell's column, or all.
    """

    span: Span
    about: tuple[str, ...]
    mentions: tuple[str, ...]
    aspect: str
    words: frozenset[str]
    value: Literal
    others: tuple[Literal, ...] = ()
    is_cell: bool = False


def name_of(words: str) -> str:
    """One spelling for `work_mem`, `--work-mem` and "work mem"."""
    parts = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", words))
    return "=" + "_".join(filter(None, map(key_of, parts) if " " in words.strip() else (key_of(p) or p for p in parts)))


def names_in_label(label: str) -> tuple[str, ...]:
    """Of a heading, a first cell or an entry's terms, without numbering, type or arguments."""
    lines = (re.sub(r"^[\d.]+\s+|\s*[(=:<\[].*", "", line.strip("`* #")) for line in re.split(r"\n+|, ", label))
    names = (name_of(each) for each in lines if 0 < len(each.split()) <= _LONGEST_NAME_WORDS)
    return tuple(name for name in names if name != "=")


def facts_in(text: str, nodes: Sequence[Node], title: str) -> Iterator[Fact]:
    lead_in = ""
    for node in nodes:
        if node.kind == "row" and node.header and node.header != node.span:
            yield from _of_row(text, node, node.header, lead_in)
        elif node.kind in ("paragraph", "item"):
            label = node.path[-1].of(text) if node.path else title
            for span in sentences_of(text, node.as_block()):
                if span.end - span.start < LONGEST_CHARS and MASK not in span.of(text):
                    yield from _of_sentence(text, span, label, lead_in if node.kind == "item" else "")
        if node.kind in ("paragraph", "heading"):
            lead_in = node.span.of(text)[-_LEAD_IN_CHARS:]


def _aspect_of(label: str) -> str:
    cue = _CUES.search(label)
    return cue.lastgroup or "" if cue and not _NOT_THE_PRODUCTS.search(label) else ""


def _of_row(text: str, node: Node, header: Span, lead_in: str) -> Iterator[Fact]:
    columns, cells = ([Span(*cell.span()) for cell in _CELL.finditer(text, *each)] for each in (header, node.span))
    if not cells or not (about := names_in_label(cells[0].of(text))) or MASK in node.span.of(text):
        return
    for column, cell in zip(columns[1:], cells[1:], strict=False):
        heading = column.of(text).strip()
        if cell.end - cell.start > _LONGEST_CELL_CHARS:
            for fact in _of_sentence(text, cell, cells[0].of(text), ""):
                if fact.aspect:
                    yield Fact(node.span, about, about, fact.aspect, fact.words, fact.value, fact.others)
        elif not _NOT_THE_PRODUCTS.search(heading):
            is_bare = keys_of(heading) <= keys_of("value setting")
            aspect = _aspect_of(heading) or (_aspect_of(lead_in) or _aspect_of(cells[0].of(text)) if is_bare else "")
            values = list(literals_in(text, cell)) or list(filter(None, [choice_in(text, cell)] * (aspect == DEFAULT)))
            if values:
                words = frozenset() if is_bare else keys_of(heading)
                yield Fact(node.span, about, about, aspect, words, values[0], tuple(values[1:]), is_cell=True)


def _of_sentence(text: str, span: Span, label: str, lead_in: str) -> Iterator[Fact]:
    said = span.of(text)
    cues, literals = list(_CUES.finditer(text, *span)), list(literals_in(text, span))
    if not (cues or literals) or said.endswith("?") or said.startswith(("For example", "For instance")):
        return
    # A number after a name is its version.
    literals = [each for each in literals if each.kind != "number" or not _follows_name(text, span, each.span.start)]
    cuts = [span.start, *(at for found in _CLAUSE_END.finditer(text, *span) for at in found.span()), span.end]
    clauses = [Span(*pair) for pair in zip(cuts[::2], cuts[1::2], strict=True)]
    stated = [(cue.lastgroup or "", *found) for cue in cues if (found := _value_at(text, cue, clauses, literals))]
    if any(aspect == DEFAULT for aspect, *_ in stated):  # "The default limit" is a default.
        stated = [
            each
            for each in stated
            if each[0] == DEFAULT or all(each[1] != other[1] or other is each for other in stated)
        ]
    if not cues and len(literals) == 1 and not _OWN_CHOICE.search(said):
        stated = [(_aspect_of(lead_in), literals[0], span)]
    elif not stated and len(literals) == 1 and not _OWN_CHOICE.search(said) and IDENTIFIER.search(said):
        stated = [("", literals[0], span)]
    for aspect, value, clause in dict.fromkeys(stated):
        own = _identifiers(text, clause, value) or _identifiers(text, Span(span.start, clause.end), value)[:1]
        if (
            value.kind == "choice"
            and not own
            and IDENTIFIER.fullmatch(value.span.of(text))
            and text.endswith("of ", 0, value.span.start)
        ):
            continue  # In "the default of a_b", that is the name.
        key = re.match(r"([^:]{2,40}): ", said)
        about = own[:1] or names_in_label(key[1] if key and not _CUES.fullmatch(key[1]) else label)
        others = tuple(each for each in literals if each != value)
        # Under an identifier, a sentence that names no other is about that one.
        rest = "" if IDENTIFIER.search(label) else _CUES.sub(" ", said.replace(value.written, " "))
        yield Fact(span, about, own[:1] or (*_runs_of_words(rest), *about), aspect, keys_of(said), value, others)


def _value_at(
    text: str, cue: re.Match[str], clauses: Sequence[Span], literals: Sequence[Literal]
) -> tuple[Literal, Span] | None:
    """The value that a cue speaks of, and the clause that it is in."""
    at = next((at for at, clause in enumerate(clauses) if cue.start() < clause.end), 0)
    clause, following = clauses[at], clauses[at + 1 : at + 2]
    if _NOT_THE_PRODUCTS.search(
        text[clause.start : cue.start()] + " " + text[cue.end() : clause.end].partition("(")[0]
    ):
        return None
    is_default = cue.lastgroup == DEFAULT
    usable = [each for each in literals if is_default or each.kind != "switch"]
    before = [each for each in usable if clauses[max(at - 1, 0)].start <= each.span.start < cue.start()]
    gap = (before[-1].span.end, cue.start()) if is_default and before else None
    if gap and _IS_THE_DEFAULT.fullmatch(text, *gap) and not _COMPARED.search(text, *gap):
        return before[-1], Span(min(clause.start, before[-1].span.start), cue.end())
    # An opening such as "Out of the box," has its value in the next clause.
    is_opening = (
        following and len(text[cue.end() : clause.end].split()) < 3 and not any(clause.overlaps(e.span) for e in usable)
    )
    if (
        is_opening
        and not _NOT_THE_PRODUCTS.search(following[0].of(text))
        and not re.search(r"\bwe\b", following[0].of(text))
    ):
        clause = Span(clause.start, following[0].end)
    after = [each for each in usable if cue.end() <= each.span.start < clause.end]
    choice = choice_in(text, Span(cue.end(), min(clause.end + 1, clauses[-1].end))) if is_default else None
    if after and not (
        choice
        and choice.span.end < after[0].span.start
        and choice.span.start > cue.end() + 2
        and "(" not in text[choice.span.end : after[0].span.start][-1:]
    ):
        return after[0], Span(clause.start, after[0].span.end)
    return (choice, Span(clause.start, choice.span.end)) if choice and choice.span.start > cue.end() + 1 else None


def _identifiers(text: str, span: Span, value: Literal) -> tuple[str, ...]:
    """The nearest before the value comes first. A file's name is where a setting is made, and not its name."""
    found = [each for each in IDENTIFIER.finditer(text, *span) if not Span(*each.span()).overlaps(value.span)]
    names = [each for each in found if not re.search(r"\.(?:conf|cfg|ini|ya?ml|toml|json|cnf)$", each[0])]
    return tuple(name_of(each[0]) for each in sorted(names, key=lambda each: abs(value.span.start - each.end())))


def _follows_name(text: str, span: Span, at: int) -> bool:
    before = text[max(span.start, at - 30) : at].split()[-2:]
    return bool(before) and (
        before[-1] == "version"
        or (before[-1].isalpha() and not before[-1].islower() and not _CUES.fullmatch(before[-1]))
    )


def _runs_of_words(said: str) -> list[str]:
    """The longest first."""
    words = [word for word in _NAME_WORD.findall(said) if key_of(word)]
    ends = [*range(len(words) + 1)]
    runs = (
        words[start : start + length]
        for length in range(_LONGEST_NAME_WORDS - 1, 0, -1)
        for start, _ in pairwise(ends)
        if start + length <= len(words)
    )
    return [name_of(" ".join(run)) for run in runs]
