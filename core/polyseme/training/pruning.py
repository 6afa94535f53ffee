"""Which topics and topic vectors a model keeps, and which words it holds out."""

import numpy as np

SHARED_WORDS_KEPT = 3000
MAX_HELD_OUT = 500

_COMMON_ENOUGH = 250


def usable_topics(vocabulary_sizes: np.ndarray, dim: int) -> np.ndarray:
    """A mask of the topics that get a space. A tiny one cannot be aligned, and leaves few words that all share."""
    return vocabulary_sizes >= max(2 * dim, np.median(vocabulary_sizes) / 10)


def choose_vectors(
    words: np.ndarray, counts: np.ndarray, use: np.ndarray, word_counts: np.ndarray, limit: int
) -> np.ndarray:
    """Which of the topic vectors with these `words`, `counts` and `use` to keep: `limit`, or all if that is 0.

    The best-shared words keep all theirs, so that anchors can be compared. The rest go by their share of the word's
    use, since a sense may be spread over many small topics; a word too rare for senses keeps only its main ones.
    """
    if not limit or len(words) <= limit:
        return np.ones(len(words), bool)
    spaces = np.bincount(words)
    rarest = np.full(len(spaces), counts.max())
    np.minimum.at(rarest, words, counts)
    best_shared = np.lexsort((-rarest, -spaces))[: min(SHARED_WORDS_KEPT, limit // (2 * spaces.max()))]
    worth = use / word_counts[words] * np.minimum(word_counts[words] / _COMMON_ENOUGH, 1) ** 3
    worth[np.isin(words, best_shared)] = np.inf
    kept = np.zeros(len(words), bool)
    kept[np.argsort(-worth, kind="stable")[:limit]] = True
    return kept


def choose_held_out(shared: np.ndarray, seed: int) -> np.ndarray:
    """A tenth of the shared words, which never serve as anchors."""
    count = min(len(shared) // 10, MAX_HELD_OUT)
    return np.sort(np.random.default_rng(seed).choice(shared, count, replace=False))
