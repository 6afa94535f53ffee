"""The batched readers against the encoder that takes one context at a time."""

import numpy as np
import pytest

from polyseme.corpus.new_text import windows_of
from polyseme.corpus.stream import REACH
from polyseme.encoders.birae import reader as birae_reader
from polyseme.encoders.birae.reader import BiRaeReader
from polyseme.encoders.reader import Reader
from polyseme.maths.vectors import unit

SENTENCES = [
    "We sat on the bank of the river and watched the boats go by until the sun went down.",
    "Bank holidays are rare.",
    "She paid it into the bank",
    "The zzqqx old bank, a qqzzx bank with a marble floor, lent money.",
    "zzqqx bank",
]


def readings(reader, demo):
    contexts = [demo.context("bank", sentence) for sentence in SENTENCES]
    windows, _ = windows_of(contexts, demo.tokeniser, 1)
    return contexts, reader.read(reader.words_around(windows), [demo.vocabulary.id("bank")])


@pytest.mark.parametrize(("folded", "least"), [(REACH, 0.9999), (birae_reader.FOLDED_WORDS, 0.97)])
def test_birae_reads_what_the_encoder_guesses(demo, monkeypatch, folded, least):
    monkeypatch.setattr(birae_reader, "FOLDED_WORDS", folded)
    monkeypatch.setattr(birae_reader, "_USES_AT_ONCE", 2)
    reader = BiRaeReader(demo.vocabulary, demo.trained.stored_global_vectors, demo.parts["birae"].arrays)
    contexts, found = readings(reader, demo)
    windows = [demo.birae.windows(context)[0] for context in contexts[:-1]]
    expected = unit(sum(demo.birae.guesses(np.full(len(windows), demo.vocabulary.id("bank")), windows)))
    assert np.einsum("ud,ud->u", found[:-1], expected).min() > least
    assert not found[-1].any()


def test_a_bag_is_the_weighted_sum_of_the_other_known_words(demo):
    reader = Reader(demo.vocabulary, demo.trained.stored_global_vectors, demo.space.spaces.centres[-1])
    contexts, found = readings(reader, demo)
    for context, reading in zip(contexts, found, strict=True):
        known = [word for word in context.words if word in demo]
        place, expected = known.index("bank"), np.zeros(reader.dim)
        for other, word in enumerate(known):
            if word != "bank":
                weight = reader.weights_of_words[demo.vocabulary.id(word)] / abs(other - place) ** 0.5
                expected += weight * demo.vector(word)
        np.testing.assert_allclose(reading, unit(expected), atol=1e-5)
