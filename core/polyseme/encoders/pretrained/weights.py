"""The weights of our two pretrained encoders, under one set of names, with the adapter's changes added."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

ADAPTER = Path(__file__).with_name("adapter.safetensors")

# In both families the first position is the one after the padding token's id.
_FIRST_POSITION = 2
_ATTENTION = {
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
    "xlm-roberta": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
}
_FEED_FORWARD = ("intermediate.dense", "output.dense", "output.LayerNorm")
# MPNet's buckets for relative positions: this many for each side, the last of which starts at this distance.
_BUCKETS, _FURTHEST = 16, 128


class Affine(NamedTuple):
    """A linear layer's matrix (outputs, inputs) or a normalisation's gains, and the bias."""

    weight: np.ndarray
    bias: np.ndarray


class Layer(NamedTuple):
    query: Affine
    key: Affine
    value: Affine
    mix: Affine
    first_norm: Affine
    widen: Affine
    narrow: Affine
    second_norm: Affine


class TransformerWeights:
    """Of the model in `folder`. Layers are read when asked for, and the table of subwords stays on disk."""

    def __init__(self, folder: Path, depth: int, adapted: bool) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.depth, self.width, self.heads = depth, config["hidden_size"], config["num_attention_heads"]
        self.epsilon, self._family = config["layer_norm_eps"], config["model_type"]
        self._file = safe_open(folder / "model.safetensors", "numpy")
        self._changes = load_file(ADAPTER) if adapted else {}
        self._subwords = self._file.get_slice("embeddings.word_embeddings.weight")
        self._positions = self._tensor("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
        self._relative = np.zeros((2 * _BUCKETS, self.heads), np.float32)
        if self._family == "mpnet":
            self._relative = self._tensor("encoder.relative_attention_bias.weight")
        else:
            self._positions = self._positions + self._tensor("embeddings.token_type_embeddings.weight")[0]
        self.input_norm = self._affine("embeddings.LayerNorm")

    def layer(self, number: int) -> Layer:
        names = [*(f"attention.{name}" for name in _ATTENTION[self._family]), *_FEED_FORWARD]
        return Layer(*(self._affine(f"encoder.layer.{number}.{name}") for name in names))

    def embedded(self, ids: np.ndarray) -> np.ndarray:
        """(texts, length, width), for subword ids (texts, length)."""
        distinct, places = np.unique(ids, return_inverse=True)
        rows = np.concatenate([self._subwords[one : one + 1] for one in distinct.tolist()])
        return rows[places.reshape(ids.shape)] + self._positions[: ids.shape[1]]

    def attention_bias(self, length: int) -> np.ndarray:
        """(heads, length, length): what a subword's distance from another adds to its attention."""
        offsets, exact = np.arange(length) - np.arange(length)[:, None], _BUCKETS // 2
        apart = np.abs(offsets)
        far = exact + (np.log2(apart.clip(exact) / exact) / np.log2(_FURTHEST / exact) * exact).astype(int)
        buckets = np.where(apart < exact, apart, far.clip(max=_BUCKETS - 1)) + _BUCKETS * (offsets > 0)
        return np.ascontiguousarray(self._relative[buckets].transpose(2, 0, 1))

    def head(self, name: str, states: np.ndarray) -> np.ndarray:
        """The adapter's last step for a "use" or a "gloss". With no adapter, it changes nothing."""
        if not self._changes:
            return states
        left, right = self._factors(f"{name}.weight")
        return states + states @ right.T @ left.T + self._changes[f"{name}.bias"]

    def _affine(self, name: str) -> Affine:
        return Affine(self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias"))

    def _tensor(self, name: str) -> np.ndarray:
        change = np.matmul(*self._factors(name)) if f"{name}.left" in self._changes else self._changes.get(name, 0)
        return self._file.get_tensor(name) + change

    def _factors(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._changes[f"{name}.left"].astype(np.float32), self._changes[f"{name}.right"].astype(np.float32)
