import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from polyseme.maths.vectors import largest

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(1, 3000), st.integers(0, 45))
def test_largest_equals_a_full_sort(seed, width, count):
    scores = np.random.default_rng(seed).random((3, width))
    count = min(count, width)
    np.testing.assert_array_equal(largest(scores, count), np.argsort(-scores, axis=1)[:, :count])
