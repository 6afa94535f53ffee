"""The paper's Figure 2: a word's similarities to the shared words, in the global space and in the topic spaces."""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.maths.deferred import stats
from polyseme.spaces.vectors import Spaces

_GRID_POINTS = 120
# In a large model the rows are sampled, so that one word does not read more numbers than this.
_NUMBERS_READ = 12_000_000
_FEWEST_SAMPLED = 500


class Densities(NamedTuple):
    """Two densities over `cosines`, and the Euclidean `distance` between the two rows that they describe.

    The mean row is over the word's own `topics`, which for a word that some spaces lack are fewer than all.
    `nearer_share` is the share of the shared words whose distance is smaller. The distance is `estimated` when the
    rows were sampled and the model has no saved one for this word.
    """

    cosines: np.ndarray
    in_global: np.ndarray
    in_topics: np.ndarray
    distance: float
    nearer_share: float
    topics: int
    estimated: bool


def judge_as_anchor(model: Contents, word: str) -> tuple[Densities | None, int, bool]:
    """The word's curves, the number of topics that it anchors, and whether it is held out and so never can."""
    number = model.vocabulary.id(word)
    anchored = np.count_nonzero(model.trained.pair_words[model.space.anchors] == number)
    return similarity_densities(model.space.spaces, number), int(anchored), number in model.trained.held_out


def similarity_rows(spaces: Spaces, word: int, shared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word's cosines to some shared words in the global space, and their mean over its topic spaces."""
    trained = spaces.trained
    pairs = trained.pairs_of(word)
    others = trained.shared_pairs(shared)[np.searchsorted(trained.topics, trained.pair_topics[pairs])]
    rows = [spaces.topic_vectors(row) @ vector for row, vector in zip(others, spaces.topic_vectors(pairs), strict=True)]
    return spaces.global_vectors(shared) @ spaces.global_vectors(word), np.mean(rows, axis=0)


def similarity_densities(spaces: Spaces, word: int) -> Densities | None:
    """The curves of Figure 2. None for a word with no topic vector, or if the spaces share too few words."""
    trained = spaces.trained
    shared, topics = trained.shared_words, len(trained.pairs_of(word))
    if not topics or len(shared) < 3:
        return None
    others = shared[shared != word]
    step = -(-len(others) // max(_NUMBERS_READ // (topics * spaces.dim), _FEWEST_SAMPLED))
    rows = np.array(similarity_rows(spaces, word, others[::step]))
    is_shared = len(others) < len(shared)
    if is_shared:
        distance = float(spaces.criterion[np.searchsorted(shared, word)])
    else:
        distance = float(np.sqrt(np.square(rows[0] - rows[1]).mean() * len(shared)))
    low, high = np.quantile(rows, [0.001, 0.999])
    grid = np.linspace(low - 0.05, high + 0.05, _GRID_POINTS)
    in_global, in_topics = (stats.gaussian_kde(row)(grid) for row in rows)
    nearer = float((spaces.criterion[shared != word] < distance).mean())
    return Densities(grid, in_global, in_topics, distance, nearer, topics, step > 1 and not is_shared)
