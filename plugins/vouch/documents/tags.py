"""Choose a document's tags: frequent keyphrases whose embeddings are near the document's."""

from collections.abc import Iterable, Sequence
from math import log

from vouch.documents.tag_candidates import Candidate, candidates_of
from vouch.wiki.material import Embed, Material, Vectors
from vouch.wiki.phrases import Key, key_of

MOST_TAGS = 5
_LEAST_FIT = 0.22
_LEAST_SHARE = 0.45
_SAME_MEANING, _STEM_CHARS = 0.72, 6
_MEANINGS_KEPT = 50_000


class Tagger:
    """Embeds each phrase once, and spells a tag as `known` ones are spelt, so that no plural splits it in two."""

    def __init__(self, embed: Embed, known: Iterable[str]) -> None:
        self._embed = embed
        self._meanings: dict[str, Vectors] = {}
        self._spellings: dict[Key, str] = {}
        for tag in known:
            self._spellings.setdefault(key_of(tag), tag)

    def tags(self, materials: Sequence[Material]) -> list[list[str]]:
        found = [candidates_of(material) for material in materials]
        if len(self._meanings) > _MEANINGS_KEPT:
            self._meanings.clear()
        wanted = {each.text for candidates in found for each in candidates}
        if unknown := sorted(wanted - self._meanings.keys()):
            self._meanings |= zip(unknown, self._embed(unknown), strict=True)
        return [self._choose(each.vector, candidates) for each, candidates in zip(materials, found, strict=True)]

    def _choose(self, about: Vectors, candidates: list[Candidate]) -> list[str]:
        scores = {each: _score(each, float(self._meanings[each.text] @ about)) for each in candidates}
        least, chosen = _LEAST_SHARE * max(scores.values(), default=0), list[str]()
        for each in sorted(candidates, key=lambda each: -scores[each]):
            if len(chosen) == MOST_TAGS or scores[each] <= least:
                break
            if not any(self._alike(each.text, other) for other in chosen):
                chosen.append(each.text)
        return list(dict.fromkeys(self._spellings.setdefault(key_of(tag), tag) for tag in chosen))

    def _alike(self, one: str, other: str) -> bool:
        if not {word[:_STEM_CHARS] for word in key_of(one)}.isdisjoint(word[:_STEM_CHARS] for word in key_of(other)):
            return True
        return bool(self._meanings[one] @ self._meanings[other] > _SAME_MEANING)


def _score(candidate: Candidate, fit: float) -> float:
    weight = 1 + 0.25 * log(candidate.uses) + 0.25 * candidate.in_title + 0.15 * (len(candidate.key) > 1)
    return fit * weight if fit >= _LEAST_FIT else 0
