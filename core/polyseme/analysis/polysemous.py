"""Narrows the ranking of polysemous words."""

import numpy as np

from polyseme.model import Model


def polysemous_words(model: Model, *, least_count: int = 0, topic: int | None = None, names: bool = True) -> np.ndarray:
    """Word ids, most polysemous first. With `topic`, only words that have a sense used there more than elsewhere."""
    ranking = model.derived.ranking
    scores = ranking.scores if names else ranking.scores_without_names
    words = np.flatnonzero((scores > 0) & (model.trained.vocabulary.counts >= least_count))
    if topic is not None:
        words = np.intersect1d(words, _with_sense_led_by(model, topic))
    return words[np.argsort(-scores[words], kind="stable")]


def most_polysemous(model: Model, words: list[str]) -> str | None:
    """Of folded words; None if none of them has several senses."""
    ids = model.trained.vocabulary.ids(words)
    scores = np.where(ids >= 0, model.derived.ranking.scores[ids], 0)
    return words[scores.argmax()] if scores.any() else None


def _with_sense_led_by(model: Model, topic: int) -> np.ndarray:
    trained, ranking = model.trained, model.derived.ranking
    pairs = np.flatnonzero(ranking.sense_counts[trained.pair_words] > 1)
    pairs = pairs[np.argsort(-trained.pair_shares[pairs], kind="stable")]
    senses = trained.pair_words[pairs].astype(np.int64) * trained.settings.topics + ranking.labels[pairs]
    leading = pairs[np.unique(senses, return_index=True)[1]]
    return trained.pair_words[leading[trained.pair_topics[leading] == topic]]
