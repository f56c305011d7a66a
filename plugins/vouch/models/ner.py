"""Named-entity recognition, and the letter case that a cased model needs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vouch.errors import ModelError
from vouch.models.engine import softmax
from vouch.models.tasks import WINDOW_OVERLAP_TOKENS, Model, readable
from vouch.records import Span


class Tag(NamedTuple):
    """The probabilities that a word is part of a person's name, and of any entity's."""

    person: float
    entity: float


class Rarity(NamedTuple):
    """Orders spellings from common to rare: a vocabulary splits rare words, and lists the commonest first."""

    tokens: int
    rank: int


class Ner(Model):
    def tag(self, text: str, words: Sequence[Span]) -> list[Tag]:
        """A tag for each word, read from its first token, as the model was trained."""
        labels = [label.upper().rpartition("-")[2] for label in self._engine.load().card.labels]
        is_person, is_entity = np.isin(labels, ["PER", "PERSON"]), np.array(labels) != "O"
        if not is_person.any():
            raise ModelError(f"The model {self.name} has no label for people. Set `ner_model` to one with PER.")
        tags = [Tag(0.0, 0.0)] * len(words)
        starts = {word.start: index for index, word in enumerate(words)}
        for start, row in self._tokens(readable(text)):
            if (index := starts.get(start)) is not None:
                tags[index] = max(tags[index], Tag(float(row[is_person].sum()), float(row[is_entity].sum())))
        return tags

    def rarity(self, word: str) -> Rarity:
        ids = self._engine.load().tokenizer.encode(readable(word), add_special_tokens=False).ids
        return Rarity(len(ids), ids[0] if len(ids) == 1 else 0)

    def _tokens(self, text: str) -> Iterator[tuple[int, np.ndarray]]:
        """Each token's start and label probabilities. A long text is read in overlapping windows."""
        engine, shift = self._engine.load(), 0
        while True:
            offsets = engine.tokenizer.encode(text[shift:]).offsets
            (logits,) = engine.run([text[shift:]])
            tokens = [
                (shift + start + text[shift + start].isspace(), row)  # SentencePiece counts the space before a word.
                for (start, end), row in zip(offsets, softmax(logits), strict=True)
                if end > start
            ]
            yield from tokens
            if len(offsets) < engine.card.max_tokens:
                return
            shift = tokens[max(len(tokens) - WINDOW_OVERLAP_TOKENS, len(tokens) // 2)][0]
