"""The translating and closing up of a window's words, compiled."""

from typing import TYPE_CHECKING

import numpy as np

from polyseme.corpus.stream import Windows
from polyseme.maths.kernels import IdList, Ids, kernel

if TYPE_CHECKING:
    from polyseme.encoders.reader import Reader


def words_around(reader: "Reader", windows: Windows) -> np.ndarray:
    ids = np.full(windows.words.shape, -1, np.int32)
    _close_up(np.ascontiguousarray(windows.words, np.int32), windows.lexicon.translation(reader.vocabulary), ids)
    return ids


@kernel
def _close_up(words: Ids, translation: IdList, ids: Ids) -> None:
    reach = ids.shape[1] // 2
    for use in range(len(ids)):
        for outwards in range(-1, 2, 2):
            first = free = reach - (outwards < 0)
            for step in range(reach):
                ids[use, np.uint64(free)] = word = translation[words[use, np.uint64(first + step * outwards)]]
                free += outwards * (word >= 0)
