"""A transformer's layers in plain NumPy, for systems that ONNX Runtime has no build for."""

import numpy as np
from scipy.special import erf, softmax

from polyseme.encoders.pretrained.weights import Affine, Layer, TransformerWeights


class NumpyLayers:
    def __init__(self, weights: TransformerWeights) -> None:
        self._weights, self._layers = weights, list(map(weights.layer, range(weights.depth)))

    def states(self, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The last layer's states where the mask `wanted` is true, for subword ids (texts, length)."""
        states = self._normalised(self._weights.embedded(ids), self._weights.input_norm)
        for layer in self._layers:
            mixed = self._attended(states, layer)
            if layer is self._layers[-1]:
                states, mixed = states[wanted], mixed[wanted]
            states = self._normalised(states + _linear(mixed, layer.mix), layer.first_norm)
            wide = _linear(states, layer.widen)
            wide *= (1 + erf(wide / 2**0.5)) / 2
            states = self._normalised(states + _linear(wide, layer.narrow), layer.second_norm)
        return states

    def _attended(self, states: np.ndarray, layer: Layer) -> np.ndarray:
        by_head = (*states.shape[:2], self._weights.heads, -1)
        queries, keys, values = (_linear(states, one).reshape(by_head).swapaxes(1, 2) for one in layer[:3])
        scores = queries @ keys.swapaxes(2, 3) / keys.shape[-1] ** 0.5 + self._weights.attention_bias(states.shape[1])
        return (softmax(scores, axis=-1) @ values).swapaxes(1, 2).reshape(states.shape)

    def _normalised(self, states: np.ndarray, norm: Affine) -> np.ndarray:
        spread = np.sqrt(states.var(axis=-1, keepdims=True) + self._weights.epsilon)
        return (states - states.mean(axis=-1, keepdims=True)) / spread * norm.weight + norm.bias


def _linear(states: np.ndarray, layer: Affine) -> np.ndarray:
    return (states.reshape(-1, states.shape[-1]) @ layer.weight.T + layer.bias).reshape(*states.shape[:-1], -1)
