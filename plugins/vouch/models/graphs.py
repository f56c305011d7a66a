"""Makes ONNX graphs of a reference model: the plain export, and the quantised candidates."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnxruntime.quantization import quantize_dynamic

from vouch.models.engine import Input
from vouch.models.reference import ReferenceEngine
from vouch.models.runtime import session_options


def export(reference: ReferenceEngine, example: Input, scratch: Path) -> Path:
    """A float32 graph for one unpadded input of any length."""
    import torch

    features = reference.processor([example], return_tensors="pt")
    names = [name for name in ("input_ids", "token_type_ids") if name in features]

    class Unpadded(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = reference.model.cpu()

        def forward(self, *tensors: Any) -> Any:
            mask = torch.ones_like(tensors[0])
            return reference.forward(dict(zip(names, tensors, strict=True), attention_mask=mask))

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
    onnxruntime.InferenceSession(traced, options, providers=["CPUExecutionProvider"])
    traced.unlink()
    return folded


def candidates(exported: Path) -> Iterator[tuple[str, Path]]:
    """From the fastest to the most exact. Each is built only if the one before it was turned down."""
    yield "int8", _quantise(exported, spare_outliers=False)
    yield "partly int8", _quantise(exported, spare_outliers=True)
    yield "fp32", exported


def _quantise(exported: Path, spare_outliers: bool) -> Path:
    model = onnx.load(exported)
    shapes = {weights.name: weights.dims for weights in model.graph.initializer}
    spared = [
        node.name
        for node in model.graph.node
        if spare_outliers
        and node.op_type == "MatMul"
        and len(shape := shapes.get(node.input[1], ())) == 2
        and shape[0] > shape[1]
    ]
    target = exported.with_name("quantised.onnx")
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        nodes_to_exclude=spared,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    return target
