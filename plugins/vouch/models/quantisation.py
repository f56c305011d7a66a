"""Outlier-aware int8 quantisation of a float32 ONNX graph's matrix products."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer

from vouch.models.engine import Input
from vouch.models.runtime import feed, open_session, session_options

Peaks = Mapping[str, np.ndarray]
# One input channel in this many stays in float32.
_OUTLIER_RATIO = 16


def channel_peaks(graph: Path, tokenizer: Tokenizer, texts: Sequence[Input]) -> Peaks:
    """For the input of each linear layer, the largest magnitude that each channel reaches on `texts`."""
    model = onnx.load(graph)
    names = list(_linear_layers(model))
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    tapped = graph.with_name("tapped.onnx")
    onnx.save(model, tapped)
    del model
    session = open_session(tapped, session_options())
    peaks: dict[str, np.ndarray] = {}
    for text in texts:
        for name, values in zip(names, session.run(names, feed(session, tokenizer, text)), strict=True):
            peaks[name] = np.maximum(peaks.get(name, 0), np.abs(values).reshape(-1, values.shape[-1]).max(axis=0))
    tapped.unlink()
    return peaks


def quantise(graph: Path, peaks: Peaks | None = None, *, headroom: bool = False, spare_outputs: bool = False) -> Path:
    """With `peaks`, outlier channels stay in float32 and each token gets its own scale, as in LLM.int8().

    `spare_outputs` leaves alone the feed-forward blocks' output layers, which have the worst outliers.
    `headroom` keeps the product from saturating on x86 without VNNI.
    """
    model = onnx.load(graph)
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    replacements: dict[str, list[onnx.NodeProto]] = {}
    chosen = []
    for name, layers in _linear_layers(model).items():
        tensors = [weights[layer.input[1]] for layer in layers]
        if spare_outputs and tensors[0].dims[0] > tensors[0].dims[1]:
            continue
        chosen += [layer.name for layer in layers]
        if peaks:
            model.graph.initializer.extend(_set_outliers_aside(name, peaks[name], tensors))
            replacements |= {layer.name: _split_product(layer) for layer in layers}
            replacements[layers[0].name][:0] = _split_input(name)
    replacements |= _halve_word_tables(model)
    nodes = [new for node in model.graph.node for new in replacements.get(node.name, [node])]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    target = graph.with_name("quantised.onnx")
    # Taken first, since the quantiser may change the model that it is given.
    roomy = _with_headroom([weights[node.input[1]] for node in nodes if node.name in chosen]) if headroom else {}
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        nodes_to_exclude=[node.name for node in nodes if node.name not in chosen],
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    if roomy:
        _replace_constants(target, roomy)
    return target


def _with_headroom(tensors: Sequence[onnx.TensorProto]) -> dict[str, np.ndarray]:
    """Weights and scales, under the names that the quantiser gives its own.

    AVX2 adds the products of two neighbouring rows in 16 bits, which hold 255 × 128. Bounding each such pair costs less
    than half a bit, where halving every weight costs a whole one.
    """
    constants = {}
    for tensor in tensors:
        matrix = numpy_helper.to_array(tensor)
        pair_sums = np.add.reduceat(matrix, np.arange(0, len(matrix), 2))
        peaks = np.maximum(np.abs(matrix).max(axis=0), np.abs(pair_sums).max(axis=0))
        scales = np.where(peaks > 0, peaks / 127, 1).astype(np.float32)
        constants[f"{tensor.name}_quantized"] = np.rint(matrix / scales).astype(np.int8)
        constants[f"{tensor.name}_scale"] = scales
    return constants


def _replace_constants(graph: Path, constants: Mapping[str, np.ndarray]) -> None:
    model = onnx.load(graph)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for name, values in constants.items():
        tensors[name].CopyFrom(numpy_helper.from_array(values, name))
    onnx.save(model, graph)


def _linear_layers(model: onnx.ModelProto) -> dict[str, list[onnx.NodeProto]]:
    """The products with a constant matrix, by the name of their input."""
    matrices = {tensor.name for tensor in model.graph.initializer if len(tensor.dims) == 2}
    layers = defaultdict(list)
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            layers[node.input[0]].append(node)
    return layers


def _halve_word_tables(model: onnx.ModelProto) -> dict[str, list[onnx.NodeProto]]:
    """The table of word vectors is most of a quantised model's memory and loading time, and float16 is enough."""
    uses = Counter(name for node in model.graph.node for name in node.input)
    tables = {each.name: each for each in model.graph.initializer if len(each.dims) == 2 and uses[each.name] == 1}
    replacements = {}
    for node in model.graph.node:
        if node.op_type == "Gather" and node.input[1] == "input_ids" and (table := tables.get(node.input[0])):
            table.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(table).astype(np.float16), table.name))
            result, node.output[0] = node.output[0], f"{node.output[0]}/half"
            replacements[node.name] = [node, _node("Cast", [node.output[0]], result, to=onnx.TensorProto.FLOAT)]
    return replacements


def _set_outliers_aside(name: str, peaks: np.ndarray, tensors: Sequence[onnx.TensorProto]) -> list[onnx.TensorProto]:
    """Zeroes the outliers' rows in `tensors`, and returns the constants that the two functions below refer to."""
    matrices = [numpy_helper.to_array(tensor) for tensor in tensors]
    sizes = peaks * np.max([np.abs(matrix).max(axis=1) for matrix in matrices], axis=0)
    outliers = np.sort(np.argsort(-sizes)[: max(1, len(sizes) // _OUTLIER_RATIO)])
    ordinary = np.ones(len(sizes), np.float32)
    ordinary[outliers] = 0
    constants = {f"{name}/outlier_channels": outliers, f"{name}/ordinary_channels": ordinary}
    for tensor, matrix in zip(tensors, matrices, strict=True):
        constants[f"{tensor.name}/outlier_rows"] = matrix[outliers]
        tensor.CopyFrom(numpy_helper.from_array(matrix * ordinary[:, None], tensor.name))
    return [numpy_helper.from_array(values, key) for key, values in constants.items()]


def _split_input(name: str) -> list[onnx.NodeProto]:
    return [
        _node("Gather", [name, f"{name}/outlier_channels"], f"{name}/outliers", axis=-1),
        _node("Mul", [name, f"{name}/ordinary_channels"], f"{name}/ordinary"),
        _node("Abs", [f"{name}/ordinary"], f"{name}/sizes"),
        _node("ReduceMax", [f"{name}/sizes"], f"{name}/scales", axes=[-1]),
        _node("Div", [f"{name}/ordinary", f"{name}/scales"], f"{name}/level"),
    ]


def _split_product(layer: onnx.NodeProto) -> list[onnx.NodeProto]:
    (name, matrix), (result,) = layer.input, layer.output
    return [
        helper.make_node("MatMul", [f"{name}/level", matrix], [f"{result}/level_part"], layer.name),
        _node("Mul", [f"{result}/level_part", f"{name}/scales"], f"{result}/ordinary_part"),
        _node("MatMul", [f"{name}/outliers", f"{matrix}/outlier_rows"], f"{result}/outlier_part"),
        _node("Add", [f"{result}/ordinary_part", f"{result}/outlier_part"], result),
    ]


def _node(operation: str, inputs: list[str], output: str, **attributes: object) -> onnx.NodeProto:
    return helper.make_node(operation, inputs, [output], f"{output}/node", **attributes)
