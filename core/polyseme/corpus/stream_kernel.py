"""The windows around uses, compiled."""

from typing import Annotated

import numpy as np
from numba import types

from polyseme.maths.kernels import USUALLY, Ids, Integers, Marks, array_of, kernel
from polyseme.maths.simd import LANES, prefetch_to_read
from polyseme.text.tokenised import DOCUMENT, GAP, MARK_BITS

_USES_AHEAD = 6


def _surroundings(
    tokens: np.ndarray, places: np.ndarray, lengths: np.ndarray, reach: int, within: int
) -> tuple[np.ndarray, np.ndarray]:
    words, marks = np.empty((len(places), 2 * reach), np.int32), np.empty((len(places), 2 * reach), np.uint8)
    starts = places.astype(np.int64)
    _gather(np.asarray(tokens), starts, starts + lengths, within, MARK_BITS, GAP, DOCUMENT, words, marks)
    return words, marks


@kernel
def _gather(
    tokens: Annotated[np.ndarray, array_of(types.uint32, 1, readonly=True), USUALLY],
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
        coming = starts[min(use + _USES_AHEAD, len(starts) - 1)]
        for step in range(-reach, reach + LANES, LANES):
            prefetch_to_read(tokens, coming + step)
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
