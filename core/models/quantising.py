"""A transformer's large products in eight bits, which a CPU works out about twice as fast.

ONNX Runtime's own quantiser ruins our models: a few channels are far larger than the rest, and it gives a whole batch
one scale. Here each token has its own scale, and a rotation first spreads every channel over its neighbours. The
weights are rotated too, so the product stays the same.
"""

from collections.abc import Iterator

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node
from scipy.linalg import hadamard

BLOCK = 32
LARGEST = 127
ROTATION = (hadamard(BLOCK) / BLOCK**0.5).astype(np.float32)
CONSTANTS = {
    "int8/blocks": np.array([-1, BLOCK]),
    "int8/rotation": ROTATION,
    "int8/step": np.array(1 / LARGEST, np.float32),
    "int8/zero": np.array(128, np.uint8),
}


def quantise(graph: GraphProto) -> None:
    """In place. The graph's constants must have been folded, so that every weight is an initialiser."""
    weights = {one.name: one for one in graph.initializer if len(one.dims) == 2 and not one.dims[0] % BLOCK}
    nodes, prepared = [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        tokens, product = node.input[0], node.output[0]
        if tokens not in prepared:
            prepared.add(tokens)
            nodes += _preparation(tokens)
        graph.initializer.extend(_weights(weights[node.input[1]], product))
        factors = [f"{tokens}/int8", f"{product}/weights", "int8/step", f"{product}/steps", "int8/zero"]
        nodes.append(make_node("MatMulIntegerToFloat", factors, [f"{product}/unscaled"], domain="com.microsoft"))
        nodes.append(make_node("Mul", [f"{product}/unscaled", f"{tokens}/scale"], [product]))
    del graph.node[:]
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in CONSTANTS.items())
    used = {name for node in nodes for name in node.input}
    for at in reversed(range(len(graph.initializer))):
        if (name := graph.initializer[at].name) in weights and name not in used:
            del graph.initializer[at]


def _preparation(tokens: str) -> Iterator[NodeProto]:
    yield make_node("Shape", [tokens], [f"{tokens}/shape"])
    yield make_node("Reshape", [tokens, "int8/blocks"], [f"{tokens}/blocks"])
    yield make_node("MatMul", [f"{tokens}/blocks", "int8/rotation"], [f"{tokens}/rotated_blocks"])
    yield make_node("Reshape", [f"{tokens}/rotated_blocks", f"{tokens}/shape"], [f"{tokens}/rotated"])
    yield make_node("Abs", [f"{tokens}/rotated"], [f"{tokens}/sizes"])
    yield make_node("ReduceMax", [f"{tokens}/sizes"], [f"{tokens}/scale"], axes=[-1])
    yield make_node("Div", [f"{tokens}/rotated", f"{tokens}/scale"], [f"{tokens}/scaled"])
    yield make_node("QuantizeLinear", [f"{tokens}/scaled", "int8/step", "int8/zero"], [f"{tokens}/int8"])


def _weights(tensor: TensorProto, product: str) -> Iterator[TensorProto]:
    plain = numpy_helper.to_array(tensor)
    rotated = (ROTATION @ plain.reshape(-1, BLOCK, plain.shape[1])).reshape(plain.shape)
    # A CPU without VNNI adds each two neighbouring products in 16 bits, so their weights' sum must fit in eight too.
    sizes = np.concatenate([rotated, rotated[0::2] + rotated[1::2]])
    steps = np.abs(sizes).max(axis=0).clip(min=1e-30) / LARGEST
    yield numpy_helper.from_array(np.round(rotated / steps).astype(np.int8), f"{product}/weights")
    yield numpy_helper.from_array(steps, f"{product}/steps")
