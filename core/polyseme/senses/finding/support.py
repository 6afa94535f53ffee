"""Whether a sense comes back when senses are found anew in each half of the documents."""

import numpy as np

from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.senses.finding.sample import Sample

# Which of the sample's uses are in the half, and the sense that each of those gets there.
Half = tuple[np.ndarray, np.ndarray]

_LEAST = 0.01
# In a corpus of a few long documents, stretches of the text stand in for documents.
_FEWEST_DOCUMENTS = 4
_STRETCHES = 8


def halves_of(sample: Sample) -> list[np.ndarray]:
    documents = np.cumsum(np.diff(sample.documents, prepend=-1) != 0)
    if documents.max(initial=0) < _FEWEST_DOCUMENTS:
        documents = np.arange(len(sample)) * _STRETCHES // max(len(sample), 1)
    return [documents % 2 == side for side in range(2)]


def measure_support(senses: np.ndarray, count: int, halves: list[Half]) -> np.ndarray:
    """For each of `count` senses: its correlation with the likest sense of a half, on that half's uses, averaged.

    `senses` has each sampled use's. A half that is left whole, or that lacks the sense, counts as 0.
    """
    members, support = (senses == np.arange(count)[:, None]).astype(np.float32), np.zeros(count)
    for half, again in halves:
        if again.any():
            ours, theirs = (unit(rows - rows.mean(1, keepdims=True)) for rows in (members[:, half], members_of(again)))
            support += (ours @ theirs.T).max(axis=1).clip(0) / len(halves)
    return support.clip(_LEAST, 1).round(3)
