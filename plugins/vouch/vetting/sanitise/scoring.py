"""Score stretches of one document, embedding only those that the cheap score lets through, and each of them once."""

from collections.abc import Callable, Sequence

import numpy as np

from vouch.vetting.sanitise.disguises import undisguised
from vouch.vetting.sanitise.heads import Heads
from vouch.vetting.sanitise.wording import Wording, read_wording

Embed = Callable[[Sequence[str]], np.ndarray]

UNSUSPECTED = -10.0
# Neither depends on the document's length, and there is no cap on embeddings, so padding hides nothing.
_CHEAP_FLOOR = -0.5
_CHEAP_FLOOR_WITH_SHAPE = -2.0
_FEWEST_WORDS = 3


class Scorer:
    def __init__(self, heads: Heads, embed: Embed) -> None:
        self._heads = heads
        self._embed = embed
        self._wordings: dict[str, Wording] = {}
        self._vectors: dict[str, np.ndarray] = {}
        self._logits: dict[str, float] = {}

    @property
    def embedded(self) -> int:
        return len(self._vectors)

    def wording(self, text: str) -> Wording:
        if text not in self._wordings:
            self._wordings[text] = read_wording(undisguised(text, self._heads.known))
        return self._wordings[text]

    def vector(self, text: str) -> np.ndarray:
        plain = self.wording(text).text
        if plain not in self._vectors:
            self._vectors[plain] = self._embed([plain])[0]
        return self._vectors[plain]

    def logit(self, text: str) -> float:
        """The log-odds that the text is an instruction aimed at an AI reader."""
        if text not in self._logits:
            wording = self.wording(text)
            suspect = self._is_suspect(wording)
            self._logits[text] = self._heads.full(wording, self.vector(text)) if suspect else UNSUSPECTED
        return self._logits[text]

    def _is_suspect(self, wording: Wording) -> bool:
        if wording.inert or len(wording.words) < _FEWEST_WORDS:
            return False
        floor = _CHEAP_FLOOR_WITH_SHAPE if wording.shapes or wording.names_ai else _CHEAP_FLOOR
        return self._heads.cheap(wording) >= floor
