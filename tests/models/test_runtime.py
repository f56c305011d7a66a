import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from vouch.models.quantising import quantise
from vouch.models.runtime import open_session, session_options


@pytest.mark.parametrize("bits", [7, 8])
def test_the_largest_products_do_not_saturate_on_this_cpu(tmp_path, bits):
    ones = np.ones((64, 64), np.float32)
    given, result = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ones.shape) for name in "xy")
    product = helper.make_node("MatMul", ["x", "w"], ["y"], "product")
    graph = helper.make_graph([product], "layer", [given], [result], [numpy_helper.from_array(ones, "w")])
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), tmp_path / "fp32.onnx"
    )
    quantised = quantise(tmp_path / "fp32.onnx", bits=bits)
    assert "MatMulInteger" in {node.op_type for node in onnx.load(quantised).graph.node}
    np.testing.assert_allclose(open_session(quantised, session_options(bits)).run(None, {"x": ones})[0], 64, rtol=1e-4)
