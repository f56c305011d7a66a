"""Stance detection: what one source says of a claim, by comparing values or else by the inference model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from vouch.vetting.factcheck.candidates import Candidate, Finder
from vouch.vetting.factcheck.scores import Inference, Scorer
from vouch.vetting.factcheck.subject_match import Pairing
from vouch.vetting.factcheck.values import reworded

# Inference models are quick to contradict and slow to confirm, so the bars differ.
_CONTRADICTS = 0.95
_CONTRADICTS_A_VALUE = 0.5
_SUPPORTS = 0.2
_SUPPORTS_DESPITE_DOUBT = 0.7
_SUPPORTS_SURELY = 0.9
_CONFIRMS_THE_REPAIR = 0.5
# Logits of the reranker.
_RELEVANT = 0.5
_RELEVANT_TO_CONTRADICT = 2.0
_NEAR_THE_BEST = 3.0
_NEAR_ENOUGH_TO_JOIN = 4.0
_WORDS_WEIGHT = 3.0
# Numbers of sentences.
_READ_ALONE = 2
_READ_TOGETHER = 3


@dataclass(frozen=True)
class Stance:
    """What a source says, and the sentences of one page in which it says so."""

    side: Literal["supports", "contradicts"]
    score: float
    pairings: tuple[Pairing, ...]


class Judge:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def alone(self, pairing: Pairing) -> Stance | None:
        """What one given sentence says of the claim."""
        candidates = [Candidate(pairing, 0, 0, 0)]
        if plain := self.plain(candidates):
            return plain
        ((_, relevance),) = self._ranked(candidates)
        stance = self._read([pairing], relevance) if relevance >= _RELEVANT else None
        return stance if stance and stance.score >= _CONTRADICTS_A_VALUE else None

    def skim(self, candidates: Sequence[Candidate]) -> Stance | None:
        """A source's stance from the one best sentence."""
        if plain := self.plain(candidates):
            return plain
        ranked = self._ranked(candidates[:_READ_TOGETHER])
        if not ranked or ranked[0][1] < _RELEVANT_TO_CONTRADICT:
            return None
        stance = self._read([ranked[0][0]], ranked[0][1])
        return stance if stance and stance.score >= _CONTRADICTS_A_VALUE else None

    def study(self, candidates: Sequence[Candidate], finder: Finder) -> Stance | None:
        """A source's stance from its best sentences, read alone and then together."""
        if plain := self.plain(candidates):
            return plain
        ranked = self._ranked(candidates)
        if not ranked or ranked[0][1] < _RELEVANT:
            return None
        (best, top), stances = ranked[0], []
        readings = [([p], logit) for p, logit in ranked[:_READ_ALONE] if logit >= max(_RELEVANT, top - _NEAR_THE_BEST)]
        joined = [p for p, logit in ranked if p.page is best.page and logit > top - _NEAR_ENOUGH_TO_JOIN]
        joined = joined[:_READ_TOGETHER]
        joined += filter(None, [finder.complement(joined)])
        if len(joined) > 1:
            readings.append((sorted(joined, key=lambda pairing: pairing.sentence.span), top))
        for pairings, logit in readings:
            if stance := self._read(pairings, logit):
                if stance.side == "supports" and stance.score >= _SUPPORTS_SURELY:
                    return stance
                stances.append(stance)
        # A source that can be read both ways is not held against the claim, unless the kinder reading is a weak one.
        supporting = [stance for stance in stances if stance.side == "supports"]
        against = [stance for stance in stances if stance.side == "contradicts"]
        kindest = max(supporting, key=lambda stance: stance.score, default=None)
        if against and (not kindest or kindest.score < _SUPPORTS_DESPITE_DOUBT):
            return against[0]
        return kindest

    def plain(self, candidates: Sequence[Candidate]) -> Stance | None:
        """The same words need no model: they agree or not as their values do."""
        same = [c.pairing for c in candidates if c.pairing.claim.statement.keys == c.pairing.sentence.keys]
        same = [pairing for pairing in same if pairing.is_verbatim]
        for pairing in same:
            ours, theirs = pairing.claim.statement.values, pairing.sentence.values
            if all(a.is_confirmed_by(b) for a, b in zip(ours, theirs, strict=True)):
                return Stance("supports", 1.0, (pairing,))
        for pairing in same:
            if pairing.clashes and not pairing.owners_differ and not pairing.occasions_differ:
                return Stance("contradicts", 1.0, (pairing,))
        return None

    def _ranked(self, candidates: Sequence[Candidate]) -> list[tuple[Pairing, float]]:
        claim = candidates[0].pairing.claim
        texts = [c.pairing.page.in_context(c.pairing.sentence.text) for c in candidates]
        logits = self._scorer.relevance(claim.spelled_out(claim.statement.text), texts)
        pairs = sorted(zip(candidates, logits, strict=True), key=lambda p: -p[1] - _WORDS_WEIGHT * p[0].own_coverage)
        return [(candidate.pairing, logit) for candidate, logit in pairs]

    def _read(self, pairings: Sequence[Pairing], relevance: float) -> Stance | None:
        claim = pairings[0].claim.statement
        wording = claim.text
        for pairing in pairings:
            if wording == claim.text:
                wording = reworded(claim.text, claim.values, pairing.sentence.text, pairing.sentence.values)
        said = self._infer(pairings, wording)
        unmatched = [
            ours
            for pairing in pairings
            for ours, _ in pairing.clashes
            if not any(ours.agrees_with(theirs) for other in pairings for theirs in other.sentence.values)
        ]
        if said.entailment >= max(_SUPPORTS_SURELY if unmatched else _SUPPORTS, said.contradiction):
            return Stance("supports", said.entailment, tuple(pairings))
        if relevance < _RELEVANT_TO_CONTRADICT or any(pairing.occasions_differ for pairing in pairings):
            return None
        if all(pairing.referents_differ for pairing in pairings):
            return None
        if not unmatched:
            sure = said.contradiction >= _CONTRADICTS
            return Stance("contradicts", said.contradiction, tuple(pairings)) if sure else None
        if said.contradiction >= _CONTRADICTS_A_VALUE:
            for pairing in pairings:
                if pairing.clashes and self._gives_the_same_property(pairing):
                    return Stance("contradicts", said.contradiction, (pairing,))
        return None

    def _gives_the_same_property(self, pairing: Pairing) -> bool:
        """Whether the sentence would confirm the claim, were the claim to carry the sentence's value."""
        if pairing.owners_differ:
            return False
        if pairing.is_anchored:
            return True
        text, (ours, theirs) = pairing.claim.statement.text, pairing.clashes[0]
        repaired = text[: ours.span.start] + theirs.span.of(pairing.sentence.text) + text[ours.span.end :]
        return self._infer([pairing], repaired).entailment >= _CONFIRMS_THE_REPAIR

    def _infer(self, pairings: Sequence[Pairing], wording: str) -> Inference:
        premise = pairings[0].page.in_context(" ".join(pairing.sentence.text for pairing in pairings))
        return self._scorer.infer([(premise, pairings[0].claim.spelled_out(wording))])[0]
