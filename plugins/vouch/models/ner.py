"""Named-entity recognition, and the letter case that a cased model needs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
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

    def entities(self, texts: Sequence[str]) -> list[list[tuple[Span, str]]]:
        """For each short text, its names with their labels, such as PER and ORG. A word has its first token's."""
        engine, texts = self._engine.load(), [readable(text) for text in texts]
        found = []
        for text, logits in zip(texts, engine.run(texts), strict=True):
            encoding, names = engine.tokenizer.encode(text), list[tuple[Span, str]]()
            for word, tokens in groupby(zip(encoding.word_ids, encoding.offsets, logits, strict=True), lambda t: t[0]):
                _, offsets, rows = zip(*tokens, strict=True)
                position, _, label = engine.card.labels[int(rows[0].argmax())].upper().rpartition("-")
                if word is not None and label != "O":
                    span = Span(offsets[0][0] + text[offsets[0][0]].isspace(), offsets[-1][1])
                    if position != "B" and names and span.start - names[-1][0].end <= 1:
                        span, label = Span(names[-1][0].start, span.end), names.pop()[1]
                    names.append((span, label))
            found.append(names)
        return found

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
