"""Why does a strategy win? Where its anchors lie, how much of the space they reach, and how well they agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.contents import Contents
from polyseme.maths.vectors import principal_axes

_BACKGROUND, _MOST_ANCHORS = 1500, 1000


class Coverage(NamedTuple):
    """Where some strategies' anchors lie in one topic, and how evenly they reach its directions.

    `places` has `strategy`, `word`, `x` and `y` in the principal plane of the global space: an even sample of each
    strategy's anchors and, under the strategy "", of the topic's words. `reach` has a row for each `direction` of the
    anchors' scatter, strongest first, and for each strategy a column that is 1 where it gets an even share.
    """

    places: pd.DataFrame
    reach: pd.DataFrame


def anchor_coverage(model: Contents, trials: Sequence[Trial], topic: int) -> Coverage:
    """Measures the trials' coverage in one `topic`, given by its place among the topics that have a space."""
    spaces, trained = trials[0].spaces, model.trained
    chosen = {trial.strategy.name: trained.pair_words[trial.anchors[topic]] for trial in trials}
    samples = {"": _evenly(trained.pair_words[trained.pairs_in(trained.topics[topic])], _BACKGROUND)}
    samples |= {name: _evenly(np.sort(words), _MOST_ANCHORS) for name, words in chosen.items()}
    axes, _ = principal_axes(spaces.global_vectors(samples[""]))
    places, reach = [], pd.DataFrame({"direction": np.arange(1, spaces.dim + 1)})
    for name, words in samples.items():
        x, y = axes @ spaces.global_vectors(words).T
        places.append(pd.DataFrame({"strategy": name, "word": model.vocabulary.spell(words), "x": x, "y": y}))
    for name, words in chosen.items():
        strengths = np.linalg.svd(spaces.global_vectors(words), compute_uv=False) ** 2
        reach[name] = np.maximum(strengths / strengths.mean(), 1e-6)
    return Coverage(pd.concat(places, ignore_index=True), reach)


def reasons_table(model: Contents, trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each trial, with its score and the figures that may explain it, over all topics.

    Agreement is the mean cosine between an anchor's topic vector and its global one. It is taken under the model's
    saved rotations for every strategy, since any alignment on few anchors fits those very well.
    """
    rows, trained, rotations = [], model.trained, model.derived.space.rotations
    for trial in trials:
        spaces, cosines = trial.spaces, []
        for topic, pairs in zip(trained.topics, trial.anchors, strict=True):
            turned = spaces.topic_vectors(pairs) @ rotations[topic]
            cosines.append(np.einsum("wd,wd->", turned, spaces.global_vectors(trained.pair_words[pairs])) / len(pairs))
        uses = round(np.median(trained.pair_counts[np.concatenate(trial.anchors)]))
        rows.append((trial.strategy.label, trial.quality.accuracy, trial.coverage, float(np.mean(cosines)), uses))
    return pd.DataFrame(rows, columns=["Strategy", "Found", "Coverage", "Agreement", "Median uses in the topic"])


def _evenly(words: np.ndarray, most: int) -> np.ndarray:
    return words[:: -(-len(words) // most)]
