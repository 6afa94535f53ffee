"""One side's recursive auto-encoder, in JAX: equations 1, 4 and 5 on a padded batch.

A side's words run from the sentence's edge towards the target. Shapes: B sentences, L words, K nodes, d dimensions.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

# Nodes with short spans are unfolded apart from long ones, which saves a third of the steps.
_BLOCKS = 3


def fold(matrix: Array, bias: Array, words: Array) -> Array:
    """Equation 1. Returns (B, L + 1, d): at index m the node over the first m words, and zeros over none.

    `matrix` is (steps, 2d, d) and `bias` (steps, d). Later steps share the last matrix, so one is shared by all.
    """
    _, length, dim = words.shape
    words = words.swapaxes(0, 1)
    if len(matrix) == 1:
        drives, recurrent = words[1:] @ matrix[0, dim:] + bias[0], None
    else:
        steps = np.minimum(np.arange(length - 1), len(matrix) - 1)
        drives, recurrent = words[1:] @ matrix[steps, dim:] + bias[steps, None], matrix[steps, :dim]
    first_recurrent = matrix[0, :dim]

    def step(node: Array, inputs: tuple[Array, Array | None]) -> tuple[Array, Array]:
        drive, own_recurrent = inputs
        parent = jnp.tanh(node @ (first_recurrent if own_recurrent is None else own_recurrent) + drive)
        return parent, parent

    _, parents = jax.lax.scan(step, words[0], (drives, recurrent))
    return jnp.concatenate([jnp.zeros_like(words[:1]), words[:1], parents]).swapaxes(0, 1)


def unfolding_error(
    matrix: Array, bias: Array, nodes: Array, spans: Array, words: Array, longest: np.ndarray, nested: bool
) -> Array:
    """Equations 4 and 5: (B, K) squared errors of the first `spans` words, as unfolded from `nodes` (B, K, d).

    `longest` (K,) bounds each column's spans. With `nested`, a word's error counts once for every node above it.
    """
    blocks = np.array_split(np.arange(len(longest)), min(_BLOCKS, len(longest)))
    errors = []
    for block in blocks:
        columns = slice(block[0], block[-1] + 1)
        reach = max(1, longest[columns].max())
        errors.append(_unfold(matrix, bias, nodes[:, columns], spans[:, columns], words[:, :reach], nested))
    return jnp.concatenate(errors, axis=1)


def _unfold(matrix: Array, bias: Array, nodes: Array, spans: Array, words: Array, nested: bool) -> Array:
    _, length, dim = words.shape
    to_word, to_node = matrix[:, :dim], matrix[:, dim:]

    def split(node: Array, position: Array) -> tuple[Array, Array]:
        # A node waits until the scan reaches its last word, so that all of a sentence's nodes meet the same word.
        return jnp.where((position < spans)[..., None], jnp.tanh(node @ to_node + bias[dim:]), node), node

    first_word, parents = jax.lax.scan(split, nodes, jnp.arange(1, length), reverse=True)
    words = words.swapaxes(0, 1)[:, :, None]
    first_error = jnp.square(first_word - words[0]).sum(-1)
    errors = jnp.square(jnp.tanh(parents @ to_word + bias[:dim]) - words[1:]).sum(-1)
    positions = jnp.arange(1, length)[:, None, None]
    counts = (positions < spans) * (spans - positions + 1 if nested else 1)
    return (counts * errors).sum(0) + (spans if nested else spans > 0) * first_error
