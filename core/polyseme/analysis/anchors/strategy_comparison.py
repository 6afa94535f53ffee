"""Which way of choosing anchors aligns best, and by how much?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.alignment.aligning import UnifiedSpace, align_on, no_rotations
from polyseme.alignment.anchoring import Anchoring, Anchors, Strategy, choose_anchors
from polyseme.alignment.quality import HeldOutTest, Quality, curve_counts, mean_with_interval
from polyseme.alignment.strategies import all_strategies, strategy_named
from polyseme.analysis.overview import describe_centring, describe_count
from polyseme.contents import Contents
from polyseme.maths.alignment import coverage
from polyseme.spaces.vectors import Spaces

RANDOM_DRAWS = 5

_TRIALS_KEPT, _CURVES_KEPT = 20, 40


@dataclass(frozen=True, eq=False)
class Trial:
    """One alignment, and how it does on the held-out words."""

    spaces: Spaces
    anchoring: Anchoring
    anchors: Anchors
    quality: Quality

    @property
    def strategy(self) -> Strategy:
        return self.anchoring.chooser

    @property
    def used(self) -> tuple[int, int]:
        """The fewest anchors that any topic really has, and the most."""
        return min(map(len, self.anchors)), max(map(len, self.anchors))

    @cached_property
    def coverage(self) -> float:
        """How evenly the anchors reach all directions of the global space, from 0 to 1; the mean over topics."""
        words = [self.spaces.trained.pair_words[pairs] for pairs in self.anchors]
        alike = all(np.array_equal(own, words[0]) for own in words)
        return float(np.mean([coverage(self.spaces.global_vectors(own)) for own in (words[:1] if alike else words)]))

    @cached_property
    def space(self) -> UnifiedSpace:
        return align_on(self.spaces, self.anchoring, self.anchors)


class Bench:
    """Tries alignments of one model, centred or not, and remembers the latest. Threads can share it."""

    def __init__(self, model: Contents, centre: bool) -> None:
        self.spaces = model.unaligned_spaces(centre)
        self._test, self.centre = HeldOutTest(self.spaces), centre
        self.counts = curve_counts(self.spaces)
        self.held_out, self.rivals = len(model.trained.held_out), len(self._test.rivals)
        # A cached method would refer back to the bench, and so keep the model's files open after it was dropped.
        attempt = partial(_try, self.spaces, self._test, model.monosemous)
        self._trials, self._curves = lru_cache(_TRIALS_KEPT)(attempt), lru_cache(_CURVES_KEPT)(attempt)

    @cached_property
    def unaligned(self) -> Quality:
        return self._test.score(no_rotations(self.spaces))

    def trial(self, anchoring: Anchoring) -> Trial:
        return self._trials(anchoring, (anchoring.count,))[0]

    def curve(self, anchoring: Anchoring, counts: Sequence[int] = ()) -> list[Trial]:
        """Tries the strategy at each of `counts`, or by default at round numbers that suit the model."""
        return self._curves(replace(anchoring, count=1), tuple(sorted(set(counts or self.counts))))

    def random_band(self, topic: int | None = None, counts: Sequence[int] = ()) -> pd.DataFrame:
        """At each number of `anchors`, the `worst` and the `best` of several draws. `topic` is a place among spaces."""
        name = next(strategy.name for strategy in all_strategies() if strategy.baseline)
        draws = [self.curve(Anchoring(name, centre=self.centre, seed=seed), counts) for seed in range(RANDOM_DRAWS)]
        found = np.array([[trial.quality.by_word(topic).mean() for trial in draw] for draw in draws])
        anchors = [trial.used[1] for trial in draws[0]]
        return pd.DataFrame({"anchors": anchors, "worst": found.min(axis=0), "best": found.max(axis=0)})


def _try(
    spaces: Spaces, test: HeldOutTest, monosemous: np.ndarray | None, anchoring: Anchoring, counts: tuple[int, ...]
) -> list[Trial]:
    wanted = [replace(anchoring, count=count) for count in counts]
    wanted[0].check_enough_for(spaces.dim)
    if len(wanted) > 1 and not anchoring.chooser.nested:
        return [_try(spaces, test, monosemous, one, (one.count,))[0] for one in wanted]
    ranked = choose_anchors(spaces, wanted[-1], monosemous)
    return [
        Trial(spaces, one, [pairs[: one.count].copy() for pairs in ranked], quality)
        for one, quality in zip(wanted, test.along(ranked, counts), strict=True)
    ]


class Assessment(NamedTuple):
    """Which trial won. `close` has those that `best` does not clearly beat, and a winner needs a `second`."""

    best: Trial
    second: Trial | None
    close: list[Trial]

    def worded(self, name: str = "{}") -> str:
        """Says the result in a sentence. `name` is the format of a strategy's label."""
        best, second, close = self
        said = [best, *(close or filter(None, [second]))]
        same = len({trial.used for trial in said}) == 1
        names = [name.format(one.strategy.label) + ("" if same else f" ({describe_count(*one.used)})") for one in said]
        centring, found = describe_centring(best.anchoring.centre), f"{best.quality.accuracy:.1%} of the held-out words"
        start = f"With {describe_count(*best.used)}, {centring}," if same else f"{centring.capitalize()},"
        if second is None:
            return f"{start} {names[0]} finds {found}."
        if close:
            return f"{start} {', '.join(names[:-1])} and {names[-1]} are too close to call: the best finds {found}."
        lead, low, high = (100 * share for share in difference(best, second))
        margin = f"{lead:.1f} points [{low:.1f}, {high:.1f}]"
        return f"{start} {names[0]} aligns best: it finds {found}, {margin} more than {names[1]}."


def best_first(trials: Sequence[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: -trial.quality.accuracy)


def difference(first: Trial, second: Trial, topic: int | None = None) -> tuple[float, float, float]:
    """The first trial's lead in the share of held-out words found, with its 95% interval, paired over the words."""
    return mean_with_interval(first.quality.by_word(topic) - second.quality.by_word(topic))


def judge(trials: Sequence[Trial]) -> Assessment:
    best, *others = best_first(trials)
    return Assessment(best, next(iter(others), None), [other for other in others if not difference(best, other)[1] > 0])


def comparison_table(
    curves: Mapping[str, Sequence[Trial]], against: str | None = None, topic: int | None = None
) -> pd.DataFrame:
    """A row for each trial of each strategy. All curves have the same counts. `topic` is a place among the spaces.

    `found` is the share of held-out words, and `gain` its difference from the strategy `against`, paired over them.
    By default that is the baseline or, if there is none, the first.
    """
    against = against or max((curve[0].strategy for curve in curves.values()), key=lambda one: one.baseline).name
    rows = [
        (
            name,
            trial.anchoring.count,
            *trial.used,
            trial.anchoring.centre,
            *np.clip(mean_with_interval(trial.quality.by_word(topic)), 0, 1),
            against,
            *(difference(trial, other, topic) if name != against else [np.nan] * 3),
            trial.quality.cosine,
            trial.coverage,
        )
        for name, curve in curves.items()
        for trial, other in zip(curve, curves[against], strict=True)
    ]
    columns = ["strategy", "anchors_asked", "fewest_anchors", "most_anchors", "centred"]
    columns += ["found", "found_low", "found_high", "against", "gain", "gain_low", "gain_high", "cosine", "coverage"]
    return pd.DataFrame(rows, columns=columns)


def scores_table(curves: Mapping[str, Sequence[Trial]], best: Trial) -> pd.DataFrame:
    """A `comparison_table` as the Anchors page words it: by label, in percent, and in points from the `best`.

    A strategy that has run out of anchors stays where it is while the best goes on, so a row has the anchors of both.
    """
    table = comparison_table(curves, best.strategy.name)
    scores = pd.DataFrame({"Strategy": [strategy_named(name).label for name in table["strategy"]]})
    counts = {"Anchors asked for": "anchors_asked", "Fewest anchors": "fewest_anchors", "Most anchors": "most_anchors"}
    scores[list(counts)] = table[list(counts.values())]
    most = {trial.anchoring.count: trial.used[1] for trial in curves[best.strategy.name]}
    scores[f"Most anchors of {best.strategy.label}"] = table["anchors_asked"].map(most)
    for column, heading in (("found", "Found, %"), ("gain", f"Points against {best.strategy.label}")):
        ends = [heading, f"{heading}, low", f"{heading}, high"]
        scores[ends] = 100 * table[[column, f"{column}_low", f"{column}_high"]]
    return scores


def curves_through(bench: Bench, trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    """Each trial's strategy at the usual counts, and at its own."""
    curves = {}
    for trial in trials:
        by_count = {point.anchoring.count: point for point in (trial, *bench.curve(trial.anchoring))}
        curves[trial.strategy.name] = [by_count[count] for count in sorted(by_count)]
    return curves


def quality_table(curves: Mapping[str, Sequence[Trial]]) -> pd.DataFrame:
    """A row for each strategy: the share found at each count asked for, then the anchors used in the mean topic."""
    return pd.DataFrame(
        {"strategy": name}
        | {f"{trial.anchoring.count} anchors": trial.quality.accuracy for trial in curve}
        | {f"used of {trial.anchoring.count}": round(np.mean(list(map(len, trial.anchors)))) for trial in curve}
        | {"centred": curve[0].anchoring.centre}
        for name, curve in curves.items()
    )


def quality_by_topic(model: Contents, trials: Sequence[Trial]) -> pd.DataFrame:
    """A row for each topic that has a space, best aligned first, and a column for each strategy."""
    found = {trial.strategy.name: trial.quality.topic_accuracies for trial in trials}
    table = pd.DataFrame({"topic": [model.topic_names[topic] for topic in model.trained.topics]} | found)
    return table.iloc[np.argsort(-np.sum(list(found.values()), axis=0), kind="stable")]
