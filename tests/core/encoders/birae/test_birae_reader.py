"""The batched readers against the encoder that takes one context at a time."""

import numpy as np
import pytest

from polyseme.corpus.new_text import uses_in
from polyseme.corpus.stream import REACH
from polyseme.encoders.bags import Bags
from polyseme.encoders.birae import reader as birae_reader
from polyseme.encoders.birae.reader import BiRaeReader
from polyseme.maths.vectors import unit
from polyseme.text.vocabulary import informativeness

SENTENCES = [
    "We sat on the bank of the river and watched the boats go by until the sun went down.",
    "Bank holidays are rare.",
    "She paid it into the bank",
    "The zzqqx old bank, a qqzzx bank with a marble floor, lent money.",
    "zzqqx bank",
]


def readings(reader, model):
    contexts = [model.context("bank", sentence) for sentence in SENTENCES]
    return contexts, reader.read(*uses_in(contexts, model.tokeniser, 1)[:2])


@pytest.mark.parametrize(("folded", "least"), [(REACH, 0.9999), (birae_reader.FOLDED_WORDS, 0.97)])
def test_birae_reads_what_the_encoder_guesses(demo_contents, monkeypatch, folded, least):
    monkeypatch.setattr(birae_reader, "FOLDED_WORDS", folded)
    monkeypatch.setattr("polyseme.encoders.bags._USES_READ_AT_ONCE", 2)
    vocabulary, birae = demo_contents.vocabulary, demo_contents.birae
    reader = BiRaeReader(
        vocabulary, demo_contents.trained.stored_global_vectors, demo_contents.parts["birae"].arrays, 0
    )
    contexts, found = readings(reader, demo_contents)
    windows = [birae.windows(context)[0] for context in contexts[:-1]]
    expected = unit(sum(birae.guesses(np.full(len(windows), vocabulary.id("bank")), windows)))
    assert np.einsum("ud,ud->u", found[:-1], expected).min() > least
    assert not found[-1].any()


@pytest.mark.parametrize("attention", [0, 5])
def test_a_bag_is_the_weighted_sum_of_the_other_known_words(demo, demo_contents, attention):
    vocabulary = demo_contents.vocabulary
    reader = Bags(
        vocabulary, demo_contents.trained.stored_global_vectors, demo_contents.space.spaces.centres[-1], 0, attention
    )
    contexts, found = readings(reader, demo_contents)
    for context, reading in zip(contexts, found, strict=True):
        known = [word for word in context.words if word in demo]
        place, expected = known.index("bank"), np.zeros(reader.width)
        for other, word in enumerate(known):
            if word != "bank":
                weight = informativeness(vocabulary.counts[vocabulary.id(word)], vocabulary.counts.sum())
                weight *= np.exp(attention * demo.similarity("bank", word)) / abs(other - place) ** 0.5
                expected += weight * demo.vector(word)
        np.testing.assert_allclose(reading, unit(expected), atol=1e-5)
