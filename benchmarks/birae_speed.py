"""Occurrences trained per second by the batched network, against the naive one of the tests, side by side.

    python benchmarks/birae_speed.py

Both take Adam steps on every word of sentences of 8 words. The naive version takes one sentence at a time, and is
compiled too, as one graph that grows with the square of the length. Compilation is not timed.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from polyseme.encoders.birae.batches import Sentences
from polyseme.encoders.birae.settings import PAPER
from polyseme.encoders.birae.trainer import Trainer
from polyseme.encoders.birae.weights import initial_weights

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import naive_birae

LENGTH, WORDS, SECONDS = 8, 1000, 1.0
SENTENCES = np.random.default_rng(0).integers(WORDS, size=(256, LENGTH))


def batched(dim: int) -> Callable[[], int]:
    settings = replace(PAPER, dim=dim, epochs=10_000)
    steps = Trainer(settings, Sentences.of(SENTENCES.tolist()), np.zeros((WORDS, dim))).run()
    return lambda: len(next(steps).places)


def one_by_one(dim: int) -> Callable[[], int]:
    weights = initial_weights(replace(PAPER, dim=dim), np.zeros((WORDS, dim)))
    senses, adam = weights.pop("senses"), optax.adam(PAPER.learning_rate)
    state = [weights, adam.init(weights), jnp.asarray(senses)]

    def error(weights: Any, senses: jax.Array, sentence: jax.Array) -> tuple[jax.Array, jax.Array]:
        vectors, total = weights["words"][sentence], 0
        for position, word in enumerate(sentence):
            own, code = naive_birae.occurrence(weights, vectors, position, senses[word], False, jnp)
            total, senses = total + own, senses.at[word].set(jax.lax.stop_gradient(code))
        return jnp.asarray(total / LENGTH), senses

    @jax.jit
    def update(weights: Any, moments: Any, senses: jax.Array, sentence: jax.Array) -> Any:
        gradient, senses = jax.grad(error, has_aux=True)(weights, senses, sentence)
        changes, moments = adam.update(gradient, moments)
        return optax.apply_updates(weights, changes), moments, senses

    def step() -> int:
        state[:] = jax.block_until_ready(update(*state, SENTENCES[0]))
        return LENGTH

    return step


def rate(step: Callable[[], int]) -> float:
    """In processor time, which other programs disturb least."""
    step()
    started, occurrences = time.process_time(), 0
    while time.process_time() - started < SECONDS:
        occurrences += step()
    return occurrences / (time.process_time() - started)


if __name__ == "__main__":
    print("| Dimensions | Batched | Naive | Ratio |\n|---|---|---|---|")
    for dim in (50, 400):
        fast, slow = rate(batched(dim)), rate(one_by_one(dim))
        print(f"| {dim} | {fast:,.0f} | {slow:,.0f} | {fast / slow:.1f} |", flush=True)
