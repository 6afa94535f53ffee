"""The closing up of a window's known words, compiled."""

import numpy as np

from polyseme.maths.kernels import Ids, kernel


def _closed_up(ids: np.ndarray, words: np.ndarray) -> np.ndarray:
    ids = np.ascontiguousarray(ids)
    _close(ids)
    return ids


@kernel
def _close(ids: Ids) -> None:
    reach = ids.shape[1] // 2
    for use in range(len(ids)):
        for outwards in range(-1, 2, 2):
            first = free = reach - (outwards < 0)
            for step in range(reach):
                word, ids[use, first + step * outwards] = ids[use, first + step * outwards], -1
                ids[use, free] = word
                free += outwards * (word >= 0)
