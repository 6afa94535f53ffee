"""Adam over a corpus, a batch at a time. A run can stop after any step, and go on to the same weights."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import jax
import numpy as np
import optax

from polyseme.encoders.birae.batches import Batch, Group, Sentences, pad, plan, thin
from polyseme.encoders.birae.network import loss
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import Weights, initial_weights
from polyseme.errors import PolysemeError, Setting

_NEGATIVES = 512
_WARM_UP_STEPS = 50
# With no --epochs, a short text is repeated until about this many words were seen.
_WORDS_TO_SEE = 20_000_000
_MOST_EPOCHS = 20


class BatchResult(NamedTuple):
    """A batch's mean loss, and the places and codes of its occurrences."""

    loss: float
    places: np.ndarray
    codes: np.ndarray


class Trainer:
    """`sentences` number their words by the rows of `global_vectors`."""

    def __init__(self, settings: Settings, sentences: Sentences, global_vectors: np.ndarray) -> None:
        self.settings, self.sentences = settings, sentences
        self.epochs = settings.epochs or min(_MOST_EPOCHS, max(1, round(_WORDS_TO_SEE / len(sentences.words))))
        epoch = plan(sentences, settings.batch, np.random.default_rng(0))
        self._one_of_each_shape = {(group.rows, group.left_width, group.right_width): group for group in epoch}
        self.steps_per_epoch = len(epoch)
        self.steps = self.epochs * self.steps_per_epoch
        self.losses: list[float] = []
        self._trained = jax.device_put(initial_weights(settings, global_vectors))
        fixed = {"senses"} if settings.train_words else {"senses", "words"}
        self._fixed = {name: self._trained.pop(name) for name in fixed & self._trained.keys()}
        self._moments = optax.adam(settings.learning_rate).init(self._trained)
        shares = np.bincount(sentences.words, minlength=len(global_vectors)) / len(sentences.words)
        self._kept = np.sqrt((settings.sample or 1) / shares.clip(1e-12)).clip(max=1)
        self._negative_bounds = np.cumsum(shares * self._kept)

    def compile(self, update: Callable[[float], None]) -> None:
        """Compiles for each shape of batch, so that the steps of `run` take about equally long. It changes nothing."""
        for done, group in enumerate(self._one_of_each_shape.values()):
            update(done / len(self._one_of_each_shape))
            _gradient(self._trained, self._fixed, *self._draw(group), self.settings)

    def run(self) -> Iterator[BatchResult]:
        """Takes the steps that are left."""
        settings, order = self.settings, np.random.default_rng(self.settings.seed)
        groups = (group for _ in range(self.epochs) for group in plan(self.sentences, settings.batch, order))
        for group in islice(groups, len(self.losses), None):
            yield self._step(*self._draw(group))

    def weights(self) -> Weights:
        return {name: np.array(array) for name, array in (self._trained | self._fixed).items()}

    def state(self) -> dict[str, np.ndarray]:
        """All that training has changed."""
        arrays = {f"array{number}": np.array(leaf) for number, leaf in enumerate(jax.tree.leaves(self._changing()))}
        return arrays | {"losses": np.array(self.losses)}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        leaves, structure = jax.tree.flatten(self._changing())
        saved = [jax.numpy.array(state[f"array{number}"]) for number in range(len(leaves))]
        self.losses = state["losses"].tolist()
        self._trained, self._moments, senses = jax.tree.unflatten(structure, saved)
        self._fixed |= senses

    def _changing(self) -> Any:
        return self._trained, self._moments, {"senses": self._fixed["senses"]} if self.settings.evolve else {}

    def _draw(self, group: Group) -> tuple[Batch, np.ndarray]:
        """The next step's batch and negatives."""
        rng = np.random.default_rng([self.settings.seed, len(self.losses) + 1])
        batch = pad(self.sentences, group)
        negatives = self._negative_bounds.searchsorted(rng.random(_NEGATIVES) * self._negative_bounds[-1])
        return thin(batch, self._kept, rng) if self.settings.sample else batch, negatives

    def _step(self, batch: Batch, negatives: np.ndarray) -> BatchResult:
        (value, outputs), gradient = _gradient(self._trained, self._fixed, batch, negatives, self.settings)
        if not np.isfinite(value := float(value)):
            raise PolysemeError(
                f"Training diverged at step {len(self.losses) + 1}: try a lower ", Setting("learning_rate"), "."
            )
        self._trained, self._moments = _adam(self._trained, self._moments, gradient, self._rate())
        if outputs.evolved is not None:
            self._fixed["senses"] = _replace_rows(self._fixed["senses"], batch.targets.ravel(), outputs.evolved)
        self.losses.append(value)
        real = batch.places >= 0
        return BatchResult(value, batch.places[real], np.asarray(outputs.codes)[real])

    def _rate(self) -> float:
        done = len(self.losses)
        if not self.settings.decay:
            return self.settings.learning_rate
        warmth = min(1, (done + 1) / _WARM_UP_STEPS)
        return float(self.settings.learning_rate * warmth * (1 + np.cos(np.pi * done / self.steps)) / 2)


@partial(jax.jit, static_argnames="settings")
def _gradient(trained: Any, fixed: Any, batch: Batch, negatives: np.ndarray, settings: Settings) -> Any:
    return jax.value_and_grad(lambda free: loss(free | fixed, batch, negatives, settings), has_aux=True)(trained)


# Compiled apart from the gradient, so once and not for each shape of batch.
@partial(jax.jit, donate_argnums=(0, 1))
def _adam(trained: Any, moments: Any, gradient: Any, rate: float) -> Any:
    updates, moments = optax.adam(rate).update(gradient, moments)
    return optax.apply_updates(trained, updates), moments


@partial(jax.jit, donate_argnums=0)
def _replace_rows(table: jax.Array, rows: np.ndarray, vectors: jax.Array) -> jax.Array:
    return table.at[rows].set(vectors)
