"""What changes from one alignment to another: where words lie, and which senses they have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.analysis.anchors.projection import Projection, project_words
from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.contents import Contents
from polyseme.maths.alignment import procrustes
from polyseme.senses.by_topics.grouping import group_words
from polyseme.senses.by_topics.ranking import tested_words
from polyseme.senses.sense import Senses

# The time to regroup depends on the number of topic vectors, not of words.
_PAIRS_COMPARED = 2000


def project_side_by_side(spaces: Sequence[UnifiedSpace], words: Sequence[int]) -> tuple[Projection, list[Projection]]:
    """Figure 3 before alignment, and after each. Each plane is turned to face like the first, which changes no area."""
    after = [project_words(space, words) for space in spaces]
    before, *after = (
        projection._replace(places=projection.places @ procrustes(projection.places, after[0].places))
        for projection in (project_words(spaces[0], words, aligned=False), *after)
    )
    return before, after


def project_trials(trials: Sequence[Trial], words: Sequence[int]) -> tuple[Projection, dict[str, Projection]]:
    """Projects the words before alignment, and after each trial's, which is listed by its strategy's label."""
    before, after = project_side_by_side([trial.space for trial in trials], words)
    return before, dict(zip((trial.strategy.label for trial in trials), after, strict=True))


def areas_table(model: Contents, panels: Mapping[str, Projection], words: Sequence[int]) -> pd.DataFrame:
    """Each word's ellipse's area, in a column for each panel."""
    areas = {title: [panel.ellipse(word).area for word in words] for title, panel in panels.items()}
    return pd.DataFrame({"Word": model.vocabulary.spell(words)} | areas)


def changed_senses(model: Contents, first: Trial, second: Trial) -> pd.DataFrame:
    """The words compared, with how differently the two alignments split each by topics, most first."""
    words = words_to_compare(model)
    table = pd.DataFrame({"Word": model.vocabulary.spell(words), "Uses": model.vocabulary.counts[words]})
    table["Difference"] = sense_differences(first.space, second.space, words)
    return table.sort_values("Difference", ascending=False, kind="stable", ignore_index=True)


def most_changed_word(model: Contents) -> str | None:
    """The word whose senses by topics differ most between the model's alignment and its saved one, if any does."""
    words = words_to_compare(model)
    differences = sense_differences(model.derived.space, model.space, words)
    return model.vocabulary.words[words[differences.argmax()]] if differences.any() else None


def senses_under(model: Contents, trial: Trial, word: str) -> Senses:
    return replace(model, space=trial.space).using("topics").inventory(word).senses


def words_to_compare(model: Contents) -> np.ndarray:
    """The ids of few enough words to regroup live: the most polysemous, and then the commonest if there is room."""
    tested = tested_words(model.derived.space)
    words = tested[np.argsort(-model.derived.ranking.scores[tested], kind="stable")]
    return words[np.cumsum(np.diff(model.trained.pair_offsets)[words]) <= _PAIRS_COMPARED]


def sense_differences(first: UnifiedSpace, second: UnifiedSpace, words: np.ndarray) -> np.ndarray:
    """For each word, the chance that two of its uses share a sense under one alignment and not under the other."""
    trained = first.spaces.trained
    shares = (trained.pair_shares[trained.pairs_of(word)] for word in words)
    groupings = zip(group_words(first, words), group_words(second, words), shares, strict=True)
    return np.array([disagreement(one.labels, other.labels, own) for one, other, own in groupings])


def disagreement(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> float:
    """One minus the Rand index of two labellings of weighted points."""
    shares = weights / (weights.sum(dtype=np.float64) or np.float64(1))
    return float(shares @ ((first == first[:, None]) != (second == second[:, None])) @ shares)
