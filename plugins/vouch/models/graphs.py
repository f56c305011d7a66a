"""Makes ONNX graphs of a reference model: the plain export, and the quantised candidates."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import onnxruntime
from tokenizers import Tokenizer

from vouch.models.deberta import trim_position_tables
from vouch.models.engine import Input
from vouch.models.quantisation import channel_peaks, quantise
from vouch.models.reference import ReferenceEngine
from vouch.models.runtime import open_session, session_options


def export(reference: ReferenceEngine, example: Input, scratch: Path) -> Path:
    """A float32 graph for one unpadded input of any length."""
    import torch

    trim_position_tables(reference.model)
    features = reference.processor([example], return_tensors="pt")
    names = [name for name in ("input_ids", "token_type_ids") if name in features]

    class Unpadded(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = reference.model.cpu()

        def forward(self, *tensors: Any) -> Any:
            return reference.forward(dict(zip(names, tensors, strict=True)))

    traced, folded = scratch / "traced.onnx", scratch / "fp32.onnx"
    torch.onnx.export(
        Unpadded().eval(),
        tuple(features[name] for name in names),
        str(traced),
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    # Constants are folded before quantising: DeBERTa would project its whole position table anew for every input.
    options = session_options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded)
    open_session(traced, options)
    traced.unlink()
    return folded


def candidates(
    exported: Path, tokenizer: Tokenizer, samples: Sequence[Input], *, headroom: bool
) -> Iterator[tuple[str, Path]]:
    """From the fastest to the most exact. Each is built only if the one before it was turned down."""
    yield "int8", quantise(exported, headroom=headroom)
    peaks = channel_peaks(exported, tokenizer, samples)
    yield "int8 but for outliers", quantise(exported, peaks, headroom=headroom)
    yield "partly int8", quantise(exported, peaks, headroom=headroom, spare_outputs=True)
    yield "fp32", exported
