"""Making a graph's linear layers use 8-bit integers. Runs in the child."""

from pathlib import Path

import onnx
from onnx.helper import make_node

from explorer.embedding import runtime  # noqa: F401 (it must import onnxruntime first, to turn telemetry off)


def quantise(source: Path, target: Path, *, scale_each_token: bool) -> None:
    """Save a graph with 8-bit weights, whose activations are rounded to 8 bits anew at each call.

    A text's activations share one scale. Some models give a few tokens huge ones, which leaves the other tokens almost
    no precision. `scale_each_token` mends that, for about a tenth more time.
    """
    from onnxruntime.quantization import quantize_dynamic

    model = onnx.load(source)
    if scale_each_token:
        _scale_each_token(model.graph)
    # Without VNNI, products are summed in 16 bits, which full-range weights would overflow.
    quantize_dynamic(model, target, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)


def _scale_each_token(graph: onnx.GraphProto) -> None:
    """Divide each token's activations by their largest before a layer, and multiply them back after it.

    Only the layers that narrow their input, at the end of each feed-forward block, receive the huge activations.
    """
    narrowing = {each.name for each in graph.initializer if len(each.dims) == 2 and each.dims[0] > each.dims[1]}
    nodes = [make_node("Constant", [], ["least_scale"], value_float=1e-12)]
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in narrowing:
            nodes.append(node)
            continue
        (given, weights), (result,) = node.input, node.output
        sizes, largest, scale, scaled, product = (f"{result}/step{number}" for number in range(5))
        nodes += [
            make_node("Abs", [given], [sizes]),
            make_node("ReduceMax", [sizes], [largest], axes=[-1]),
            make_node("Max", [largest, "least_scale"], [scale]),
            make_node("Div", [given, scale], [scaled]),
            make_node("MatMul", [scaled, weights], [product], name=node.name),
            make_node("Mul", [product, scale], [result]),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
