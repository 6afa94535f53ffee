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


def readings(reader, model):
    contexts = [model.context("bank", sentence) for sentence in SENTENCES]
    windows, _ = windows_of(contexts, model.tokeniser, 1)
    return contexts, reader.read_around(reader.words_around(windows), [model.vocabulary.id("bank")])


@pytest.mark.parametrize(("folded", "least"), [(REACH, 0.9999), (birae_reader.FOLDED_WORDS, 0.97)])
def test_birae_reads_what_the_encoder_guesses(demo_contents, monkeypatch, folded, least):
    monkeypatch.setattr(birae_reader, "FOLDED_WORDS", folded)
    monkeypatch.setattr(birae_reader, "_USES_AT_ONCE", 2)
    vocabulary, birae = demo_contents.vocabulary, demo_contents.birae
    reader = BiRaeReader(vocabulary, demo_contents.trained.stored_global_vectors, demo_contents.parts["birae"].arrays)
    contexts, found = readings(reader, demo_contents)
    windows = [birae.windows(context)[0] for context in contexts[:-1]]
    expected = unit(sum(birae.guesses(np.full(len(windows), vocabulary.id("bank")), windows)))
    assert np.einsum("ud,ud->u", found[:-1], expected).min() > least
    assert not found[-1].any()


def test_a_bag_is_the_weighted_sum_of_the_other_known_words(demo, demo_contents):
    vocabulary = demo_contents.vocabulary
    reader = Reader(vocabulary, demo_contents.trained.stored_global_vectors, demo_contents.space.spaces.centres[-1])
    contexts, found = readings(reader, demo_contents)
    for context, reading in zip(contexts, found, strict=True):
        known = [word for word in context.words if word in demo]
        place, expected = known.index("bank"), np.zeros(reader.width)
        for other, word in enumerate(known):
            if word != "bank":
                weight = reader.weights_of_words[vocabulary.id(word)] / abs(other - place) ** 0.5
                expected += weight * demo.vector(word)
        np.testing.assert_allclose(reading, unit(expected), atol=1e-5)
