"""The loss of a batch, in JAX. Shapes: B sentences, L words, K occurrences, d dimensions."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from polyseme.encoders.birae.batches import Batch
from polyseme.encoders.birae.layers import Layers
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import SIDES, input_scale

# Nodes with short spans are unfolded apart from long ones, which saves a third of the steps.
_BLOCKS = 3


class Outputs(NamedTuple):
    """`codes` (B, K, d) are equation 2's, or with `predict` the guesses. `evolved` (B × K, d) are the targets' last."""

    codes: Array
    evolved: Array | None


class _Folded(NamedTuple):
    words: Array  # (B, L, d)
    lengths: Array  # (B, K)
    nodes: Array  # (B, L + 1, d)
    top: Array  # (B, K, d), the node over each occurrence's whole context


def loss(weights: dict[str, Array], batch: Batch, negatives: np.ndarray, settings: Settings) -> tuple[Array, Outputs]:
    """The mean over the batch's occurrences. A guess must tell the true word from the words `negatives`."""
    layers = Layers(weights, jnp, jax.lax.scan, jnp.tanh)
    left = _fold_side(layers, "left", batch.left, batch.left_lengths)
    right = _fold_side(layers, "right", batch.right, batch.right_lengths)
    real = batch.places >= 0
    total, evolved = jnp.zeros(()), None
    if settings.reconstructs:
        contexts, senses = layers.join_contexts(left.top, right.top), weights["words"][batch.targets]
        if settings.evolve:
            senses, evolved = jax.lax.stop_gradient(_evolve(layers, contexts, batch))
        codes = layers.join(contexts, senses)
        total = _reconstruction_error(weights, codes, senses, (left, right), real, settings)
    if settings.predict:
        pooled = _attend(layers, batch, left.words) if settings.heads else None
        codes = jnp.add(*layers.guess(left.top, right.top, pooled))
        total = settings.reconstruction * total + (real * _surprise(weights, codes, batch.targets, negatives)).sum()
    return total / jnp.maximum(real.sum(), 1), Outputs(codes, evolved)


def _fold_side(layers: Layers, side: str, ids: np.ndarray, lengths: np.ndarray) -> _Folded:
    nodes = layers.fold(side, words := layers.weights["words"][ids])
    return _Folded(words, jnp.asarray(lengths), nodes, jnp.take_along_axis(nodes, lengths[..., None], axis=1))


def _evolve(layers: Layers, contexts: Array, batch: Batch) -> tuple[Array, Array]:
    """The sense vectors before each occurrence, and after all. Each starts from the code of its word's last one."""
    targets = batch.targets.ravel()
    slots = jnp.argmax(targets[:, None] == targets, axis=1)

    def step(current: Array, occurrence: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        slot, context, real = occurrence
        sense = current[slot]
        return current.at[slot].set(jnp.where(real, layers.join(context, sense), sense)), sense

    occurrences = (slots, contexts.reshape(len(targets), -1), jnp.ravel(batch.places >= 0))
    last, senses = jax.lax.scan(step, layers.weights["senses"][targets], occurrences)
    return senses.reshape(contexts.shape), last[slots]


def _reconstruction_error(
    weights: dict[str, Array],
    codes: Array,
    senses: Array,
    sides: tuple[_Folded, _Folded],
    real: np.ndarray,
    settings: Settings,
) -> Array:
    """Equations 3 to 5, summed over the batch."""
    left, rebuilt, right = jnp.split(jnp.tanh(codes @ weights["split"] + weights["split_bias"]), 3, axis=-1)
    total = (real * jnp.square(rebuilt - senses).sum(-1)).sum()
    # Occurrences stand in order, so each column's context is shorter than the width by the columns beyond it.
    columns = np.arange(real.shape[1])
    for name, side, top, beyond in zip(SIDES, sides, (left, right), (columns[::-1], columns), strict=True):
        decoder, width = (weights[f"unfold_{name}"], weights[f"unfold_{name}_bias"]), side.words.shape[1]
        nested = not settings.unfold_each_parent
        total += _unfolding_error(*decoder, top, side.lengths, side.words, width - beyond, nested).sum()
        if settings.unfold_each_parent:
            # A parent is unfolded once, and counted for every occurrence whose context holds it.
            spans = np.arange(2, width + 1)
            uses = (side.lengths[..., None] >= spans).sum(1)
            all_spans = jnp.broadcast_to(spans, uses.shape)
            total += (uses * _unfolding_error(*decoder, side.nodes[:, 2:], all_spans, side.words, spans, False)).sum()
    return total


def _unfolding_error(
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


def _attend(layers: Layers, batch: Batch, words: Array) -> Array:
    """Each head's weighted sum of the context words, leaving out the target's other occurrences."""
    offsets = jnp.arange(words.shape[1]) - batch.left_lengths[..., None]
    visible = (offsets <= batch.right_lengths[..., None]) & (batch.left[:, None] != batch.targets[..., None])
    return jnp.einsum("bkhl,bld->bkhd", layers.attention(layers.salience(words).mT[:, None], offsets, visible), words)


def _surprise(weights: dict[str, Array], guesses: Array, targets: np.ndarray, negatives: np.ndarray) -> Array:
    """(B, K) cross-entropies of the true word among the negatives."""
    guesses = guesses / input_scale(guesses.shape[-1])
    true = (guesses * weights["words"][targets]).sum(-1, keepdims=True)
    return jax.nn.logsumexp(jnp.concatenate([true, guesses @ weights["words"][negatives].T], -1), -1) - true[..., 0]
