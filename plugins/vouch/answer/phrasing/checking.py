"""Check a language model's statements against what it received: figures and names in code, then the meaning by NLI."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from vouch.answer.phrasing.details import (
    REFERS_BACK,
    figures_of,
    gives_a_reason,
    keeps_details,
    names_of,
    subject_of,
    swaps,
)
from vouch.answer.phrasing.prompting import MAX_TITLE_CHARS
from vouch.models import Nli
from vouch.models.tasks import CONTRADICTION, ENTAILMENT
from vouch.records import Citation, Origin, Sentence, ServedText, Span
from vouch.text.blocks import split_blocks, unfenced, unwrap
from vouch.text.sentences import sentences_of
from vouch.text.words import terms
from vouch.vetting.factcheck.values import clashes, values_of

MIN_ENTAILMENT = 0.8
_MIN_CONTRADICTION = 0.5
# Shares of a statement's terms that a ground must have. NLI finds contradictions between unrelated sentences, and
# overlooks a clause that is added to a supported one.
_MIN_SHARE_TO_CONTRADICT = 0.4
_MIN_SHARE_TO_SUPPORT = 0.6
_GROUNDS_TRIED = 3
_GROUNDS_COMBINED = 6
_MIN_LINKING_TERMS = 2
_CONFIDENCE_PER_EXTRA_PASSAGE = 0.85
# Longer text would fall outside the inference model's window, unread.
_MAX_CLAIM_CHARS = 600
_READ_PAST_PASSAGE_CHARS = 2_000

_FIRST_PERSON = re.compile(r"\b(?:I am|I['’]m|I|[Mm]y|me)\b")
_SECOND_PERSON = {"i am": "you are", "i'm": "you are", "i’m": "you are", "my": "your"}


@dataclass(frozen=True)
class Ground:
    """A sentence, row or block of code that the model received, with the title and heading that it saw above it.

    One that opens with a pronoun leans on the `previous` one. A memory has no citation, and a negative `passage`.
    """

    text: str
    passage: int
    topic: str = ""
    citation: Citation | None = None
    memory: Sentence | None = None
    previous: "Ground | None" = None


@dataclass(frozen=True)
class Checked:
    sentence: Sentence
    grounds: tuple[Ground, ...] = ()


def grounds_of(passages: Sequence[tuple[ServedText, Span]], memories: Sequence[Sentence] = ()) -> list[Ground]:
    found = [Ground(memory.text, -number, memory=memory) for number, memory in enumerate(memories, 1)]
    for number, (served, span) in enumerate(passages):
        found += _passage_grounds(number, served, span)
    return found


def check_statements(nli: Nli, statements: Sequence[str], grounds: Sequence[Ground]) -> list[Checked]:
    """In order, without those that the grounds contradict."""
    kept, subject, checked = [], "", None
    for statement in statements:
        refers_back = REFERS_BACK.match(statement)
        if refers_back and subject and checked is None:
            continue  # It goes on from a sentence that was left out, and would now seem to speak of another.
        checked = _check(nli, statement, grounds)
        if not refers_back:
            subject = statement
        elif checked and checked.grounds and subject and not _is_about(subject, checked.grounds):
            checked = Checked(Sentence(statement, Origin.SUGGESTION, None))
        if checked:
            kept.append(checked)
    return kept


def as_told_to_asker(memory: str) -> str:
    return _FIRST_PERSON.sub(lambda found: _SECOND_PERSON.get(found[0].lower(), "you"), memory)


def _passage_grounds(number: int, served: ServedText, passage: Span) -> Iterator[Ground]:
    # Cut from the whole text, since half a sentence can say the opposite of the whole.
    text = served.text[: passage.end + _READ_PAST_PASSAGE_CHARS]
    title = topic = served.title[:MAX_TITLE_CHARS]
    for block in split_blocks(text):
        if not block.span.overlaps(passage):
            continue
        if block.kind == "heading":
            topic = title if block.heading == title else f"{title}, {block.heading}"
            continue
        last: Ground | None = None
        for span in list(sentences_of(text, block)) or [block.span]:
            said = span.of(text)
            received = passage.start <= span.start and span.end <= passage.end
            if not received or said.endswith("?") or served.hides(span):
                last = None
                continue
            previous: Ground | None = last if REFERS_BACK.match(said) else None
            shown = said if block.kind == "code" else unwrap(said)
            last = Ground(shown, number, topic, served.cite(span), previous=previous)
            yield last


def _check(nli: Nli, claim: str, grounds: Sequence[Ground]) -> Checked | None:
    if copied := next((ground for ground in grounds if unfenced(ground.text) == unfenced(claim)), None):
        return _supported(claim, _with_antecedents([copied]), 1.0)
    suggestion = Checked(Sentence(claim, Origin.SUGGESTION, None))
    if "\n" in claim or len(claim) > _MAX_CLAIM_CHARS:
        return suggestion
    shares = [(_share(claim, [ground]), _overlap(claim, ground), ground) for ground in grounds]
    nearest = [ground for _, overlap, ground in sorted(shares, key=lambda each: (-each[0], -each[1])) if overlap]
    for group in _groups(claim, nearest):
        entailment = float(nli.judge([(_premise(group), claim)])[0, ENTAILMENT])
        if entailment >= MIN_ENTAILMENT and (len(group) == 1 or not _is_contradicted(nli, claim, group)):
            return _supported(claim, _with_antecedents(group), entailment)
    return None if _is_contradicted(nli, claim, nearest[:_GROUNDS_TRIED]) else suggestion


def _is_contradicted(nli: Nli, claim: str, grounds: Sequence[Ground]) -> bool:
    related = [each for each in grounds if _share(claim, [each]) >= _MIN_SHARE_TO_CONTRADICT]
    if any(_changes_figure(claim, ground) or _changes_places(claim, ground) for ground in related):
        return True
    return bool(
        (nli.judge([(_premise([ground]), claim) for ground in related])[:, CONTRADICTION] >= _MIN_CONTRADICTION).any()
    )


def _is_about(subject: str, grounds: Sequence[Ground]) -> bool:
    """Whether the model's "it", which points back at `subject`, can be what the grounds speak of."""
    first = min(grounds, key=_position)
    return not (subject_of(first.text) or set(terms(first.topic))).isdisjoint(terms(subject))


def _groups(claim: str, nearest: Sequence[Ground]) -> Iterator[tuple[Ground, ...]]:
    """The grounds that have the claim's figures, names and most of its terms: alone, then in twos and threes."""
    # Two facts side by side do not show that one is the reason for the other.
    for size in (1,) if gives_a_reason(claim) else (1, 2, 3):
        fitting = [
            group
            for group in combinations(nearest[:_GROUNDS_COMBINED], size)
            if _belong_together(group) and _has_details(claim, group) and _all_help(claim, group)
        ]
        yield from sorted(fitting, key=lambda group: -_share(claim, group))[: _GROUNDS_TRIED + 1 - size]


def _belong_together(group: Sequence[Ground]) -> bool:
    """NLI joins any two facts, and so credits one thing's designer with another thing. They need a link."""
    links = sum(_are_linked(one, other) for one, other in combinations(group, 2))
    return len({ground.memory for ground in group}) == 1 and links >= len(group) - 1


def _are_linked(one: Ground, other: Ground) -> bool:
    if one.citation and other.citation and one.citation.document == other.citation.document:
        return True
    ours, theirs = _premise([one]), _premise([other])
    return bool(names_of(ours) & names_of(theirs)) or len(set(terms(ours)) & set(terms(theirs))) >= _MIN_LINKING_TERMS


def _has_details(claim: str, group: Sequence[Ground]) -> bool:
    if _share(claim, group) < _MIN_SHARE_TO_SUPPORT or not keeps_details(claim, _premise(group)):
        return False
    # Each ground on its own too: a title that repeats a name hides where the name stood.
    return not any(swaps(claim, ground.text) or _lends_to_title(claim, ground) for ground in group)


def _lends_to_title(claim: str, ground: Ground) -> bool:
    """Whether the claim says of the page's subject what the ground says of something else on that page."""
    said = " ".join(each.text for each in _with_antecedents([ground]))
    own, claimed = subject_of(said), set(terms(claim))
    borrowed = subject_of(claim) & set(terms(ground.topic)) - set(terms(said))
    return bool(borrowed and own and own.isdisjoint(claimed))


def _all_help(claim: str, group: Sequence[Ground]) -> bool:
    whole = _share(claim, group)
    return all(_share(claim, rest) < whole for rest in combinations(group, len(group) - 1))


def _changes_figure(claim: str, ground: Ground) -> bool:
    """Whether it says much the same as the ground, with another figure of the same kind or in another unit."""
    ours, theirs = values_of(claim), values_of(unwrap(ground.text))
    own = [value for value in ours if not figures_of(value.span.of(claim)) <= figures_of(ground.text)]
    rounded = any(value.kind == other.kind for value in own for other in theirs)
    return _share(claim, [ground]) >= _MIN_SHARE_TO_SUPPORT and (rounded or bool(clashes(ours, theirs)))


def _changes_places(claim: str, ground: Ground) -> bool:
    return _share(claim, [ground]) == 1 and swaps(claim, ground.text)


def _with_antecedents(group: Sequence[Ground]) -> list[Ground]:
    return list(dict.fromkeys(each for ground in group for each in (ground.previous, ground) if each))


def _premise(group: Sequence[Ground]) -> str:
    parts, topic = [], ""
    for ground in sorted(_with_antecedents(group), key=_position):
        if ground.topic != topic:
            parts.append(f"{(topic := ground.topic)}:")
        parts.append(as_told_to_asker(ground.text) if ground.memory else ground.text)
    return unwrap(" ".join(parts))


def _position(ground: Ground) -> tuple[int, int]:
    return ground.passage, ground.citation.start if ground.citation else 0


def _share(claim: str, group: Sequence[Ground]) -> float:
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(_premise(group)))) / max(len(wanted), 1)


def _overlap(claim: str, ground: Ground) -> int:
    return len(set(terms(claim)).intersection(terms(ground.text)))


def _supported(claim: str, group: Sequence[Ground], entailment: float) -> Checked:
    if memory := group[0].memory:
        return Checked(Sentence(claim, memory.origin, memory.confidence), tuple(group))
    citations = tuple(dict.fromkeys(ground.citation for ground in sorted(group, key=_position) if ground.citation))
    extra = len({ground.passage for ground in group}) - 1
    confidence = round(entailment * _CONFIDENCE_PER_EXTRA_PASSAGE**extra, 3)
    return Checked(Sentence(claim, Origin.INFERRED if extra else Origin.RETRIEVED, confidence, citations), tuple(group))
