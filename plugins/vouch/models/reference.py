"""The reference path and the GPU path: sentence-transformers and transformers, as the model's authors run it."""

import os
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from vouch.errors import ModelError
from vouch.models.defaults import REVISIONS
from vouch.models.engine import Card, Input, Task

BATCH_SIZE = 16
MAX_PAIR_TOKENS = 512

# The hub reads these when it is first imported, so torch and transformers are imported inside the functions below.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


class ReferenceEngine:
    def __init__(self, model: Any, processor: Any, card: Card) -> None:
        self.model = model
        self.processor = processor
        self.card = card
        # The processor keeps its truncation and padding as state between calls.
        self._lock = threading.Lock()

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.processor.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.card.max_tokens)
        return tokenizer

    def forward(self, features: dict[str, Any]) -> Any:
        """From tensors to the tensor that `run` returns rows of. This is what gets exported."""
        output = self.model(**features)
        if "logits" in output:
            return output.logits
        import torch

        return torch.stack([output.start_logits, output.end_logits], dim=-1)

    def run(self, inputs: Sequence[Input], prompt: str = "") -> list[np.ndarray]:
        import torch

        rows: list[np.ndarray] = []
        with self._lock, torch.no_grad():
            for start in range(0, len(inputs), BATCH_SIZE):
                features = self.processor(
                    list(inputs[start : start + BATCH_SIZE]),
                    padding=True,
                    padding_side="right",
                    truncation=True,
                    max_length=self.card.max_tokens,
                    return_tensors="pt",
                ).to(self.model.device)
                batch = self.forward(dict(features)).float().cpu().numpy()
                lengths = features["attention_mask"].sum(dim=1).tolist()
                rows += [row[:n] if row.ndim == 2 else row for row, n in zip(batch, lengths, strict=True)]
        return rows


class ReferenceEmbedder(ReferenceEngine):
    def forward(self, features: dict[str, Any]) -> Any:
        return self.model(features)["sentence_embedding"]

    def run(self, inputs: Sequence[Input], prompt: str = "") -> list[np.ndarray]:
        with self._lock:
            return list(self.model.encode(list(inputs), prompt=prompt, batch_size=BATCH_SIZE, show_progress_bar=False))


def open_reference(task: Task, name: str, threads: int, **options: Any) -> ReferenceEngine:
    """`options` go to the model's `from_pretrained`."""
    import torch
    from transformers.utils import logging

    logging.disable_progress_bar()
    torch.set_num_threads(threads)
    # Some checkpoints ask for half precision, which CPUs only emulate.
    options["dtype"] = torch.float32
    location = str(Path(name).expanduser()) if name.startswith("~") else name
    revision = REVISIONS.get(name)
    try:
        if task is Task.EMBEDDING:
            return _open_embedder(location, revision, options)
        return _open_classifier(task, location, revision, "cuda" if torch.cuda.is_available() else "cpu", options)
    # The hub, its HTTP client, safetensors and the tokenisers share no narrower class.
    except Exception as error:
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ModelError(
            f"The model {name} could not be downloaded or loaded: {cause}\n"
            f"Check the network and `{task}_model`. On a machine with no hub, put the model under `model_folder`."
        ) from error


def _open_embedder(name: str, revision: str | None, options: dict[str, Any]) -> ReferenceEngine:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, revision=revision, model_kwargs=options).eval()
    default = model.prompts.get(model.default_prompt_name) or ""
    card = Card(
        max_tokens=int(min(model.max_seq_length or MAX_PAIR_TOKENS, 2**20)),
        dimensions=model.get_embedding_dimension(),
        query_prompt=model.prompts.get("query") or default,
        document_prompt=next(filter(None, map(model.prompts.get, ("document", "passage", "corpus"))), default),
    )
    return ReferenceEmbedder(model, model.tokenizer, card)


def _open_classifier(
    task: Task, name: str, revision: str | None, device: str, options: dict[str, Any]
) -> ReferenceEngine:
    import transformers

    kinds = {
        Task.READER: transformers.AutoModelForQuestionAnswering,
        Task.NER: transformers.AutoModelForTokenClassification,
    }
    kind = kinds.get(task, transformers.AutoModelForSequenceClassification)
    model, report = kind.from_pretrained(name, revision=revision, output_loading_info=True, **options)
    # transformers fills a missing head with random numbers, and only warns.
    if report["missing_keys"]:
        raise ValueError(f"it was not trained as a {task} model.")
    processor = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    labels = tuple(label for _, label in sorted(model.config.id2label.items()))
    card = Card(max_tokens=min(processor.model_max_length, MAX_PAIR_TOKENS), labels=labels)
    return ReferenceEngine(model.to(device).eval(), processor, card)
