"""SCWS under each of many alignments."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from polyseme.alignment.aligning import align_on
from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.contents import Contents
from polyseme.similarity.topic_weighted import WordTable
from polyseme_pipelines.evaluation.readers import read_scws
from polyseme_pipelines.evaluation.recipe import whole_text_posteriors
from polyseme_pipelines.evaluation.statistics import Resampled, Spearman, similarities
from polyseme_pipelines.running.progress import progress


def score_alignments(model: Contents, curves: Mapping[str, Sequence[Trial]], against: str, path: Path) -> pd.DataFrame:
    """A row for each trial: Spearman × 100 by the paper's AvgSimC, which rests on the topic vectors alone.

    `scws_gain` is the difference from the strategy `against` at the same count, paired over the resampled pairs.
    """
    pairs = read_scws(path)
    occurrences = [pair.first for pair in pairs] + [pair.second for pair in pairs]
    contexts = [occurrence.context(model.tokeniser) for occurrence in occurrences]
    words = model.vocabulary.ids(context.word for context in contexts)
    posteriors, spearman = whole_text_posteriors(model, contexts), Spearman(np.array([pair.rating for pair in pairs]))

    def score(trial: Trial) -> Resampled:
        # The trial's own `space` is not used, since the trial would then keep it in memory.
        space = align_on(trial.spaces, trial.anchoring, trial.anchors)
        return spearman(similarities(WordTable(space, words).vectors(words, posteriors)))

    scores = {}
    with progress("SCWS", len(curves)) as update:
        for name, curve in curves.items():
            scores[name] = list(map(score, curve))
            update(len(scores))
    rows = []
    for name, own in scores.items():
        for mine, theirs in zip(own, scores[against], strict=True):
            figures = [mine.figure()] if name == against else [mine.figure(), mine.minus(theirs).figure()]
            rows.append([number for figure in figures for number in (figure.value, figure.low, figure.high)])
    columns = [f"{column}{end}" for column in ("scws", "scws_gain") for end in ("", "_low", "_high")]
    return pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows], columns=columns, dtype=float)
