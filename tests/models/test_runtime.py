import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from vouch.models.quantisation import quantise
from vouch.models.runtime import open_session, session_options


def quantised_layer(folder, weights, headroom):
    given = helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, len(weights)])
    result = helper.make_tensor_value_info("y", TensorProto.FLOAT, [1, weights.shape[1]])
    product = helper.make_node("MatMul", ["x", "w"], ["y"], "product")
    graph = helper.make_graph([product], "layer", [given], [result], [numpy_helper.from_array(weights, "w")])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), folder / "fp32.onnx")
    quantised = quantise(folder / "fp32.onnx", headroom=headroom)
    assert "MatMulInteger" in {node.op_type for node in onnx.load(quantised).graph.node}
    return open_session(quantised, session_options(headroom=headroom))


@pytest.mark.parametrize("headroom", [True, False])
def test_the_largest_products_do_not_saturate_on_this_cpu(tmp_path, headroom):
    # The first columns are all large, and the others hold one large pair at every distance and alignment.
    rows = np.eye(65, dtype=np.float32)
    pairs = [rows[at] + rows[other] for at in range(65) for other in range(at)]
    weights = np.array([np.ones(65), -np.ones(65), np.zeros(65), *pairs], np.float32).T
    (found,) = quantised_layer(tmp_path, weights, headroom).run(None, {"x": np.ones((1, 65), np.float32)})
    # With headroom, each of two equal neighbours rounds from 63.5 to 64.
    np.testing.assert_allclose(found[0], weights.sum(axis=0), rtol=0.01 if headroom else 1e-4)


def test_headroom_costs_nothing_where_neighbours_cancel(tmp_path):
    weights = np.array([[127], [-1], [1], [-127]], np.float32)
    (found,) = quantised_layer(tmp_path, weights, True).run(None, {"x": np.array([[0, 0, 1, 0]], np.float32)})
    assert found.item() == pytest.approx(1)
