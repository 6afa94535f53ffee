"""The batched JAX network against the naive one, and against the NumPy encoder."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("jax")

import jax

import naive_birae as naive
from polyseme.encoders.birae.batches import Group, Sentences, pad, plan, thin
from polyseme.encoders.birae.encoder import BiRae, Window
from polyseme.encoders.birae.network import loss
from polyseme.encoders.birae.settings import MAX_WORDS, PAPER, Settings
from polyseme.encoders.birae.weights import initial_weights
from polyseme.maths.vectors import unit

DIM, WORDS = 4, 6
TINY = replace(PAPER, dim=DIM)
# Words repeat inside and across sentences, so that evolved vectors are chained within the batch.
SENTENCES = [[3], [0, 3], [1, 2, 3, 4, 3, 5, 0], [5, 5, 1, 0]]
MARKED = [0, 1, 2, 0]
NEGATIVES = np.array([0, 2, 2, 5])
VECTORS = unit(np.random.default_rng(1).normal(size=(WORDS, DIM))).astype(np.float32)

compiled = jax.jit(loss, static_argnums=3, compiler_options={"xla_backend_optimization_level": 0})


def noisy_weights(settings):
    """With biases that are not zero, over the global vectors where the settings keep those."""
    rng, weights = np.random.default_rng(0), initial_weights(settings, VECTORS)
    noisy = {name: array + rng.normal(0, 0.3, array.shape).astype(np.float32) for name, array in weights.items()}
    return noisy if settings.own_words else noisy | {"words": weights["words"]}


def batch_of(marked=None, rows=4, width=7):
    return pad(Sentences.of(SENTENCES, marked), Group(np.arange(len(SENTENCES)), rows, width, width))


def encoder_of(settings, weights):
    trained = SimpleNamespace(vocabulary=range(WORDS), stored_global_vectors=VECTORS, settings=SimpleNamespace(dim=DIM))
    return BiRae(settings, weights | {"rows": np.arange(WORDS), "centre": np.zeros(DIM, np.float32)}, trained)


def occurrences():
    for sentence in SENTENCES:
        for position, word in enumerate(sentence):
            yield word, Window(np.arange(len(sentence) - 1), np.delete(sentence, position), position)


@pytest.mark.parametrize(
    ("reading", "marked"),
    [
        ({}, None),
        ({}, MARKED),
        ({"unfold_each_parent": True}, None),
        ({"step_weights": True, "evolve": False, "unfold_each_parent": True}, MARKED),
    ],
)
def test_a_batch_equals_the_naive_version(reading, marked):
    settings, batch = replace(TINY, **reading), batch_of(marked)
    weights, real = noisy_weights(settings), batch.places >= 0
    value, outputs = compiled(weights, batch, NEGATIVES, settings)
    error, codes, senses = naive.epoch(weights, SENTENCES, marked, settings)
    np.testing.assert_allclose(value, error, rtol=1e-5)
    np.testing.assert_allclose(outputs.codes[real], codes, atol=1e-5)
    if settings.evolve:
        np.testing.assert_allclose(outputs.evolved, senses[batch.targets.ravel()], atol=1e-5)


@pytest.mark.parametrize("settings", [TINY, Settings(reconstruction=0.1)], ids=["paper", "variant"])
def test_padding_changes_nothing(settings):
    weights, tight, loose = noisy_weights(settings), batch_of(), batch_of(rows=6, width=11)
    beyond = np.arange(11) >= np.array([*map(len, SENTENCES), 0, 0])[:, None]
    loose = loose._replace(**{name: np.where(beyond, 4, getattr(loose, name)) for name in ("left", "right", "targets")})
    (value, outputs), (loose_value, loose_outputs) = (compiled(weights, b, NEGATIVES, settings) for b in (tight, loose))
    np.testing.assert_allclose(loose_value, value, rtol=1e-5)
    np.testing.assert_allclose(loose_outputs.codes[loose.places >= 0], outputs.codes[tight.places >= 0], atol=1e-5)


def test_the_gradient_of_a_padded_batch_matches_differences_of_the_naive_loss():
    settings = replace(TINY, evolve=False)
    weights, batch, rng = noisy_weights(settings), batch_of(MARKED, rows=5, width=8), np.random.default_rng(2)
    gradient = jax.jit(jax.grad(lambda free: loss(free, batch, NEGATIVES, settings)[0]))(weights)
    for name, array in weights.items():
        nudge = 1e-6 * rng.normal(size=array.shape)
        exact = {key: other.astype(float) for key, other in weights.items()}
        above, below = (
            naive.epoch(exact | {name: array + sign * nudge}, SENTENCES, MARKED, settings)[0] for sign in (1, -1)
        )
        np.testing.assert_allclose((gradient[name] * nudge).sum(), (above - below) / 2, rtol=1e-3, err_msg=name)


def test_a_thinned_batch_has_the_errors_of_the_occurrences_it_keeps():
    settings = replace(TINY, evolve=False)
    weights, batch = noisy_weights(settings), thin(batch_of(width=8), np.full(WORDS, 0.8), np.random.default_rng(0))
    rows, columns = np.nonzero(batch.places >= 0)
    error, _, _ = naive.epoch(weights, [SENTENCES[row] for row in rows], batch.left_lengths[rows, columns], settings)
    assert 3 < len(rows) < 14
    np.testing.assert_allclose(compiled(weights, batch, NEGATIVES, settings)[0], error, rtol=1e-5)


@pytest.mark.parametrize("settings", [TINY, replace(TINY, step_weights=True)], ids=["shared", "by step"])
def test_numpy_evolves_the_same_codes(settings):
    weights, batch = noisy_weights(settings), batch_of()
    codes = np.asarray(compiled(weights, batch, NEGATIVES, settings)[1].codes)[batch.places >= 0]
    encoder, senses = encoder_of(settings, weights), weights["senses"].copy()
    for (word, window), expected in zip(occurrences(), codes, strict=True):
        if len(window.ids):
            np.testing.assert_allclose(
                encoder.codes(np.array([word]), senses[[word]], [window])[0], expected, atol=1e-5
            )
        senses[word] = encoder.next_sense(word, expected)


@pytest.mark.parametrize("settings", [Settings(reconstruction=0.1), Settings(heads=0)], ids=["attention", "none"])
def test_jax_and_numpy_make_the_naive_guesses(settings):
    weights, batch = noisy_weights(settings), batch_of()
    guesses = np.asarray(compiled(weights, batch, NEGATIVES, settings)[1].codes)[batch.places >= 0]
    expected = [naive.guess(weights, sentence, place) for sentence in SENTENCES for place in range(len(sentence))]
    np.testing.assert_allclose(guesses, expected, atol=1e-5)
    encoder = encoder_of(settings, weights)
    words, windows = zip(*occurrences(), strict=True)
    # The first word stands alone, and the encoder makes no guess from nothing.
    np.testing.assert_allclose(encoder.guesses(np.array(words), windows)[0][1:], guesses[1:], atol=1e-5)


def test_the_variants_loss_and_code_follow_from_its_guesses():
    settings = Settings(heads=0)
    weights = noisy_weights(settings)
    encoder, batch, surprises = encoder_of(settings, weights), batch_of(), []
    value, outputs = compiled(weights, batch, NEGATIVES, settings)
    words, windows = zip(*occurrences(), strict=True)
    codes = unit(encoder.codes(np.array(words), encoder.resting(np.array(words)), windows))
    for word, window, guess, code in zip(
        words, windows, np.asarray(outputs.codes)[batch.places >= 0], codes, strict=True
    ):
        odds = np.exp(VECTORS @ guess)
        surprises.append(-np.log(odds[word] / (odds[word] + odds[NEGATIVES].sum())))
        others = np.delete(VECTORS, word, axis=0)
        substitute = np.exp(10 * others @ VECTORS[word] + 0.75 * others @ guess) @ others
        expected = VECTORS[word] + (unit(guess) + unit(substitute)) / 2 if len(window.ids) else VECTORS[word]
        np.testing.assert_allclose(code, unit(expected), atol=1e-5)
    np.testing.assert_allclose(value, np.mean(surprises), rtol=1e-5)


@given(st.lists(st.integers(1, MAX_WORDS), min_size=1, max_size=20), st.integers(1, 300), st.booleans())
def test_an_epoch_holds_each_occurrence_once_with_its_contexts(lengths, size, only_marked):
    rng = np.random.default_rng(0)
    texts = [rng.integers(1, 50, length).tolist() for length in lengths]
    marked = [int(rng.integers(length)) for length in lengths] if only_marked else None
    sentences, found = Sentences.of(texts, marked), []
    for group in plan(sentences, size, rng):
        batch = pad(sentences, group)
        for row, column in zip(*np.nonzero(batch.places >= 0), strict=True):
            left = batch.left[row, : batch.left_lengths[row, column]]
            right = batch.right[row, : batch.right_lengths[row, column]]
            assert [*left, batch.targets[row, column], *right[::-1]] == texts[group.members[row]]
            found.append(batch.places[row, column])
    assert sorted(found) == list(sentences.starts[:-1] + marked if only_marked else range(sum(lengths)))
