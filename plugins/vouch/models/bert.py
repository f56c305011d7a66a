"""Cheaper forward passes of BERT, for the one unpadded input that an export takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from vouch.models.defaults import is_vetting_embedder
from vouch.models.engine import Input, Task
from vouch.models.reference import ReferenceEngine

# A passage's opening, which holds its headings, is left alone. So is a short text, where little would be saved.
_OPENING_TOKENS, _SHORT_TOKENS = 32, 96
# Merging in the first layer saves more, but moves vectors enough to change some answers for the worse.
_MERGING_LAYER = 2


def shortened(task: Task, name: str, reference: ReferenceEngine) -> ReferenceEngine:
    """The engine to export: `reference` itself, unless one of the passes below fits it."""
    # What merging costs was measured for this model alone.
    if task is Task.EMBEDDING and is_vetting_embedder(name):
        return _MergingEmbedder(reference.model[0].auto_model, reference.processor, reference.card)
    if type(reference.model).__name__ == "BertForSequenceClassification":
        return _FirstTokenClassifier(reference.model, reference.processor, reference.card)
    return reference


class _Unpadded(ReferenceEngine):
    def run(self, inputs: Sequence[Input], prompt: str = "") -> list[np.ndarray]:
        prompted = (prompt + each if isinstance(each, str) else each for each in inputs)
        options = {"truncation": True, "max_length": self.card.max_tokens, "return_attention_mask": False}
        with torch.no_grad():
            return [
                self.forward(self.processor([each], return_tensors="pt", **options))[0].numpy() for each in prompted
            ]


class _MergingEmbedder(_Unpadded):
    """Token merging, after Bolya et al., "Token Merging: Your ViT But Faster" (2023).

    Many of a passage's tokens repeat an earlier one. Once each has seen its neighbours, the repeats go on as one token,
    which counts for all of them in attention and in the mean. Unlike cutting the passage short, this drops no word.
    """

    def forward(self, features: dict[str, Any]) -> Any:
        states, bias = self.model.embeddings(**features)[0], None
        for depth, layer in enumerate(self.model.encoder.layer):
            states = _attend(layer, states, states, bias)
            if depth == _MERGING_LAYER:
                states, counts = _merge_repeats(features["input_ids"][0], states)
                bias = counts.log()
            states = layer.feed_forward_chunk(states)
        return counts[None] @ states / counts.sum()


class _FirstTokenClassifier(_Unpadded):
    """The head reads only the first token, so the last layer works out no other. The result is the same."""

    def forward(self, features: dict[str, Any]) -> Any:
        bert = self.model.bert
        *earlier, last = bert.encoder.layer
        states = bert.embeddings(**features)[0]
        for layer in earlier:
            states = layer.feed_forward_chunk(_attend(layer, states, states))
        return self.model.classifier(bert.pooler(last.feed_forward_chunk(_attend(last, states[:1], states))[None]))


def _attend(layer: Any, queries: Any, states: Any, bias: Any = None) -> Any:
    own = layer.attention.self
    heads, size = own.num_attention_heads, own.attention_head_size
    projected = own.query(queries), own.key(states), own.value(states)
    query, key, value = (each.view(-1, heads, size).transpose(0, 1) for each in projected)
    scores = query @ key.transpose(1, 2) * size**-0.5
    weights = (scores if bias is None else scores + bias).softmax(-1)
    return layer.attention.output((weights @ value).transpose(0, 1).reshape(-1, heads * size), queries)


def _merge_repeats(ids: Any, states: Any) -> tuple[Any, Any]:
    """The mean state of each distinct token, and how many it stands for."""
    places = torch.arange(ids.shape[0])
    keys = torch.where((places < _OPENING_TOKENS) | (places[-1] < _SHORT_TOKENS), -1 - places, ids)
    same = (keys[:, None] == keys).float()
    members = same[(same.argmax(1) == places).nonzero()[:, 0]]
    counts = members.sum(1)
    return members @ states / counts[:, None], counts
