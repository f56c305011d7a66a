"""What an answer is."""

from dataclasses import dataclass
from typing import Literal

from vouch.records import Sentence
from vouch.search.hits import Hit

Status = Literal["answered", "unknown", "ambiguous"]


@dataclass(frozen=True)
class Disagreement:
    """`sentence` is in the answer, and `against` is what another source says instead. Both are in `sentences`."""

    sentence: Sentence
    against: Sentence


@dataclass(frozen=True)
class Answer:
    """The direct answer comes first. The sentences that complete it carry its confidence.

    `notes` are Vouch's own remarks: the question back, a part that has no answer, a fallback.
    Each of `options` is a whole question that can be asked as it stands.
    `passages` are up to three close ones that the answer does not quote.
    """

    status: Status
    sentences: tuple[Sentence, ...] = ()
    options: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    passages: tuple[Hit, ...] = ()
