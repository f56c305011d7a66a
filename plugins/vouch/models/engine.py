"""The interface that the reference engine and the ONNX Runtime engine share."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

import numpy as np

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Input = str | tuple[str, str]


class Task(StrEnum):
    """Each has a setting named `<task>_model`."""

    EMBEDDING = "embedding"
    NLI = "nli"
    RERANKER = "reranker"
    READER = "reader"
    NER = "ner"


@dataclass(frozen=True)
class Card:
    """What a model's own configuration says about its use."""

    max_tokens: int
    labels: Sequence[str] = ()
    dimensions: int = 0
    query_prompt: str = ""
    document_prompt: str = ""


class Engine(Protocol):
    card: Card

    @property
    def tokenizer(self) -> "Tokenizer":
        """Truncates at `card.max_tokens`, and does not pad."""

    def run(self, inputs: Sequence[Input], prompt: str = "") -> list[np.ndarray]:
        """For each input: its vector or its logits. A reader and a NER model give logits for each token."""


def softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return raised / raised.sum(axis=axis, keepdims=True)
