"""Embedding, inference, reranking and reading, whichever engine runs them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vouch.errors import ModelError
from vouch.models.engine import Engine, softmax
from vouch.models.loader import LazyEngine
from vouch.records import Span

# No model reads this far, and tokenising a whole book to keep its first page is slow.
MAX_INPUT_CHARS = 50_000
MAX_QUESTION_TOKENS = 64
MAX_ANSWER_TOKENS = 40
WINDOW_OVERLAP_TOKENS = 64


@dataclass(frozen=True)
class Reading:
    """A passage's likeliest answer, in characters. `margin` is its logit less that of "no answer here"."""

    start: int
    end: int
    margin: float


NO_READING = Reading(0, 0, -30.0)


class Model:
    def __init__(self, engine: LazyEngine) -> None:
        self.name = engine.name
        self._engine = engine

    def warm(self) -> None:
        self._engine.warm()


class Embedder(Model):
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A float32 row of unit length for each text."""
        return self._embed(texts, self._engine.load().card.document_prompt)

    def embed_query(self, query: str) -> np.ndarray:
        """One vector, made with the prompt that the model was trained to see before a query, if it has one."""
        return self._embed([query], self._engine.load().card.query_prompt)[0]

    def knows(self, word: str) -> bool:
        """Whether its vocabulary has the word whole, as it has common ones."""
        return len(self._engine.load().tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def _embed(self, texts: Sequence[str], prompt: str) -> np.ndarray:
        engine = self._engine.load()
        if not len(texts):
            return np.empty((0, engine.card.dimensions), np.float32)
        vectors = np.array(engine.run([readable(text) for text in texts], prompt), np.float32)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


# The columns of what `Nli.judge` returns.
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)


class Nli(Model):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each (premise, hypothesis), the probabilities of entailment, neutral and contradiction."""
        if not len(pairs):
            return np.empty((0, 3), np.float32)
        engine = self._engine.load()
        order = self._label_order(engine.card.labels)
        logits = engine.run([(readable(premise), readable(hypothesis)) for premise, hypothesis in pairs])
        return softmax(np.array(logits, np.float32)[:, order])

    def _label_order(self, labels: Sequence[str]) -> list[int]:
        stems = [label.lower()[:6] for label in labels]
        try:
            return [stems.index(stem) for stem in ("entail", "neutra", "contra")]
        except ValueError:
            raise ModelError(
                f"The model {self.name} has the labels {', '.join(labels)}. "
                "Set `nli_model` to one whose labels are entailment, neutral and contradiction."
            ) from None


class Reranker(Model):
    def score(self, query: str, passages: Sequence[str]) -> np.ndarray:
        """For each passage, the logit that it is relevant to the query."""
        if not len(passages):
            return np.empty(0, np.float32)
        logits = np.array(self._engine.load().run([(readable(query), readable(p)) for p in passages]), np.float32)
        return logits[:, 0] if logits.shape[1] == 1 else logits[:, -1] - logits[:, 0]


class Reader(Model):
    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        """One reading for each passage. A passage longer than the model's window is read in overlapping windows."""
        whole = [[Span(0, len(passage))] for passage in passages]
        return [reading for (reading,) in self.read_parts(question, passages, whole)]

    def read_parts(
        self, question: str, passages: Sequence[str], parts: Sequence[Sequence[Span]]
    ) -> list[list[Reading]]:
        """Reads each passage whole, and gives the likeliest answer inside each of its parts."""
        if not len(passages):
            return []
        engine = self._engine.load()
        question = readable(question).strip()
        offsets = engine.tokenizer.encode(question, add_special_tokens=False).offsets
        if len(offsets) > MAX_QUESTION_TOKENS:
            question = question[: offsets[MAX_QUESTION_TOKENS - 1][1]]
        windows = [
            (index, window)
            for index, passage in enumerate(passages)
            for window in _windows(engine, question, readable(passage))
        ]
        readings = [[NO_READING] * len(spans) for spans in parts]
        outputs = engine.run([(question, window.text) for _, window in windows])
        for (index, window), logits in zip(windows, outputs, strict=True):
            for position, part in enumerate(parts[index]):
                found = _best_reading(window, logits, part)
                if found.margin > readings[index][position].margin:
                    readings[index][position] = found
        return readings


@dataclass(frozen=True)
class _Window:
    """The rest of a passage, of which the model reads the `tokens` that start at position `first_token`."""

    text: str
    first_token: int
    tokens: list[Span]


def _windows(engine: Engine, question: str, passage: str) -> Iterator[_Window]:
    shift = 0
    while passage[shift:].strip():
        encoding = engine.tokenizer.encode(question, passage[shift:])
        sides = encoding.sequence_ids
        tokens = [Span(shift + a, shift + b) for (a, b), side in zip(encoding.offsets, sides, strict=True) if side == 1]
        if not tokens:
            return
        yield _Window(passage[shift:], sides.index(1), tokens)
        if len(sides) < engine.card.max_tokens:
            return
        shift = max(shift + 1, tokens[max(len(tokens) - WINDOW_OVERLAP_TOKENS, len(tokens) // 2)].start)


def _best_reading(window: _Window, logits: np.ndarray, part: Span) -> Reading:
    inside = np.flatnonzero([token.overlaps(part) for token in window.tokens])
    if not len(inside):
        return NO_READING
    starts, ends = logits[window.first_token + inside].T
    length = inside[None, :] - inside[:, None]
    scores = np.where((length >= 0) & (length < MAX_ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
    first, last = divmod(int(scores.argmax()), len(inside))
    margin = float(scores[first, last] - logits[0].sum())
    return Reading(window.tokens[inside[first]].start, window.tokens[inside[last]].end, margin)


def readable(text: str) -> str:
    """Tokenisers refuse lone surrogates. Each becomes one character, so offsets hold."""
    return text[:MAX_INPUT_CHARS].encode("utf-8", "replace").decode()
