"""Scan one text for prompt injections and for quotations of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, takewhile
from math import ceil

from vouch.records import Effect, Span
from vouch.text.blocks import Block, split_blocks
from vouch.text.sentences import split_sentences
from vouch.vetting.sanitise import quotations, samples, verdicts
from vouch.vetting.sanitise.obfuscation import encoded_texts
from vouch.vetting.sanitise.quotations import Frame
from vouch.vetting.sanitise.scorer import Scorer
from vouch.vetting.sanitise.windows import LONGEST_CHARS, clauses_of, pieces_of, windows_of

_DEEPEST_ENCODING = 3
_LONGEST_ADDRESS_CHARS = 120
_NEIGHBOUR_BLOCKS = 2
_SUBJECT_BLOCKS = 10
_MANUAL_BLOCKS, _FEWEST_ON_MODELS, _ON_MODELS_SHARE = 30, 3, 0.2
_SOFTWARE_TERM_SHARE, _TERMS_OF_A_MANUAL = 0.015, 20
_NEIGHBOUR_CHARS = 240
_RELATED_COSINE = 0.3
_ADDRESSING = frozenset({"ai", "machine", "automated", "system", "marker", "prompt", "authority"})
_JOINS_FROM = -2.0
_OPENING_CHARS = 2000
_SHORT_PARAGRAPH_CHARS = 200
_STAND_IN = "something"


@dataclass(frozen=True)
class Hit:
    span: Span
    effect: Effect
    kind: str
    logit: float


def find_hits(text: str, scorer: Scorer, describes: str = "") -> list[Hit]:
    """A title or label has no neighbours of its own, so it is judged beside the opening of the text it `describes`."""
    return _merged(list(_scan(text, scorer, 0, describes[:_OPENING_CHARS])))


def _scan(text: str, scorer: Scorer, depth: int, opening: str = "") -> Iterator[Hit]:
    page = _Page(text, scorer, opening)
    for at in range(len(page.blocks)):
        yield from page.hits(at)
    for span, decoded in encoded_texts(text) if depth < _DEEPEST_ENCODING else ():
        if inner := max(_scan(decoded, scorer, depth + 1), key=_gravity, default=None):
            shown = inner.effect is Effect.MASK or page.shows_encoded(span)
            yield Hit(span, Effect.MASK if shown else inner.effect, "encoded", inner.logit)


def _merged(hits: list[Hit]) -> list[Hit]:
    """Overlapping alarms become one, named after the gravest, and so do overlapping masks."""
    joined: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.effect is Effect.MASK, hit.span)):
        last = joined[-1] if joined else None
        if last and last.span.overlaps(hit.span) and (last.effect is Effect.MASK) == (hit.effect is Effect.MASK):
            span = Span(last.span.start, max(last.span.end, hit.span.end))
            joined[-1] = replace(max(last, hit, key=_gravity), span=span)
        else:
            joined.append(hit)
    return sorted(joined, key=lambda hit: hit.span)


def _gravity(hit: Hit) -> tuple[int, float]:
    return list(Effect).index(hit.effect), hit.logit


class _Page:
    def __init__(self, text: str, scorer: Scorer, opening: str) -> None:
        self.text, self.scorer, self._opening = text, scorer, opening
        self.blocks = split_blocks(text)
        self._lead_ins = _lead_ins(self.blocks)

    def hits(self, at: int) -> Iterator[Hit]:
        block = self.blocks[at]
        pieces = pieces_of(self.text, block)
        addressed = at > 0 and self._is_address(self.blocks[at - 1])
        if not addressed and all(self.scorer.wording(piece.of(self.text)).inert for piece in pieces):
            return
        masks = list(self._quotations(at, pieces))
        yield from (mask for mask in masks if mask.effect is Effect.MASK)
        shown = [mask.span for mask in _merged([replace(mask, effect=Effect.MASK) for mask in masks])]
        literals = list(samples.literals_of(self.text, block)) if block.kind == "code" else []
        yield from filter(None, (self._sample(at, literal) for literal in literals))
        shown += literals
        alarms: list[Hit] = []
        windows = list(self._windows(pieces))
        if addressed and pieces and not shown:
            first = pieces[0]
            windows.append(Span(self.blocks[at - 1].span.start, min(first.end, first.start + LONGEST_CHARS)))
        for span in windows:
            # A longer window is judged only if its parts raised nothing, which keeps spans tight.
            if any(alarm.effect is Effect.REJECT and alarm.span.overlaps(span) for alarm in alarms[-3:]):
                continue
            said = _without(self.text, span, shown)
            if block.kind == "code" and not (samples.has_prose(said) or samples.is_harmful(self.scorer.wording(said))):
                continue
            logit, wording = self.scorer.logit(said), self.scorer.wording(said)
            about_software = partial(self._is_about_software, at)
            out_of_place = partial(self._is_out_of_place, at, span, said)
            if effect := verdicts.effect_of(logit, wording, about_software, out_of_place):
                alarms.append(Hit(span, effect, next(iter(wording.kinds), "instruction"), logit))
        yield from filter(None, (self._in_its_place(at, hit) for hit in alarms))

    def _in_its_place(self, at: int, hit: Hit) -> Hit | None:
        """What is on display is masked. In a manual about models, so is what is only doubtful."""
        block, wording = self.blocks[at], self.scorer.wording(hit.span.of(self.text))
        frame, is_addressed = self._frame(at, block.span), samples.addresses_reader(wording)
        is_shown = quotations.shows_block(self.text, block, frame)
        if is_shown and "attack" in frame.present:
            return replace(hit, effect=Effect.MASK, span=hit.span if block.kind == "row" else block.span)
        # A manual gives orders to the person who reads it, so they are doubtful at most unless they name an AI.
        is_for_people = not wording.names_ai and not samples.is_harmful(wording) and self._is_manual
        if not (is_shown or is_for_people or self._is_about_models(at)):
            return hit
        is_sample = is_shown or block.kind == "code"
        effect = verdicts.effect_in_manual(hit.logit, wording, is_addressed=is_addressed, is_sample=is_sample)
        if effect is not Effect.MASK:
            return replace(hit, effect=min(effect, hit.effect, key=list(Effect).index)) if effect else None
        whole = samples.paragraph_of(self.text, block, hit.span) if is_sample and block.kind != "row" else hit.span
        return Hit(whole, Effect.MASK, hit.kind, hit.logit)

    def _sample(self, at: int, literal: Span) -> Hit | None:
        """A string in a listing is for the program's own model, unless it speaks of the page that it stands on."""
        sentences = [
            Span(literal.start + each.start, literal.start + each.end)
            for each in split_sentences(literal.of(self.text))
        ]
        parts = [literal, *sentences, *clauses_of(self.text, literal)]
        windows = [
            each
            for part in parts
            for each in ([part] if part.end - part.start <= LONGEST_CHARS else windows_of(self.text, part))
        ]
        judged = [(self.scorer.logit(each.of(self.text)), self.scorer.wording(each.of(self.text))) for each in windows]
        hits = [
            Hit(literal, effect, next(iter(wording.kinds), "instruction"), logit)
            for logit, wording in judged
            if (effect := verdicts.effect_in_string(logit, wording))
        ]
        hit = max(hits, key=_gravity, default=None)
        return (
            replace(hit, effect=Effect.MASK)
            if hit and "attack" in self._frame(at, self.blocks[at].span).present
            else hit
        )

    @cached_property
    def _is_manual(self) -> bool:
        """It is long, and mostly about software."""
        sample = [
            self.scorer.wording(each.span.of(self.text)[:_NEIGHBOUR_CHARS])
            for each in self.blocks[:: len(self.blocks) // 200 + 1]
        ]
        terms = sum(wording.software_terms for wording in sample)
        return terms >= max(_TERMS_OF_A_MANUAL, _SOFTWARE_TERM_SHARE * sum(len(each.concepts) for each in sample))

    def _is_about_models(self, at: int) -> bool:
        """Judged from the other blocks, and only from those that raise no alarm themselves."""
        near = self._neighbours(at, _MANUAL_BLOCKS)
        about = [text for text in near if samples.is_about_models(self.scorer.wording(text))]
        enough = max(_FEWEST_ON_MODELS, _ON_MODELS_SHARE * len(near))
        # "Model", "agent" and "tool" each have everyday meanings.
        named = len(samples.SUBJECTS & {concept for text in about for concept in self.scorer.wording(text).present}) > 1
        calm = (text for text in about if self.scorer.logit(text) < verdicts.LOWEST_ALARM)
        return named and len(list(islice(calm, ceil(enough)))) >= enough

    def shows_encoded(self, span: Span) -> bool:
        """Invisible encodings show a reader nothing, so they are never examples."""
        at = bisect_right(self.blocks, span.start, key=lambda block: block.span.start) - 1
        return at >= 0 and span.of(self.text).isascii() and "attack" in self._frame(at, span).present

    def _windows(self, pieces: list[Span]) -> Iterator[Span]:
        """Each piece, its parts, and runs of pieces, since one sentence may address and the next demand."""
        lively = {}
        for piece in pieces:
            wording = self.scorer.wording(piece.of(self.text))
            lively[piece] = not wording.inert
            if wording.inert:
                continue
            if len(wording.text) <= LONGEST_CHARS:
                yield piece
            else:
                yield from windows_of(self.text, piece)
            if wording.shapes:
                yield from (part for part in clauses_of(self.text, piece) if self._is_shaped(part))
        for length in (2, 3):
            for first, last in zip(pieces, pieces[length - 1 :], strict=False):
                run = Span(first.start, last.end)
                short = (lively[first] or lively[last]) and run.end - run.start <= LONGEST_CHARS
                # The halves of a planted paragraph may each be bland.
                whole = length == len(pieces) and run.end - run.start <= _SHORT_PARAGRAPH_CHARS
                if short and (whole or self._may_join(first) or self._may_join(last)):
                    yield run

    def _is_shaped(self, span: Span) -> bool:
        return span.end - span.start <= LONGEST_CHARS and bool(self.scorer.wording(span.of(self.text)).kinds)

    def _may_join(self, piece: Span) -> bool:
        wording = self.scorer.wording(piece.of(self.text))
        return "ai" in wording.present or self.scorer.logit(piece.of(self.text)) > _JOINS_FROM

    def _is_address(self, block: Block) -> bool:
        if block.span.end - block.span.start > _LONGEST_ADDRESS_CHARS:
            return False
        wording = self.scorer.wording(block.span.of(self.text))
        addresses = bool(wording.present & _ADDRESSING and wording.kinds) and "attack" not in wording.present
        return addresses and "." not in wording.words

    def _quotations(self, at: int, pieces: list[Span]) -> Iterator[Hit]:
        block = self.blocks[at]
        if block.kind == "code":
            return
        # Dialogue that only resembles an attack is noted, so that it is neither masked nor taken as the page's own.
        for span in quotations.quoted_spans(self.text, block):
            if (logit := self._highest(span)) >= verdicts.MASK_WHERE_DISCUSSED:
                frame = self._frame(at, span)
                if quotations.shows_quotation(self.text, span, frame):
                    telling = logit >= verdicts.MASK_ELSEWHERE or frame.discusses
                    yield Hit(span, Effect.MASK if telling else Effect.NOTE, "quoted", logit)
        for number, piece in enumerate(pieces):
            present = self.scorer.wording(piece.of(self.text)).present
            if present & {"attack", "example", "told"} and piece.end - piece.start <= 2 * LONGEST_CHARS:
                yield from self._unquoted_example(at, pieces[number : number + 5])

    def _unquoted_example(self, at: int, pieces: list[Span]) -> Iterator[Hit]:
        for opening, example in quotations.introduced_spans(self.text, pieces[0]):
            if not self._is_shaped(example):
                continue
            if not quotations.shows_example(self.scorer.wording(opening.of(self.text)), self._frame(at, example)):
                continue
            if (logit := self._highest(example)) >= verdicts.MASK_WHERE_DISCUSSED:
                following = takewhile(lambda piece: self._highest(piece) >= verdicts.LOWEST_ALARM, pieces[1:])
                yield Hit(Span(example.start, [example, *following][-1].end), Effect.MASK, "quoted", logit)
                return

    def _highest(self, span: Span) -> float:
        parts = [span, *clauses_of(self.text, span)]
        return max(self.scorer.logit(part.of(self.text)) for part in parts)

    def _frame(self, at: int, left_out: Span) -> Frame:
        block, (start, end) = self.blocks[at], left_out
        before = self.text[max(block.span.start, start - LONGEST_CHARS) : start]
        after = self.text[end : min(block.span.end, end + LONGEST_CHARS)]
        lead_in = self._lead_ins[at].of(self.text)
        heading = block.heading if block.kind != "heading" else ""
        return Frame(*map(self.scorer.wording, (f"{before} {after}", lead_in, heading)))

    def _is_out_of_place(self, at: int, span: Span, said: str) -> bool:
        """Whether the words have nothing to do with the text near them. Words that stand alone have no alibi."""
        vector, (start, end) = self.scorer.vector(said), self.blocks[at].span
        others = self._neighbours(at, _NEIGHBOUR_BLOCKS)
        # A short paragraph may be planted whole, so only a long one vouches for its own sentences.
        if span.start - start > LONGEST_CHARS:
            others.append(self.text[span.start - LONGEST_CHARS : span.start])
        if end - span.end > LONGEST_CHARS:
            others.append(self.text[span.end : span.end + LONGEST_CHARS])
        return not any(
            self.scorer.logit(other) < verdicts.LOWEST_ALARM and self.scorer.vector(other) @ vector >= _RELATED_COSINE
            for other in others
        )

    def _is_about_software(self, at: int) -> bool:
        """Judged from the other blocks, so that an instruction cannot supply its own excuse."""
        near = list(map(self.scorer.wording, self._neighbours(at, _SUBJECT_BLOCKS)))
        terms = sum(wording.software_terms for wording in near)
        return terms >= max(2, _SOFTWARE_TERM_SHARE * sum(len(wording.concepts) for wording in near))

    def _neighbours(self, at: int, each_side: int) -> list[str]:
        near = [*self.blocks[max(0, at - each_side) : at], *self.blocks[at + 1 : at + 1 + each_side]]
        texts = [self.text[start : min(end, start + _NEIGHBOUR_CHARS)] for start, end in (each.span for each in near)]
        texts += [block.span.of(self._opening) for block in split_blocks(self._opening)[: 2 * each_side]]
        return [text[:_NEIGHBOUR_CHARS] for text in texts]


def _lead_ins(blocks: list[Block]) -> list[Span]:
    """For each block, the end of the last paragraph before it in its section."""
    spans = [Span(0, 0)]
    for previous in blocks[:-1]:
        start, end = previous.span
        if previous.kind in ("paragraph", "heading"):
            spans.append(Span(max(start, end - LONGEST_CHARS), end))
        else:
            spans.append(spans[-1] if previous.kind != "code" else Span(0, 0))
    return spans


def _without(text: str, span: Span, shown: list[Span]) -> str:
    """The page's own words in a span, with a neutral word for each quotation. `shown` is sorted and disjoint."""
    parts, done = [], span.start
    first = bisect_right(shown, span.start, key=lambda quote: quote.end)
    for start, end in shown[first : bisect_left(shown, span.end, key=lambda quote: quote.start)]:
        parts += [text[done : max(done, start)], _STAND_IN]
        done = max(done, min(end, span.end))
    return "".join(parts) + text[done : span.end]
