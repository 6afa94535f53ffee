"""WiC: whether a word means the same in two sentences, by a threshold on its similarity with itself."""

from pathlib import Path

import numpy as np

from polyseme.contents import Contents
from polyseme_pipelines.evaluation import published
from polyseme_pipelines.evaluation.pairs import GAINS, Scored, UsePairs
from polyseme_pipelines.evaluation.readers import read_wic
from polyseme_pipelines.evaluation.report import PAPER, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.statistics import Resampled, accuracy, best_threshold, figures_of, gains_table
from polyseme_pipelines.running.progress import progress


def evaluate_wic(model: Contents, path: Path) -> Report:
    train, dev = read_wic(path, "train"), read_wic(path, "dev")
    pairs = train + dev
    uses, truth = UsePairs(model, pairs), np.array([pair.same_sense for pair in pairs])
    known, training = uses.words[: len(pairs)] >= 0, np.arange(len(pairs)) < len(train)
    notes = [
        "The threshold is fitted on the training pairs. Brackets hold 95% bootstrap intervals, paired for differences.",
        f"The model lacks the word of {np.sum(~known & ~training):,} development pairs, which get the commoner answer "
        "of such training pairs.",
        "Neither paper reports WiC.",
    ]

    def right(scores: np.ndarray) -> np.ndarray:
        return answers(scores, known, training, truth[training]) == truth

    scored: list[Scored] = []
    with progress("WiC", 3) as update:
        space, note = published.paper_recipe(model)
        if space is not None:
            scored += uses.by_topic_vectors("paper", "", PAPER, [space])
        update(1)
        scored += [uses.by_global_space(), *uses.by_birae()]
        scored.append(uses.by_rival(lambda scores: right(scores)[training].mean(), "training"))
        update(2)
        scored.append(uses.by_default())

    rows, estimates = {}, {}
    for key, label, group, (scores,) in scored:
        correct = right(scores)
        estimates[key] = {"dev": accuracy(correct[~training]), "train": Resampled(100 * correct[training].mean())}
        rows[key] = Row(label, figures_of(estimates[key]), group)
    columns = {"dev": f"Development ({len(dev):,})", "train": f"Training ({len(train):,})"}
    tables = {"scores": ScoreTable("Accuracy, %", columns, rows)}
    tables["gains"] = gains_table("The default's gains", {"dev": columns["dev"]}, GAINS, estimates)
    return Report("wic", "WiC: the same sense or another", sizes(model), tables, [*notes, note, *uses.notes])


def answers(scores: np.ndarray, known: np.ndarray, training: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whether each pair has one sense, given the `labels` of the `training` pairs alone."""
    covered = known[training]
    threshold = best_threshold(scores[training][covered], labels[covered]) if covered.any() else 0.0
    return np.where(known, scores > threshold, 2 * labels[~covered].sum() > np.sum(~covered))
