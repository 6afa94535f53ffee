"""The windows around uses, compiled."""

import numpy as np

from polyseme.maths.kernels import Ids, Integers, Marks, kernel
from polyseme.text.tokenised import DOCUMENT, GAP, MARK_BITS


def _surroundings(
    tokens: np.ndarray, places: np.ndarray, lengths: np.ndarray, reach: int, within: int
) -> tuple[np.ndarray, np.ndarray]:
    words, marks = np.empty((len(places), 2 * reach), np.int32), np.empty((len(places), 2 * reach), np.uint8)
    starts = places.astype(np.int64)
    _gather(np.asarray(tokens), starts, starts + lengths, within, MARK_BITS, GAP, DOCUMENT, words, marks)
    return words, marks


@kernel
def _gather(
    tokens: np.ndarray,
    starts: Integers,
    ends: Integers,
    within: int,
    bits: int,
    gap: int,
    document: int,
    words: Ids,
    marks: Marks,
) -> None:
    reach, mask = words.shape[1] // 2, (1 << bits) - 1
    for use in range(len(starts)):
        cut = tokens[starts[use]] & gap >= within
        for step in range(1, reach + 1):
            token = np.int64(tokens[max(starts[use] - step, 0)])
            words[use, reach - step], marks[use, reach - step] = -1 if cut else token >> bits, token & mask
            cut |= token & gap >= within
        cut = False
        for step in range(reach):
            inside = ends[use] + step < len(tokens)
            token = np.int64(tokens[ends[use] + step]) if inside else document
            cut |= not inside or token & gap >= within
            words[use, reach + step], marks[use, reach + step] = -1 if cut else token >> bits, token & mask
