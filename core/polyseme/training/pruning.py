"""Which topics and topic vectors a model keeps, and which words it holds out."""

import numpy as np

SHARED_WORDS_KEPT = 3000
MAX_HELD_OUT = 500


def usable_topics(vocabulary_sizes: np.ndarray, dim: int) -> np.ndarray:
    """A tiny topic cannot be aligned, and would leave the others few words that all spaces share."""
    return vocabulary_sizes >= max(2 * dim, np.median(vocabulary_sizes) / 10)


def choose_vectors(words: np.ndarray, counts: np.ndarray, word_counts: np.ndarray, limit: int) -> np.ndarray:
    """Which of the topic vectors with these `words` and `counts` to keep: about `limit`, or all if that is 0.

    The best-shared words keep all theirs, so that anchors can be compared. The rest go by count, where a vector that
    holds much of its word's use outranks a commoner one that adds little to what the word's others say.
    """
    if not limit or len(words) <= limit:
        return np.ones(len(words), bool)
    spaces = np.bincount(words)
    rarest = np.full(len(spaces), counts.max())
    np.minimum.at(rarest, words, counts)
    best_shared = np.lexsort((-rarest, -spaces))[: min(SHARED_WORDS_KEPT, limit // (2 * spaces.max()))]
    worth = counts * np.sqrt(counts / word_counts[words])
    worth[np.isin(words, best_shared)] = np.inf
    kept = np.zeros(len(words), bool)
    kept[np.argsort(-worth, kind="stable")[:limit]] = True
    return kept


def choose_held_out(shared: np.ndarray, seed: int) -> np.ndarray:
    """A tenth of the shared words, which never serve as anchors."""
    count = min(len(shared) // 10, MAX_HELD_OUT)
    return np.sort(np.random.default_rng(seed).choice(shared, count, replace=False))
