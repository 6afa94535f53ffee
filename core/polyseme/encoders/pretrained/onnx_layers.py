"""A transformer's layers under ONNX Runtime, with their products in eight bits.

Each subword is rounded on a scale of its own. ONNX Runtime's dynamic quantisation has one scale for a whole batch,
which would make a reading depend on the texts that were read with it.
"""

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from polyseme.encoders.pretrained.weights import Affine, Layer, TransformerWeights

# Without VNNI, two products are added in 16 bits, and larger weights would overflow.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 127
_CONTRIB = "com.microsoft"


class OnnxLayers:
    """Any number of threads may use it at once. Each call runs on one core."""

    def __init__(self, weights: TransformerWeights) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        self._weights = weights
        self._session = onnxruntime.InferenceSession(_Graph(weights).serialised(), options, ["CPUExecutionProvider"])

    def states(self, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The last layer's states where the mask `wanted` is true, for subword ids (texts, length)."""
        weights = self._weights
        inputs = {
            "embedded": weights.embedded(ids).reshape(-1, weights.width),
            "bias": weights.attention_bias(ids.shape[1]),
            "by_head": np.array([*ids.shape, weights.heads, -1], np.int64),
            "wanted": np.flatnonzero(wanted),
            "last_wanted": (wanted.cumsum(dtype=np.int64) - 1).clip(0),
        }
        return self._session.run(None, inputs)[0]


class _Graph:
    """Values are named by strings, and states have a row for each subword of each text."""

    def __init__(self, weights: TransformerWeights) -> None:
        self._weights, self._nodes, self._constants = weights, list[Any](), list[Any]()
        states = self._normalised("embedded", weights.input_norm)
        for number in range(weights.depth):
            layer, is_last = weights.layer(number), number == weights.depth - 1
            mixed = self._attended(states, layer, is_last)
            if is_last:
                states, mixed = self._node("Gather", states, "wanted"), self._node("Gather", mixed, "wanted")
            states = self._normalised(self._node("Add", self._linear(mixed, layer.mix), states), layer.first_norm)
            wide = self._node("Gelu", self._linear(states, layer.widen), domain=_CONTRIB)
            states = self._normalised(self._node("Add", self._linear(wide, layer.narrow), states), layer.second_norm)
        self._output = states

    def serialised(self) -> bytes:
        kinds = {"embedded": TensorProto.FLOAT, "bias": TensorProto.FLOAT}
        kinds |= dict.fromkeys(("by_head", "wanted", "last_wanted"), TensorProto.INT64)
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items()]
        output = helper.make_tensor_value_info(self._output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "layers", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _attended(self, states: str, layer: Layer, is_last: bool) -> str:
        def by_head(rows: str, *axes: int) -> str:
            return self._node("Transpose", self._node("Reshape", rows, "by_head"), perm=axes)

        rounded, scale = self._rounded(states), (self._weights.width // self._weights.heads) ** -0.5
        query = Affine(scale * layer.query.weight, scale * layer.query.bias)
        if is_last:
            # Only the wanted subwords need queries. The others borrow one, and their results are dropped.
            queries = self._node("Gather", self._linear(self._node("Gather", states, "wanted"), query), "last_wanted")
        else:
            queries = self._product(rounded, query)
        keys, values = self._product(rounded, layer.key), self._product(rounded, layer.value)
        scores = self._node("MatMul", by_head(queries, 0, 2, 1, 3), by_head(keys, 0, 2, 3, 1))
        attention = self._node("Softmax", self._node("Add", scores, "bias"))
        mixed = self._node("MatMul", attention, by_head(values, 0, 2, 1, 3))
        mixed = self._node("Transpose", mixed, perm=(0, 2, 1, 3))
        return self._node("Reshape", mixed, np.array([-1, self._weights.width], np.int64))

    def _linear(self, states: str, layer: Affine) -> str:
        return self._product(self._rounded(states), layer)

    def _rounded(self, states: str) -> tuple[str, str]:
        """The states in whole steps, and each row's step."""
        largest = self._node("ReduceMax", self._node("Abs", states), axes=[1])
        steps = self._node("Div", largest, np.float32(_LARGEST_INPUT))
        return self._node("QuantizeLinear", self._node("Div", states, steps), np.float32(1), np.uint8(128)), steps

    def _product(self, rounded: tuple[str, str], layer: Affine) -> str:
        (levels, steps), own_steps = rounded, np.abs(layer.weight).max(axis=1) / _LARGEST_WEIGHT
        matrix = np.rint(layer.weight.T / own_steps).astype(np.int8)
        sums = self._node(
            "MatMulIntegerToFloat", levels, matrix, np.float32(1), own_steps, np.uint8(128), domain=_CONTRIB
        )
        return self._node("Add", self._node("Mul", sums, steps), layer.bias)

    def _normalised(self, states: str, norm: Affine) -> str:
        return self._node("LayerNormalization", states, *norm, epsilon=self._weights.epsilon)

    def _node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self._nodes.append(helper.make_node(operator, names, [name := f"value {len(self._nodes)}"], **attributes))
        return name

    def _constant(self, value: np.ndarray | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), name := f"constant {len(self._constants)}"))
        return name
