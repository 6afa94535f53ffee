import numpy as np
import pytest

from polyseme.training.planting import PlantedPair, is_split_again


@pytest.mark.parametrize(
    ("second_count", "first", "second", "split"),
    [
        (100, [0] * 8 + [1] * 2, [1] * 10, True),
        (100, [0] * 7 + [1] * 3, [1] * 10, False),
        (100, [0] * 10, [0] * 10, False),
        (100, [0] * 5 + [2] * 5, [1] * 10, True),
        # A fifth of the commoner word outnumbers all of the rarer one.
        (900, [0] * 10, [0] * 2 + [1] * 8, False),
    ],
)
def test_when_a_planted_pair_counts_as_split(second_count, first, second, split):
    pair = PlantedPair("a", "b", 100, second_count, "even", True)
    assert is_split_again(pair, np.array(first), np.array(second)) is split
