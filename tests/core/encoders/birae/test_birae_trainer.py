import numpy as np
import pytest

pytest.importorskip("jax")

from polyseme.encoders.birae import trainer as training
from polyseme.encoders.birae.batches import Sentences
from polyseme.encoders.birae.settings import Settings
from polyseme.maths.vectors import unit


def test_compiling_ahead_changes_nothing_and_leaves_nothing_to_compile():
    rng = np.random.default_rng(0)
    sentences = Sentences.of([rng.integers(6, size=length).tolist() for length in (2, 3, 8, 5, 7, 9, 12, 16)])
    settings = Settings(heads=0, batch=32, epochs=3, sample=0.1)
    ahead, plain = (training.Trainer(settings, sentences, unit(np.eye(6, 4) + 0.1)) for _ in range(2))
    shares = []
    ahead.compile(shares.append)
    assert shares == [0, 0.5]
    compiled = training._gradient._cache_size()
    assert [step.loss for step in ahead.run()] == [step.loss for step in plain.run()]
    assert training._gradient._cache_size() == compiled
