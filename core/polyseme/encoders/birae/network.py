"""The loss of a batch, in JAX. Shapes: B sentences, L words, K occurrences, H heads, d dimensions."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from polyseme.encoders.birae.batches import Batch
from polyseme.encoders.birae.recursion import fold, unfolding_error
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import NEAR, SIDES, input_scale

Weights = dict[str, Array]


class Outputs(NamedTuple):
    """`codes` (B, K, d) are equation 2's, or with `predict` the guesses. `evolved` (B × K, d) are the targets' last."""

    codes: Array
    evolved: Array | None


class _Side(NamedTuple):
    words: Array  # (B, L, d)
    lengths: Array  # (B, K)
    nodes: Array  # (B, L + 1, d)
    top: Array  # (B, K, d), the node over each occurrence's whole context


def loss(weights: Weights, batch: Batch, negatives: np.ndarray, settings: Settings) -> tuple[Array, Outputs]:
    """The mean over the batch's occurrences. A guess must tell the true word from the words `negatives`."""
    left = _fold_side(weights, "left", batch.left, batch.left_lengths)
    right = _fold_side(weights, "right", batch.right, batch.right_lengths)
    real = batch.places >= 0
    total, evolved = jnp.zeros(()), None
    if settings.reconstructs:
        codes, senses, evolved = _join(weights, batch, left, right, settings)
        total = _reconstruction_error(weights, codes, senses, (left, right), real, settings)
    if settings.predict:
        codes = _guess(weights, batch, left, right, settings)
        total = settings.reconstruction * total + (real * _surprise(weights, codes, batch.targets, negatives)).sum()
    return total / jnp.maximum(real.sum(), 1), Outputs(codes, evolved)


def _fold_side(weights: Weights, side: str, ids: np.ndarray, lengths: np.ndarray) -> _Side:
    words = weights["words"][ids]
    nodes = fold(weights[f"fold_{side}"], weights[f"fold_{side}_bias"], words)
    return _Side(words, jnp.asarray(lengths), nodes, jnp.take_along_axis(nodes, lengths[..., None], axis=1))


def _join(
    weights: Weights, batch: Batch, left: _Side, right: _Side, settings: Settings
) -> tuple[Array, Array, Array | None]:
    """Equation 2: the codes, the sense vectors that they start from, and the evolved vectors."""
    from_left, from_sense, from_right = jnp.split(weights["join"], 3)
    drives = left.top @ from_left + right.top @ from_right + weights["join_bias"]
    if settings.evolve:
        senses, evolved = _evolve(*jax.lax.stop_gradient((weights["senses"], from_sense, drives)), batch)
    else:
        senses, evolved = weights["words"][batch.targets], None
    return jnp.tanh(drives + senses @ from_sense), senses, evolved


def _evolve(table: Array, from_sense: Array, drives: Array, batch: Batch) -> tuple[Array, Array]:
    """Each occurrence starts from the code of its word's last one, even inside the batch."""
    targets = batch.targets.ravel()
    slots = jnp.argmax(targets[:, None] == targets, axis=1)

    def step(current: Array, occurrence: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        slot, drive, real = occurrence
        sense = current[slot]
        return current.at[slot].set(jnp.where(real, jnp.tanh(drive + sense @ from_sense), sense)), sense

    occurrences = (slots, drives.reshape(len(targets), -1), jnp.ravel(batch.places >= 0))
    last, senses = jax.lax.scan(step, table[targets], occurrences)
    return senses.reshape(drives.shape), last[slots]


def _reconstruction_error(
    weights: Weights, codes: Array, senses: Array, sides: tuple[_Side, _Side], real: np.ndarray, settings: Settings
) -> Array:
    """Equations 3 to 5, summed over the batch."""
    left, rebuilt, right = jnp.split(jnp.tanh(codes @ weights["split"] + weights["split_bias"]), 3, axis=-1)
    total = (real * jnp.square(rebuilt - senses).sum(-1)).sum()
    # Occurrences stand in order, so each column's context is shorter than the width by the columns beyond it.
    columns = np.arange(real.shape[1])
    for name, side, top, beyond in zip(SIDES, sides, (left, right), (columns[::-1], columns), strict=True):
        decoder, width = (weights[f"unfold_{name}"], weights[f"unfold_{name}_bias"]), side.words.shape[1]
        nested = not settings.unfold_each_parent
        total += unfolding_error(*decoder, top, side.lengths, side.words, width - beyond, nested).sum()
        if settings.unfold_each_parent:
            # A parent is unfolded once, and counted for every occurrence whose context holds it.
            spans = np.arange(2, width + 1)
            uses = (side.lengths[..., None] >= spans).sum(1)
            all_spans = jnp.broadcast_to(spans, uses.shape)
            total += (uses * unfolding_error(*decoder, side.nodes[:, 2:], all_spans, side.words, spans, False)).sum()
    return total


def _guess(weights: Weights, batch: Batch, left: _Side, right: _Side, settings: Settings) -> Array:
    """The joining encoder with the word left out: (B, K, d) vectors that point to the words that would fit."""
    inputs, direct = [left.top, right.top], jnp.zeros(())
    if settings.heads:
        pooled = _attend(weights, batch, left.words)
        inputs.append(pooled.reshape(*pooled.shape[:2], -1))
        direct = (weights["gates"][:, None] * pooled).sum(2)
    hidden = jax.nn.gelu(jnp.concatenate(inputs, axis=-1) @ weights["hidden"] + weights["hidden_bias"])
    return hidden @ weights["guess"] + weights["guess_bias"] + direct


def _attend(weights: Weights, batch: Batch, words: Array) -> Array:
    """(B, K, H, d): each head's weighted sum of the context words, leaving out the target's other occurrences."""
    offsets = jnp.arange(words.shape[1]) - batch.left_lengths[..., None]
    hidden = jnp.tanh(words @ weights["salience_hidden"] + weights["salience_hidden_bias"])
    scores = (
        (hidden @ weights["salience"] + weights["salience_bias"])[:, None]
        + jax.nn.one_hot(offsets.clip(-NEAR, NEAR) + NEAR, 2 * NEAR + 1) @ weights["offset_bias"]
        - jnp.abs(offsets)[..., None] / jnp.exp(weights["log_reach"])
    )
    visible = (offsets <= batch.right_lengths[..., None]) & (batch.left[:, None] != batch.targets[..., None])
    # The 1 below lets a head attend to nothing.
    raised = jnp.exp(scores.clip(max=20)) * visible[..., None]
    return jnp.einsum("bklh,bld->bkhd", raised / (1 + raised.sum(2, keepdims=True)), words)


def _surprise(weights: Weights, guesses: Array, targets: np.ndarray, negatives: np.ndarray) -> Array:
    """(B, K) cross-entropies of the true word among the negatives."""
    guesses = guesses / input_scale(guesses.shape[-1])
    true = (guesses * weights["words"][targets]).sum(-1, keepdims=True)
    return jax.nn.logsumexp(jnp.concatenate([true, guesses @ weights["words"][negatives].T], -1), -1) - true[..., 0]
