"""The pieces of a page that can be quoted under a label: its opening, its sections' openings, and its recipes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from vouch.records import Span
from vouch.store.wiki.articles import Place, Quotation
from vouch.text.blocks import unfenced
from vouch.text.words import terms
from vouch.wiki.definitions import definition_in
from vouch.wiki.entries import entries_of, name_line
from vouch.wiki.labels import short_label, without_number
from vouch.wiki.statements import ParsedText, Statement, is_personal, leans, sends_away, speaks_of_itself

_PARAGRAPH_CHARS, _ENOUGH_CHARS = 480, 220
_OPENING_NODES, _OPENING_PARAGRAPHS = 30, 4
_SUMMARY_HEADING = re.compile(r"(?:abstract|summary|overview|introduction|description|purpose)$", re.IGNORECASE)
_SHOWS_SYNTAX = re.compile(r"synopsis|syntax|output|signature", re.IGNORECASE)
_TASK_HEADING = re.compile(
    r"How (?:to|do|can)\b|[A-Z][a-z]{1,20}ing (?!and|of|in|for)\w|(?:Examples?|Steps|Usage)$", re.I
)
_PURPOSE = re.compile(r"(?:To|In order to|Use|Run|You can|If you (?:want|need)) ")
_CONDITION = re.compile(r"(?:If|When|Once|Unless|After|Before|While|Since|Because|Although|By default)\b")
_KNOWN_THING = re.compile(r"The ((?:[a-z][\w-]* ){1,3}?)(?:is|are|has|have|can|will|\w+s) (?!of |to |for )")
_SHOWS_A_SHAPE = re.compile(r"\b(?:format|form|like this|output|looks?)\b[^.]{0,30}$")
LEAST_TASK_MERIT = 2
_STEP = re.compile(r"[ \t]*(\d{1,3}[.)]|[-*+•])[ \t]+")
_MOST_CODE_LINES, _MOST_CODE_CHARS, _LONGEST_INTRO_CHARS = 16, 700, 300
_LEAST_LETTERS, _DEEPEST_TASK = 0.45, 3
_MOST_STEPS, _LONGEST_PROCEDURE_CHARS = 10, 1_200


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Consecutive pieces of one page. `heading` is that of their section, or None where they speak for the page."""

    parsed: ParsedText
    spans: tuple[Span, ...]
    heading: Span | None = None
    merit: float = 0

    @property
    def first(self) -> str:
        return self.parsed.words(self.spans[0])

    @property
    def text(self) -> str:
        return " ".join(map(self.parsed.words, self.spans))

    @property
    def quotation(self) -> Quotation:
        version_id = self.parsed.served.version_id
        label = Place(version_id, *self.heading) if self.heading else None
        return Quotation(tuple(Place(version_id, *span) for span in self.spans), label)


def run_from(parsed: ParsedText, start: Statement, enough_chars: int = _ENOUGH_CHARS) -> tuple[Span, ...]:
    """The sentence, and those after it in its paragraph for as long as they can be quoted."""
    sentences, run = parsed.sentences(start.node), [start]
    for following in sentences[sentences.index(start) + 1 :]:
        is_next = not parsed.text[run[-1].span.end : following.span.start].strip()
        enough = run[-1].span.end - start.span.start >= enough_chars
        if (
            enough
            or not (is_next and following.is_quotable)
            or following.span.end - start.span.start > _PARAGRAPH_CHARS
        ):
            break
        run.append(following)
    return tuple(each.span for each in run)


def opening(parsed: ParsedText) -> Excerpt | None:
    """Where the page says what it is about or what it is for."""
    if line := name_line(parsed):
        return Excerpt(parsed, (Span(line.term.start, line.description.end),))
    title = set(terms(short_label(parsed.served.title)))
    before_entries = takewhile(
        lambda at: parsed.nodes[at].kind != "term" or at < 4, range(min(_OPENING_NODES, len(parsed.nodes)))
    )
    nodes = list(filter(parsed.is_body, before_entries))
    scored = []
    for rank, at in enumerate(
        [at for at in nodes if any(each.is_quotable for each in parsed.sentences(at))][:_OPENING_PARAGRAPHS]
    ):
        is_summary = bool(_SUMMARY_HEADING.match(without_number(parsed.heading(at))))
        follows_code = any(x.kind == "code" and x.headings == parsed.nodes[at].headings for x in parsed.nodes[:at])
        is_further_in = not is_summary and parsed.nodes[at].headings != parsed.nodes[0].headings
        for each in parsed.sentences(at)[:3]:
            # Nothing comes before a page's first sentence for it to lean on, but its title.
            if each.stands_alone or (each.is_quotable and each.opens and at <= 1 and not _opens_leaning(each.text)):
                defined = definition_in(each)
                score = 2 * bool(defined and set(terms(defined.subject)[-1:]) <= title) + bool(title & each.terms) / 2
                score += is_summary / 2 + each.opens - 0.6 * rank - is_further_in - is_personal(each.text) / 2
                score -= is_particular(each.text, title) + 2 * follows_code
                scored.append((score, each))
    best = max(scored, key=lambda pair: pair[0], default=None)
    if not best:
        return None
    # A definition that follows its paragraph's first sentence is quoted with it.
    first = parsed.sentences(best[1].node)[0]
    from_the_start = run_from(parsed, first) if first.stands_alone and not is_personal(first.text) else ()
    return Excerpt(
        parsed, from_the_start if best[1].span in from_the_start else run_from(parsed, best[1]), merit=best[0]
    )


def own_entry(parsed: ParsedText) -> Excerpt | None:
    """The name and purpose of the one command or function that a page of reference is about."""
    for entry in entries_of(parsed)[:2]:
        name = parsed.words(entry.term)
        if entry.kind == "command" or (entry.kind == "function" and parsed.served.title.endswith(name)):
            return Excerpt(parsed, (entry.term, entry.description))
    return None


def section_openings(parsed: ParsedText) -> Iterator[Excerpt]:
    """The first paragraph under each heading, if it explains something."""
    for at, node in enumerate(parsed.nodes[1:-1], 1):
        if node.kind == "heading" and parsed.is_body(at + 1) and parsed.is_clear(node.span):
            first = next(iter(parsed.sentences(at + 1)), None)
            if (
                first
                and first.opens
                and first.stands_alone
                and not (is_personal(first.text) or speaks_of_itself(first.text))
            ):
                heading = set(terms(without_number(parsed.words(node.span))))
                defined = definition_in(first)
                merit = 1.5 * bool(defined and heading & set(terms(defined.subject))) + bool(heading & first.terms)
                merit -= 0.3 * (len(node.headings) - 2) + bool(_PURPOSE.match(first.text))
                merit -= is_particular(first.text, heading | set(terms(parsed.served.title)))
                is_summary = _SUMMARY_HEADING.match(without_number(parsed.words(node.span)))
                yield Excerpt(
                    parsed, run_from(parsed, first), None if is_summary else node.span, merit + 1.5 * bool(is_summary)
                )


def recipes(parsed: ParsedText) -> Iterator[Excerpt]:
    """Numbered steps, and short blocks of code with the words that introduce them. Merit is how surely it is a task."""
    seen = set()
    for at, node in enumerate(parsed.nodes[1:], 1):
        heading = without_number(parsed.heading(at))
        is_first, own = node.headings not in seen, None
        if marker_of(parsed.text, node.span) in ("1.", "1)") and node.kind == "item":
            own = _steps(parsed, at)
        elif (
            node.kind == "code"
            and _is_short_code(node.span.of(parsed.text))
            and (intro := _introduction(parsed, at - 1))
        ):
            own = (*intro, node.span)
        if node.kind == "code" or own:
            seen.add(node.headings)
        if own and all(map(parsed.is_clear, own)) and not (_SHOWS_SYNTAX.search(heading) or parsed.is_aside(at)):
            said = " ".join(map(parsed.words, own[:-1]))
            merit: float = (
                bool(_TASK_HEADING.match(heading)) + bool(_PURPOSE.match(said)) + is_first - 2 * is_personal(said)
            )
            merit += bool(set(terms(heading)) & set(terms(said))) / 2 - (len(node.headings) > _DEEPEST_TASK)
            merit -= 1.5 * bool(_SHOWS_A_SHAPE.search(said))
            is_own = len(node.headings) > 1 and parsed.is_clear(node.headings[-1])
            yield Excerpt(parsed, own, node.headings[-1] if is_own else None, merit)


def whole_sections(parsed: ParsedText) -> list[Excerpt]:
    """A short page by sections, with nothing left out. Empty for plain prose, or if it has a table or a mask."""
    if len(parsed.text) > _LONGEST_PROCEDURE_CHARS or parsed.served.masks or any(n.kind == "row" for n in parsed.nodes):
        return []
    sections: dict[Span | None, list[Span]] = {}
    for at, node in enumerate(parsed.nodes):
        if node.kind != "heading":
            heading = node.headings[-1] if len(node.headings) > 1 else None
            sections.setdefault(heading, []).extend([each.span for each in parsed.sentences(at)] or [node.span])
    is_a_procedure = any(sections) or parsed.has_code or any(node.kind == "item" for node in parsed.nodes)
    return [Excerpt(parsed, tuple(spans), heading) for heading, spans in sections.items() if is_a_procedure]


def marker_of(text: str, span: Span) -> str:
    """The number or bullet of the list item that the span begins, or ""."""
    found = _STEP.fullmatch(text, text.rfind("\n", 0, span.start) + 1, span.start)
    return found[1] if found else ""


def is_particular(text: str, subject: set[str]) -> bool:
    """Whether it sets a condition, or speaks of "the file" as of one that the reader has met."""
    known = _KNOWN_THING.match(text)
    return bool(_CONDITION.match(text) or (known and subject.isdisjoint(terms(known[1]))))


def _opens_leaning(text: str) -> bool:
    return leans(" ".join(text.split()[:2]))


def _introduction(parsed: ParsedText, at: int) -> Sequence[Span]:
    """The whole paragraph before the code, or its last sentence if that states a purpose."""
    node = parsed.nodes[at]
    if (
        node.kind == "heading"
        or parsed.is_aside(at)
        or marker_of(parsed.text, node.span)
        or len(node.terms) > node.is_label
    ):
        return []
    spans = [each.span for each in parsed.sentences(at)] or [node.span]
    if _PURPOSE.match(parsed.words(spans[-1])):
        spans = spans[-1:]
    first, said = parsed.words(spans[0]), " ".join(map(parsed.words, spans))
    is_short = len(said) <= _LONGEST_INTRO_CHARS and said.count(" ") >= 3
    return spans if is_short and first[0].isupper() and not (leans(first) or sends_away(said)) else []


def _is_short_code(block: str) -> bool:
    """A diagram or a table of results has few letters."""
    code = unfenced(block)
    is_wordy = sum(map(str.isalpha, code)) >= _LEAST_LETTERS * len(code) and "-+-" not in code
    return is_wordy and 0 < len(code) <= _MOST_CODE_CHARS and code.count("\n") < _MOST_CODE_LINES


def _steps(parsed: ParsedText, first: int) -> tuple[Span, ...] | None:
    """All of a numbered list that has commands in it, or nothing: half a procedure is worse than none."""
    rest = range(first, len(parsed.nodes))
    own = list(takewhile(lambda at: parsed.nodes[at].headings == parsed.nodes[first].headings, rest))
    numbered = [at for at in own if marker_of(parsed.text, parsed.nodes[at].span)[:1].isdigit()]
    last = numbered[-1] + (numbered[-1] + 1 in own and parsed.nodes[numbered[-1] + 1].kind == "code")
    nodes = parsed.nodes[first : last + 1]
    fits = 1 < len(numbered) <= _MOST_STEPS and nodes[-1].span.end - nodes[0].span.start <= _LONGEST_PROCEDURE_CHARS
    is_plain = all(node.kind in ("item", "code", "paragraph") for node in nodes) and any(
        n.kind == "code" for n in nodes
    )
    return tuple(node.span for node in nodes) if fits and is_plain and not leans(parsed.words(nodes[0].span)) else None
