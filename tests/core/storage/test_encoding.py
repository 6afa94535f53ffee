import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.maths.vectors import unit
from polyseme.storage.arrays import compact, quantise, restore


@pytest.mark.parametrize(("precision", "least"), [("float32", 0.99999), ("int8", 0.9999), ("int4", 0.98)])
@pytest.mark.parametrize("dim", [63, 128])
def test_quantising_keeps_directions(precision, least, dim):
    vectors = unit(np.random.default_rng(0).normal(size=(200, dim)))
    assert (restore(quantise(vectors, precision), dim) * vectors).sum(axis=1).min() > least


@given(st.lists(st.integers(-1, 2**40), max_size=5) | st.sampled_from([[127], [128], [2**15], [2**31]]))
def test_compact_integers_keep_their_values(values):
    assert compact(np.array(values, np.int64)).tolist() == values
