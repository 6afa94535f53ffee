"""SCWS: how well similarities of words in context rank as people's ratings do."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from polyseme.contents import Contents
from polyseme_pipelines.evaluation import published, rival
from polyseme_pipelines.evaluation.readers import read_scws
from polyseme_pipelines.evaluation.recipe import CONTROLS, OURS, PAPER, paper_recipe, whole_text_posteriors
from polyseme_pipelines.evaluation.report import Figure, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.scws_methods import DRAWS, Scored, default_methods, own_methods, paper_methods
from polyseme_pipelines.evaluation.statistics import RESAMPLES, Resampled, Spearman, mean_of, verdict
from polyseme_pipelines.running.progress import progress

_ROWS = 27
_PAPER_COLUMNS = {"paper_300": "Paper, 300d", "paper_500": "Paper, 500d"}

# Each is a label, the row said to be better, and the row that it is said to beat.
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
    "global": ("Over the global space", "default", "own-global"),
    "rival": ("Over global + context words", "default", "rival"),
    "birae": ("Over Bi-RAE alone", "default", "birae"),
    "paper": ("Over the paper's recipe, AvgSimC", "default", "paper-avgsimc"),
}


def evaluate_scws(model: Contents, path: Path, *, default_only: bool = False) -> Report:
    pairs, vocabulary = read_scws(path), model.vocabulary
    occurrences = [pair.first for pair in pairs] + [pair.second for pair in pairs]
    contexts = [occurrence.context(vocabulary.tokeniser) for occurrence in occurrences]
    words = vocabulary.ids(context.word for context in contexts)
    ratings = np.array([pair.rating for pair in pairs])
    same = np.equal(*np.split(np.array([context.word for context in contexts]), 2))
    odd = np.array([pair.number % 2 == 1 for pair in pairs])
    subsets = {
        "all": np.ones(len(pairs), bool),
        "covered": (words >= 0).reshape(2, -1).all(axis=0),
        "same": same,
        "different": ~same,
        "odd": odd,
        "even": ~odd,
    }
    notes = [
        f"Brackets hold 95% intervals from {RESAMPLES:,} resamples of the pairs, paired for differences. A dash: the "
        "method gives every pair the same score.",
        "A pair with an unknown word scores 0; the covered pairs have none. Defaults were tuned on the odd pairs.",
    ]

    def methods() -> Iterator[Scored]:
        if not default_only:
            recipe, posteriors = paper_recipe(model), whole_text_posteriors(model, contexts)
            notes.append(recipe.note)
            if recipe.space is not None:
                notes.append(f"Random anchors: as many, from each topic's own words; mean ± spread of {DRAWS} draws.")
            yield from paper_methods(recipe, words, posteriors)
            yield from own_methods(model, contexts, words, posteriors)
            on_odd = Spearman(ratings[odd], resamples=0)
            scores, share = rival.tuned_rival(model, contexts, lambda scores: on_odd(scores[odd]).value)
            notes.append(f"{rival.LABEL}: the context words' share, tuned on the odd pairs, is {share}.")
            yield Scored("rival", rival.LABEL, OURS, [scores])
        yield from default_methods(model, occurrences, contexts)

    correlations = {name: Spearman(ratings[chosen]) for name, chosen in subsets.items()}
    estimates: dict[str, dict[str, Resampled]] = {}
    rows: dict[str, Row] = {}
    with progress("SCWS", _ROWS) as update:
        for key, label, group, draws in methods():
            estimates[key], rows[key] = {}, Row(label, _published(key), group)
            for name, chosen in subsets.items():
                drawn = [correlations[name](scores[chosen]) for scores in draws]
                estimates[key][name] = mean_of(drawn)
                rows[key].figures[name] = _with_spread(estimates[key][name].figure(), drawn)
            update(len(rows))
    if "birae" in rows:
        notes += [*rival.birae_notes(model), published.BIRAE]

    headings = ("All", "Covered", "Same word", "Different words", "Odd", "Even")
    counted = {name: f"{text} ({subsets[name].sum():,})" for name, text in zip(subsets, headings, strict=True)}
    columns = {"all": counted["all"]} | _PAPER_COLUMNS | counted
    rows = dict(sorted(rows.items(), key=lambda item: (PAPER, OURS, CONTROLS).index(item[1].group)))
    tables = {
        "scores": ScoreTable("Spearman × 100", columns, rows),
        "claims": ScoreTable("The paper's claims, as differences", columns, _differences(_CLAIMS, estimates)),
        "gains": ScoreTable("The default's gains", counted, _differences(_GAINS, estimates)),
    }
    tables = {key: table for key, table in tables.items() if table.rows}
    return Report("scws", "SCWS: similarity of words in context", sizes(model), tables, notes)


def _with_spread(figure: Figure, drawn: list[Resampled]) -> Figure:
    if len(drawn) == 1 or figure.value is None:
        return figure
    return replace(figure, spread=float(np.std([estimate.value for estimate in drawn], ddof=1)))


def _published(key: str) -> dict[str, Figure]:
    values, spreads = published.SCWS.get(key, ()), published.SCWS_SPREADS.get(key, (None, None))
    return {
        column: Figure(value, spread=spread)
        for column, value, spread in zip(_PAPER_COLUMNS, values, spreads, strict=False)
    }


def _differences(wanted: dict[str, tuple[str, str, str]], estimates: dict[str, dict[str, Resampled]]) -> dict[str, Row]:
    rows = {}
    for key, (label, better, worse) in wanted.items():
        if better in estimates and worse in estimates:
            figures = {name: mine.minus(estimates[worse][name]).figure() for name, mine in estimates[better].items()}
            theirs = zip(_PAPER_COLUMNS, published.SCWS.get(better, ()), published.SCWS.get(worse, ()), strict=False)
            figures |= {column: Figure(first - second) for column, first, second in theirs}
            rows[key] = Row(label, figures, remark=verdict(figures["all"]))
    return rows
