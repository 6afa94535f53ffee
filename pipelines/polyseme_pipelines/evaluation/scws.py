"""SCWS: how well similarities of words in context rank as people's ratings do."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from polyseme.alignment.aligning import align, align_on, no_rotations
from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.contents import Contents
from polyseme.similarity.topic_weighted import WordTable
from polyseme_pipelines.evaluation import published, statistics
from polyseme_pipelines.evaluation.pairs import GAINS, Scored, UsePairs
from polyseme_pipelines.evaluation.readers import read_scws
from polyseme_pipelines.evaluation.report import CONTROLS, OURS, PAPER, Figure, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.statistics import Resampled, Spearman, figures_of, gains_table, mean_of, similarities
from polyseme_pipelines.running.progress import progress, tracked

DRAWS = 10
COMPONENTS = (1, 2, 3, 8, 10)

_ROWS = 27
_PAPER_COLUMNS = {"paper_300": "Paper, 300d", "paper_500": "Paper, 500d"}

_CLAIMS = {
    "aligned-avgsimc": ("Aligned beats global, AvgSimC", "paper-avgsimc", "global"),
    "aligned-maxsimc": ("Aligned beats global, MaxSimC", "paper-maxsimc", "global"),
    "anchors-avgsimc": ("Chosen anchors beat random, AvgSimC", "paper-avgsimc", "random-avgsimc"),
    "anchors-maxsimc": ("Chosen anchors beat random, MaxSimC", "paper-maxsimc", "random-maxsimc"),
    "smoothing": ("Smoothing (2) helps MaxSimC", "mixture2-maxsimc", "paper-maxsimc"),
}
_GAINS = {
    "no-contexts": ("Over no contexts", "default", "default-no-contexts"),
    "shuffled": ("Over shuffled contexts", "default", "default-shuffled"),
    **GAINS,
    "paper": ("Over the paper's recipe, AvgSimC", "default", "paper-avgsimc"),
}


def evaluate_scws(model: Contents, path: Path) -> Report:
    pairs = read_scws(path)
    uses, ratings = UsePairs(model, pairs), np.array([pair.rating for pair in pairs])
    same = np.equal(*np.split(np.array([context.word for context in uses.contexts]), 2))
    odd = np.array([pair.number % 2 == 1 for pair in pairs])
    subsets = {
        "all": np.ones(len(pairs), bool),
        "covered": (uses.words >= 0).reshape(2, -1).all(axis=0),
        "same": same,
        "different": ~same,
        "odd": odd,
        "even": ~odd,
    }
    notes = [
        f"Brackets hold 95% intervals from {statistics.RESAMPLES:,} resamples of the pairs, paired for differences. "
        "A dash: the method gives every pair the same score.",
        "A pair with an unknown word scores 0; the covered pairs have none. Defaults were tuned on the odd pairs.",
    ]

    def methods() -> Iterator[Scored]:
        yield from _paper_methods(uses)
        yield uses.by_global_space()
        yield from uses.by_topic_vectors("own", "Topic vectors", OURS, [model.space])
        yield from uses.by_birae()
        on_odd = Spearman(ratings[odd], resamples=0)
        yield uses.by_rival(lambda scores: on_odd(scores[odd]).value, "odd")
        yield uses.by_default()
        yield from _default_controls(uses)

    correlations = {name: Spearman(ratings[chosen]) for name, chosen in subsets.items()}
    estimates: statistics.Estimates = {}
    rows: dict[str, Row] = {}
    with progress("SCWS", _ROWS) as update:
        for key, label, group, draws in methods():
            estimates[key] = _published(key)
            for name, chosen in subsets.items():
                estimates[key][name] = mean_of([correlations[name](scores[chosen]) for scores in draws])
            rows[key] = Row(label, figures_of(estimates[key]), group)
            update(len(rows))
    notes += [*uses.notes, published.BIRAE] if "birae" in rows else uses.notes

    headings = ("All", "Covered", "Same word", "Different words", "Odd", "Even")
    counted = {name: f"{text} ({subsets[name].sum():,})" for name, text in zip(subsets, headings, strict=True)}
    columns = {"all": counted["all"]} | _PAPER_COLUMNS | counted
    rows = dict(sorted(rows.items(), key=lambda item: (PAPER, OURS, CONTROLS).index(item[1].group)))
    tables = {
        "scores": ScoreTable("Spearman × 100", columns, rows),
        "claims": gains_table("The paper's claims, as differences", columns, _CLAIMS, estimates),
        "gains": gains_table("The default's gains", counted, _GAINS, estimates),
    }
    tables = {key: table for key, table in tables.items() if table.rows}
    return Report("scws", "SCWS: similarity of words in context", sizes(model), tables, notes)


def score_alignments(model: Contents, curves: Mapping[str, Sequence[Trial]], against: str, path: Path) -> pd.DataFrame:
    """A row for each trial: Spearman × 100 by the paper's AvgSimC, which rests on the topic vectors alone.

    `scws_gain` is the difference from the strategy `against` at the same count, paired over the resampled pairs.
    """
    pairs = read_scws(path)
    uses, spearman = UsePairs(model, pairs), Spearman(np.array([pair.rating for pair in pairs]))

    def score(trial: Trial) -> Resampled:
        # The trial's own `space` is not used, since the trial would then keep it in memory.
        space = align_on(trial.spaces, trial.anchoring, trial.anchors)
        return spearman(similarities(WordTable(space, uses.words).vectors(uses.words, uses.posteriors)))

    scores = {name: list(map(score, curve)) for name, curve in tracked("SCWS", curves.items())}
    rows = []
    for name, own in scores.items():
        for mine, theirs in zip(own, scores[against], strict=True):
            gain = Figure(None) if name == against else mine.minus(theirs).figure()
            rows.append([number for one in (mine.figure(), gain) for number in (one.value, one.low, one.high)])
    columns = [f"{column}{end}" for column in ("scws", "scws_gain") for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=columns, dtype=float)


def _paper_methods(uses: UsePairs) -> Iterator[Scored]:
    """The rows of the paper's Table 1, and its two controls."""
    space, note = published.paper_recipe(uses.model)
    uses.notes.append(note)
    if space is None:
        return
    uses.notes.append(f"Random anchors: as many, from each topic's own words; mean ± spread of {DRAWS} draws.")
    spaces, words = space.spaces, uses.words
    yield Scored("global", "Global space", PAPER, [similarities(spaces.global_vectors(words) * (words >= 0)[:, None])])
    drawn = replace(space.anchoring, strategy="random", count=len(space.anchors) // len(spaces.trained.topics))
    random = [align(spaces, replace(drawn, seed=seed)) for seed in range(DRAWS)]
    yield from uses.by_topic_vectors("random", "Random anchors", PAPER, random)
    yield from uses.by_topic_vectors("paper", "Chosen anchors", PAPER, [space])
    for count in COMPONENTS:
        yield from uses.by_topic_vectors(f"mixture{count}", f"Mixture of {count}", PAPER, [space], count)
    unaligned = replace(space, rotations=no_rotations(spaces))
    yield from uses.by_topic_vectors("unaligned", "No alignment", CONTROLS, [unaligned])
    yield from uses.by_topic_vectors("shuffled", "Contexts shuffled", CONTROLS, [space], order=_shuffle(len(words)))


def _default_controls(uses: UsePairs) -> Iterator[Scored]:
    model, occurrences = uses.model, uses.occurrences
    bare = [model.context(occurrence.word, "") for occurrence in occurrences]
    shuffled = [
        occurrences[other]._replace(word=occurrence.word).context(model.tokeniser)
        for occurrence, other in zip(occurrences, _shuffle(len(occurrences)), strict=True)
    ]
    yield Scored("default-no-contexts", "Default, no contexts", CONTROLS, [similarities(model.vectors(bare))])
    yield Scored("default-shuffled", "Default, contexts shuffled", CONTROLS, [similarities(model.vectors(shuffled))])


def _shuffle(occurrences: int) -> np.ndarray:
    """An order of the uses that gives each pair both contexts of another."""
    order = np.random.default_rng(0).permutation(occurrences // 2)
    donors = np.empty_like(order)
    donors[order] = np.roll(order, 1)
    return np.concatenate([donors, donors + len(donors)])


def _published(key: str) -> dict[str, Resampled]:
    values, spreads = published.SCWS.get(key, ()), published.SCWS_SPREADS.get(key, (None, None))
    columns = zip(_PAPER_COLUMNS, values, spreads, strict=False)
    return {column: Resampled(value, spread=spread) for column, value, spread in columns}
