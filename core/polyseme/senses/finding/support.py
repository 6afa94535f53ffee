"""Whether a sense comes back when senses are found anew in each half of the documents."""

import numpy as np

from polyseme.maths.vectors import edges_of_runs
from polyseme.senses.finding.sample import Sample

# Which of the sample's uses are in the half, and the sense that each of those gets there.
Half = tuple[np.ndarray, np.ndarray]

_LEAST = 0.01
# In a corpus of a few long documents, stretches of the text stand in for documents.
_FEWEST_DOCUMENTS = 4
_STRETCHES = 8


def halves_of(sample: Sample) -> list[np.ndarray]:
    edges = edges_of_runs(sample.documents)
    documents = np.arange(1, len(edges)).repeat(edges[1:] - edges[:-1])
    if len(edges) <= _FEWEST_DOCUMENTS:
        documents = np.arange(len(sample)) * _STRETCHES // max(len(sample), 1)
    return [documents % 2 == side for side in range(2)]


def measure_support(senses: np.ndarray, count: int, halves: list[Half]) -> np.ndarray:
    """For each of `count` senses: its correlation with the likest sense of a half, on that half's uses, averaged.

    `senses` has each sampled use's. A half that is left whole, or that lacks the sense, counts as 0.
    """
    support = np.zeros(count)
    for half, again in halves:
        if again.any():
            size = again.max() + 1
            both = np.bincount(senses[half] * size + again, minlength=count * size).reshape(count, size) / len(again)
            ours, theirs = both.sum(axis=1, keepdims=True), both.sum(axis=0)
            spreads = np.sqrt(np.maximum(ours * (1 - ours) * theirs * (1 - theirs), 1e-12))
            support += ((both - ours * theirs) / spreads).max(axis=1, initial=0) / len(halves)
    return support.clip(_LEAST, 1).round(3)
