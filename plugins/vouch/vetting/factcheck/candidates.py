"""Choose, without a model, the sentences that are worth comparing with a claim."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from vouch.vetting.factcheck.index import Hit, Lookup
from vouch.vetting.factcheck.keywords import keys_of
from vouch.vetting.factcheck.pool import Pool
from vouch.vetting.factcheck.subject_match import Assertion, Pairing, pages_differ

# The share of a claim's weight that a sentence must hold to be put to a model while vetting.
_COVERAGE_OF_A_CONFLICT = 0.5
_COVERAGE_OF_AN_ECHO = 0.75
_COVERAGE_IN_MANUALS = 0.9
_COVERAGE_OF_A_LEAD = 0.15
_SENTENCES_A_SOURCE = 10
_SOURCES = 8


@dataclass(frozen=True)
class Candidate:
    """`coverage` is the share of the claim's weight in the sentence and its title; `promise` orders candidates."""

    pairing: Pairing
    coverage: float
    own_coverage: float
    promise: float
    conflicts: bool = False


class Finder:
    """Finds candidates for the claims of one subject, source by source, best first."""

    def __init__(self, pool: Pool, lookup: Lookup) -> None:
        self._pool, self._lookup = pool, lookup

    def glance(self, claim: Assertion) -> list[Candidate]:
        """Each source's sentences that echo the claim or visibly conflict with it. Most claims have none."""
        least = _COVERAGE_OF_AN_ECHO if claim.home.is_manual else _COVERAGE_OF_A_CONFLICT
        hits = self._lookup.search(claim.keys, least=least, effort=1_000, per_source=4)
        found = [self._weigh(candidate) for candidate in self._sentences(claim, hits, least)]
        return sorted(filter(None, found), key=lambda candidate: -candidate.promise)

    def search(self, claim: Assertion) -> list[list[Candidate]]:
        hits = self._lookup.search(claim.keys, least=_COVERAGE_OF_A_LEAD, effort=20_000, per_source=12)
        found = sorted(self._sentences(claim, hits, 0), key=lambda candidate: -candidate.promise)
        return [own[:_SENTENCES_A_SOURCE] for own in self.by_source(found)]

    def by_source(self, found: list[Candidate]) -> list[list[Candidate]]:
        groups = defaultdict(list)
        for candidate in found:
            groups[self._pool.witnesses[candidate.pairing.version_id].source_id].append(candidate)
        return list(groups.values())[:_SOURCES]

    def complement(self, chosen: list[Pairing]) -> Pairing | None:
        """The sentence of the same page that has most of what the chosen ones lack: claims often join two facts."""
        first = chosen[0]
        lacking = first.claim.keys.difference(*(pairing.keys for pairing in chosen))
        others = [
            Pairing(first.claim, sentence, first.page, first.version_id)
            for sentence in first.page.statements(first.page.around(first.sentence.span))
            if sentence.keys & lacking and not self._pool.is_outdated(first.version_id, sentence.span)
        ]
        others = [other for other in others if not other.subjects_differ]
        return max(others, key=lambda other: self._coverage(lacking, other.sentence.keys), default=None)

    def _sentences(self, claim: Assertion, hits: list[Hit], least: float) -> Iterator[Candidate]:
        seen = set()
        for hit in hits:
            page = self._pool.page(hit.version_id)
            if pages_differ(claim, page):
                continue
            for sentence in page.statements(hit.span):
                place = hit.version_id, sentence.span
                if place in seen or not sentence.keys & claim.keys or self._pool.is_outdated(*place):
                    continue
                seen.add(place)
                pairing = Pairing(claim, sentence, page, hit.version_id)
                coverage, own = self._coverage(claim.keys, pairing.keys), self._coverage(claim.keys, sentence.keys)
                if coverage >= least and not pairing.subjects_differ and _carries_subject(pairing):
                    yield Candidate(pairing, coverage, own, hit.coverage + coverage + own)

    def _weigh(self, candidate: Candidate) -> Candidate | None:
        """The candidate if it is worth a model's time, with conflicts ahead of echoes."""
        pairing = candidate.pairing
        claim, swapped = pairing.claim, pairing.swapped_names
        # Manuals share most of their vocabulary, and are full of harmless negations.
        in_manuals = claim.home.is_manual or pairing.page.is_manual
        if in_manuals and candidate.coverage < (_COVERAGE_OF_AN_ECHO if pairing.clashes else _COVERAGE_IN_MANUALS):
            return None
        # Every sentence of a page about the claim's subject shares its name, so the rest has to match too.
        rest = claim.keys - claim.referent - swapped
        about_it = claim.referent and claim.referent <= pairing.page.title_names and not pairing.clashes
        if about_it and rest and self._coverage(rest, pairing.keys) < _COVERAGE_OF_A_CONFLICT:
            return None
        renamed = swapped and claim.keys - swapped <= pairing.keys
        conflict = not pairing.owners_differ if pairing.clashes else pairing.is_opposed or renamed
        if conflict and not pairing.occasions_differ:
            return replace(candidate, promise=candidate.promise + 1, conflicts=True)
        return candidate if candidate.coverage >= _COVERAGE_OF_AN_ECHO and not pairing.clashes else None

    def _coverage(self, wanted: frozenset[str], present: frozenset[str]) -> float:
        weights = self._lookup.weights
        # Summed exactly: a set's order varies between processes, and rounding would then break ties.
        total = math.fsum(weights[key] for key in wanted)
        return math.fsum(weights[key] for key in wanted & present) / total if total else 0.0


def _carries_subject(pairing: Pairing) -> bool:
    """A bare "The default is 1MB" says nothing of a setting unless it stands under that setting's name."""
    wanted = pairing.claim.identifiers
    return not wanted or bool(wanted & (pairing.keys | keys_of(pairing.page.label_at(pairing.sentence.span))))
