"""Do a strategy's anchors keep one meaning from topic to topic, as the first paper supposes?

The saved senses by uses can tell, since they were found in the uses themselves and owe nothing to any alignment.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.maths.intervals import pearsons_p, share_interval
from polyseme.senses.describing.profiles import USES_FOR_TOPICS
from polyseme.spaces.trained import are_grammar

SHARED = "All words that every topic has"
SHARES = ("Judged", "One sense", "Changing", "Changing, from", "Changing, to")
LEVEL = 0.05

_NEGLIGIBLE = 1e-6


def independence_p(uses: np.ndarray) -> float:
    """Tests whether senses are independent of topics, in a table of `uses` (senses, topics).

    A use may be divided among topics. That varies less than whole uses do, so the test errs towards independence.
    """
    senses, topics = np.nonzero(uses * (uses.sum(axis=0) > _NEGLIGIBLE))
    return pearsons_p(senses, topics, uses[senses, topics])


def can_judge_meanings(model: Contents) -> bool:
    return "uses" in model.kinds and model.senses_part.is_surveyed


def meanings_table(model: Contents, trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each trial's anchors, and a last one for all the shared words. A word counts once for each topic.

    `Judged` is the share that have saved senses and are no function words, which are never split. Of those, the table
    has the share with `One sense`, and the share that are `Changing` sense with the topic, with its 95% interval.
    """
    trained = model.trained
    if not can_judge_meanings(model):
        raise PolysemeError("This needs the common words' senses by uses, which this model has not saved.")
    groups = {trial.strategy.label: trained.pair_words[np.concatenate(trial.anchors)] for trial in trials}
    groups[SHARED] = trained.shared_words
    senses, changing = _judge(model, np.unique(np.concatenate(list(groups.values()))))
    rows = []
    for label, anchors in groups.items():
        words, topics = np.unique(anchors[senses[anchors] > 0], return_counts=True)
        shares = [topics @ mask[words] / topics.sum() if len(words) else np.nan for mask in (senses == 1, changing)]
        rows.append((label, topics.sum() / len(anchors), *shares, *share_interval(topics * changing[words], topics)))
    return pd.DataFrame(rows, columns=["Anchors", *SHARES])


def against_shared_words(table: pd.DataFrame) -> dict[str, list[str]]:
    """The strategies of a `meanings_table`, by how often their anchors change sense beside the shared words."""
    strategies, usual = table.iloc[:-1].dropna(), table["Changing"].iloc[-1]
    less, more = strategies["Changing, to"] < usual, strategies["Changing, from"] > usual
    found = {"less often": less, "about as often": ~less & ~more & pd.notna(usual), "more often": more}
    return {how: strategies["Anchors"][rows].tolist() for how, rows in found.items() if rows.any()}


def _judge(model: Contents, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Over the vocabulary: each of these words' number of senses, or 0, and a mask of those that change sense."""
    senses, changing = np.zeros(len(model.vocabulary), int), np.zeros(len(model.vocabulary), bool)
    for word in words[~are_grammar(model.trained, words)].tolist():
        if draft := model.senses_part.saved.get(word):
            senses[word] = len(draft.profiles)
            uses = np.array([min(profile.uses, USES_FOR_TOPICS) * profile.topics for profile in draft.profiles])
            changing[word] = independence_p(uses) < LEVEL
    return senses, changing
