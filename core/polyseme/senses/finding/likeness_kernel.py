"""The sum of the related words near a group of uses, compiled."""

import numpy as np

from polyseme.maths.kernels import Floats, Ids, Integers, Matrix, kernel


def _rooted_sums(
    around: np.ndarray, weights: np.ndarray, least: float, members: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    sums, by_word = np.zeros((len(members), vectors.shape[1]), np.float32), np.zeros(len(vectors), np.float32)
    _add_rooted(around, weights, least, members, vectors, by_word, np.empty(around.size + 1, np.int64), sums)
    return sums


@kernel
def _add_rooted(
    around: Ids,
    weights: Matrix,
    least: float,
    members: Matrix,
    vectors: Matrix,
    by_word: Floats,
    heavy: Integers,
    sums: Matrix,
) -> None:
    reach = around.shape[1]
    for group in range(len(members)):
        count = 0
        for use in range(len(around)):
            if members[group, use]:
                first = count
                for place in range(reach):
                    heavy[count] = place
                    count += weights[use, place] > least
                for one in range(first, count):
                    by_word[around[use, heavy[one]]] += weights[use, heavy[one]]
                    heavy[one] = around[use, heavy[one]]
        for one in range(count):
            word = heavy[one]
            if by_word[word]:
                root, by_word[word] = np.sqrt(by_word[word]), 0
                for at in range(vectors.shape[1]):
                    sums[group, at] += root * vectors[word, at]
