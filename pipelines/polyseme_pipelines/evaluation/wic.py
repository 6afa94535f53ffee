"""WiC: whether a word means the same in two sentences, by a threshold on its similarity with itself."""

from pathlib import Path

import numpy as np

from polyseme.contents import Contents
from polyseme_pipelines.evaluation import rival
from polyseme_pipelines.evaluation.pairs import Scored, UsePairs
from polyseme_pipelines.evaluation.readers import read_wic
from polyseme_pipelines.evaluation.recipe import PAPER, paper_recipe
from polyseme_pipelines.evaluation.report import Figure, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.statistics import accuracy, best_threshold, verdict
from polyseme_pipelines.running.progress import progress

_GAINS = {"own-global": "Over the global space", "rival": "Over global + context words", "birae": "Over Bi-RAE alone"}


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
        recipe = paper_recipe(model)
        if recipe.space is not None:
            scored += uses.by_topic_vectors("paper", "", PAPER, [recipe.space])
        update(1)
        tuned, note = uses.by_rival(lambda scores: right(scores)[training].mean(), "training")
        scored += [uses.by_global_space(), *uses.by_birae(), tuned]
        notes += [recipe.note, *rival.birae_notes(model), note]
        update(2)
        scored.append(uses.by_default())

    rows, estimates = {}, {}
    for key, label, group, (scores,) in scored:
        correct = right(scores)
        estimates[key] = accuracy(correct[~training])
        rows[key] = Row(label, {"dev": estimates[key].figure(), "train": Figure(100 * correct[training].mean())}, group)
    columns = {"dev": f"Development ({len(dev):,})", "train": f"Training ({len(train):,})"}
    tables = {"scores": ScoreTable("Accuracy, %", columns, rows)}
    gains = {}
    for key, label in [(key, label) for key, label in _GAINS.items() if key in estimates]:
        gain = estimates["default"].minus(estimates[key]).figure()
        gains[key.removeprefix("own-")] = Row(label, {"dev": gain}, remark=verdict(gain))
    tables["gains"] = ScoreTable("The default's gains", {"dev": columns["dev"]}, gains)
    return Report("wic", "WiC: the same sense or another", sizes(model), tables, notes)


def answers(scores: np.ndarray, known: np.ndarray, training: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whether each pair has one sense, given the `labels` of the `training` pairs alone."""
    covered = known[training]
    threshold = best_threshold(scores[training][covered], labels[covered]) if covered.any() else 0.0
    return np.where(known, scores > threshold, 2 * labels[~covered].sum() > np.sum(~covered))
