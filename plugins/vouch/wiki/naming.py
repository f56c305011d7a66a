"""Name a group of texts by a phrase that many of them use and that means what they are about."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from vouch.store.topics import Name
from vouch.text.blocks import unwrap
from vouch.text.masks import MASK
from vouch.wiki.material import Material, Vectors
from vouch.wiki.phrases import Key, Phrase, common_phrases, key_of, spread

Embed = Callable[[Sequence[str]], Vectors]

_SHORTLIST = 36
# A phrase whose meaning is further than this from a group does not describe it, however common it is there.
_LEAST_FIT = 0.22
_SUBJECT_FIT = 0.3
_SAMPLE_CHARS = 5_000
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Sample:
    """Prose from one document."""

    document_id: str
    text: str


def sample_of(material: Material, limit_chars: int = _SAMPLE_CHARS) -> Sample:
    text = material.served.text
    lines, length = [material.served.title], 0
    for block in material.blocks:
        if block.kind in ("paragraph", "item") and length < limit_chars:
            lines.append(unwrap(block.span.of(text)[:limit_chars]))
            length += len(lines[-1])
    return Sample(material.served.document_id, "\n".join(lines))


def title_of(material: Material) -> Name | None:
    return as_heading(material.served.title, material.served.document_id)


def as_heading(text: str, document_id: str) -> Name | None:
    text = unwrap(text)
    return Name(text, document_id) if 0 < len(text) <= _LONGEST_NAME and MASK not in text else None


def name_group(
    samples: Sequence[Sample],
    centre: Vectors,
    rivals: Sequence[Vectors],
    taken: Collection[str],
    embed: Embed,
    parts: Sequence[Vectors] = (),
) -> Name | None:
    """`rivals` are the centres of groups to tell this one from, `taken` their names, and `parts` its sub-topics'."""
    used = {key_of(part) for name in taken for part in name.split(" and ")}
    phrases = [p for p in common_phrases([sample.text for sample in samples], _SHORTLIST) if p.key not in used]
    phrases = [phrase for phrase in phrases if len(phrase.uses) >= min(len(samples), max(2, len(samples) // 12))]
    if not phrases:
        return None
    meanings = embed([phrase.text for phrase in phrases])
    fit = meanings @ centre
    apart = fit - (meanings @ np.stack(rivals).T).max(axis=1) if len(rivals) else 0 * fit
    reach = np.array([_reach(phrase, len(samples), each) for phrase, each in zip(phrases, fit, strict=True)])
    scores = np.maximum(fit + 0.6 * np.minimum(apart, 0.1), 0.01) * reach * (fit >= _LEAST_FIT)
    if len(parts):  # A parent's name has to suit every part, and not just the largest, as a broad subject may.
        fits = np.maximum(meanings @ np.stack(parts).T, 0.01)
        scores *= fits.mean(axis=1) / fits.max(axis=1) * [1.5 if phrase.is_subject else 1 for phrase in phrases]
    if not scores.any():
        return None
    best, *others = np.argsort(-scores, kind="stable")
    first = phrases[best]
    for other in others:
        second = phrases[other]
        if scores[other] < 0.75 * scores[best]:
            break
        if meanings[other] @ meanings[best] < 0.6 and _widens(first, second, len(samples)):
            holder = min(first.uses.keys() & second.uses.keys())
            return Name(_capitalised(f"{first.text} and {second.text}"), samples[holder].document_id)
    return Name(_capitalised(first.text), samples[min(first.uses)].document_id)


def _reach(phrase: Phrase, count: int, fit: float) -> float:
    share = spread(phrase.uses) / count
    if phrase.is_subject and fit >= _SUBJECT_FIT:
        return 1.1 * min(max(share, 0.3), 3 * share) ** 0.33
    return (1.1 if len(phrase.key) > 1 else 1.0) * share**0.33


def _widens(first: Phrase, second: Phrase, count: int) -> bool:
    """Whether the first phrase misses enough of the group for the second to be worth saying."""
    if _share_a_word(first.key, second.key) or first.uses.keys().isdisjoint(second.uses):
        return False
    if first.is_subject and not second.is_subject:
        return False
    return len(first.uses) < 0.7 * count and len(second.uses.keys() - first.uses.keys()) >= 0.15 * count


def _share_a_word(one: Key, other: Key) -> bool:
    return not {word[:5] for word in one}.isdisjoint(word[:5] for word in other)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
