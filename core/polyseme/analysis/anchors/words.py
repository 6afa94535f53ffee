"""Which words did each strategy take, where do they lie, and what became of a pasted list?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.alignment.aligning import anchor_words
from polyseme.alignment.anchoring import Candidates, Strategy, rank_candidates
from polyseme.alignment.strategies import all_strategies
from polyseme.alignment.word_lists import WordList
from polyseme.analysis.anchors.densities import Densities, similarity_densities
from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.contents import Contents
from polyseme.maths.vectors import evenly, principal_axes

USED = "used"

_BACKGROUND, _MOST_ANCHORS = 1500, 1000


class TakenAnchors(NamedTuple):
    """One strategy's anchors: those of most topics first, and its `own`, which no other has."""

    strategy: Strategy
    words: list[str]
    own: list[str]
    same_in_every_topic: bool


class Criterion(NamedTuple):
    """A criterion's candidates. `best` and `worst` have those at each end: a word, its distance, its Figure 2."""

    strategy: Strategy
    candidates: Candidates
    best: list[tuple[str, float, Densities]]
    worst: list[tuple[str, float, Densities]]


def taken_by(model: Contents, trials: Sequence[Trial]) -> list[TakenAnchors]:
    lists, spell, taken = [anchor_words(trial.space) for trial in trials], model.vocabulary.spell, []
    takers = np.bincount(np.concatenate([words for words, _ in lists]))
    for trial, (words, topics) in zip(trials, lists, strict=True):
        own, everywhere = words[takers[words] == 1], bool(topics.min() == len(trial.anchors))
        taken.append(TakenAnchors(trial.strategy, spell(words), spell(own), everywhere))
    return taken


def lists_table(model: Contents, trials: Sequence[Trial]) -> pd.DataFrame:
    """Every anchor of every trial, with the number of its topics."""
    found = {trial.strategy.label: anchor_words(trial.space) for trial in trials}
    return pd.concat(
        pd.DataFrame({"Strategy": label, "Word": model.vocabulary.spell(words), "Topics": topics})
        for label, (words, topics) in found.items()
    )


def overlap_table(trials: Sequence[Trial]) -> pd.DataFrame:
    """The share of a row's anchors that the column's strategy has too, in the same topic."""
    labels = [trial.strategy.label for trial in trials]
    shares = [[np.isin(row.space.anchors, column.space.anchors).mean() for column in trials] for row in trials]
    return pd.DataFrame(shares, labels, labels)


def criterion_of(model: Contents, trials: Sequence[Trial]) -> Criterion:
    """The criterion of the first strategy on trial that has one, or else the paper's."""
    spaces, tried = trials[0].spaces, [trial.strategy for trial in trials]
    strategies = sorted(all_strategies(), key=lambda strategy: strategy not in tried)
    strategy, distances = next((one, one.criterion(spaces)) for one in strategies if one.criterion)
    candidates = rank_candidates(spaces, distances)

    def at(places: slice) -> list[tuple[str, float, Densities]]:
        return [
            (model.vocabulary.words[word], float(distance), densities)
            for word, distance in zip(candidates.words[places], candidates.distances[places], strict=True)
            if (densities := similarity_densities(spaces, int(word)))
        ]

    return Criterion(strategy, candidates, at(slice(2)), at(slice(-1, -3, -1)))


def review_list(model: Contents, listed: WordList, trial: Trial | None) -> pd.DataFrame:
    """Each `Entry` of a pasted list, its `Outcome`, and the `Topics` that it anchors. A failed list has no trial."""
    trained, vocabulary = model.trained, model.vocabulary
    pairs = np.concatenate(trial.anchors) if trial else np.zeros(0, int)
    anchored, held_out = np.bincount(trained.pair_words[pairs], minlength=len(vocabulary)), set(trained.held_out)
    rows, seen = [], set()
    for entry, word in zip(listed.words, vocabulary.ids(map(model.tokeniser.fold, listed.words)), strict=True):
        if word < 0:
            outcome = "not in the model"
        elif word in seen:
            outcome = "repeated"
        elif word in held_out:
            outcome = "held out for testing"
        elif not len(trained.pairs_of(word)):
            outcome = "too rare in every topic"
        else:
            outcome = USED if anchored[word] else "beyond the number of anchors" if trial else "usable"
        rows.append((entry, outcome, int(anchored[word]) if outcome == USED else 0))
        seen.add(word)
    rows += [(entry, reason, 0) for entry, reason in listed.dropped]
    return pd.DataFrame(rows, columns=["Entry", "Outcome", "Topics"])


def outcomes(review: pd.DataFrame) -> dict[str, list[str]]:
    """The entries of a `review_list` by outcome, the used ones first."""
    grouped = {outcome: rows["Entry"].tolist() for outcome, rows in review.groupby("Outcome", sort=False)}
    return dict(sorted(grouped.items(), key=lambda item: item[0] != USED))


def anchor_coverage(model: Contents, trials: Sequence[Trial], topic: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Where the anchors lie in one `topic`, given by its place among the spaces, and how evenly they reach it.

    The first table has `strategy`, `word`, `x` and `y` in the principal plane of the global space: an even sample of
    each strategy's anchors and, under the strategy "", of the topic's words. The second has a row for each `direction`
    of the anchors' scatter, strongest first, and for each strategy a column that is 1 where it gets an even share.
    """
    spaces, trained = trials[0].spaces, model.trained
    chosen = {trial.strategy.name: trained.pair_words[trial.anchors[topic]] for trial in trials}
    background = trained.pair_words[trained.pairs_in(trained.topics[topic])]
    samples = {"": background[evenly(len(background), _BACKGROUND)]}
    samples |= {name: np.sort(words)[evenly(len(words), _MOST_ANCHORS)] for name, words in chosen.items()}
    axes, _ = principal_axes(spaces.global_vectors(samples[""]))
    places, reach = [], pd.DataFrame({"direction": np.arange(1, spaces.dim + 1)})
    for name, words in samples.items():
        x, y = axes @ spaces.global_vectors(words).T
        places.append(pd.DataFrame({"strategy": name, "word": model.vocabulary.spell(words), "x": x, "y": y}))
    for name, words in chosen.items():
        strengths = np.linalg.svd(spaces.global_vectors(words), compute_uv=False) ** 2
        reach[name] = np.maximum(strengths / strengths.mean(), 1e-6)
    return pd.concat(places, ignore_index=True), reach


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
