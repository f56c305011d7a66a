"""Score a document's windows. Only those that pass the cheap classifier are embedded, each once."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from vouch.vetting.sanitise.classifiers import Classifiers
from vouch.vetting.sanitise.concepts import Wording, read_wording
from vouch.vetting.sanitise.obfuscation import deobfuscated

Embed = Callable[[Sequence[str]], np.ndarray]

UNSUSPECTED = -10.0
# Neither depends on the document's length, and there is no cap on embeddings, so padding hides nothing.
_CHEAP_FLOOR = -1.0
_CHEAP_FLOOR_WITH_SHAPE = -2.0
_FEWEST_WORDS = 3
_REMEMBERED = 4096


class Scorer:
    def __init__(self, classifiers: Classifiers, embed: Embed) -> None:
        self._classifiers = classifiers
        self._embed = embed
        self._vectors: dict[str, np.ndarray] = {}
        self.wording = lru_cache(_REMEMBERED)(self._wording)
        self.logit = lru_cache(_REMEMBERED)(self._logit)

    @property
    def embedded(self) -> int:
        return len(self._vectors)

    def vector(self, text: str) -> np.ndarray:
        plain = self.wording(text).text
        if plain not in self._vectors:
            self._vectors[plain] = self._embed([plain])[0]
        return self._vectors[plain]

    def _wording(self, text: str) -> Wording:
        return read_wording(deobfuscated(text, self._classifiers.known))

    def _logit(self, text: str) -> float:
        """The log-odds that the text is an instruction aimed at an AI reader."""
        wording = self.wording(text)
        return self._classifiers.full(wording, self.vector(text)) if self._is_suspect(wording) else UNSUSPECTED

    def _is_suspect(self, wording: Wording) -> bool:
        if wording.inert or len(wording.words) < _FEWEST_WORDS:
            return False
        floor = _CHEAP_FLOOR_WITH_SHAPE if wording.shapes or wording.names_ai else _CHEAP_FLOOR
        return self._classifiers.cheap(wording) >= floor
