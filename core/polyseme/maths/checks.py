"""How lines are drawn with known chances, and what a person's checks of them say about all that a tagger has tagged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# What a line is to a ratio: part of its denominator only, no part of it, or part of its numerator too.
MISS, OUT, HIT = range(3)
# The levels of doubt begin at these chances of a wrong tag.
DOUBTS = (0, 0.08, 0.25)

# How much likelier a line is to be drawn at each level. More would leave too few checks for a tagger that is
# confidently wrong.
_SIZES = np.array([1, 1.3, 1.8])
_TAIL, _REPLICATES = 0.025, 2000
# Each bound supposes part of one more check against it. A whole one, as in Clopper and Pearson's interval, holds the
# truth 99% of the time. Half is Jeffreys's, and a third is enough where an interval for the documents is added.
AGAINST_ALONE, AGAINST_WITH_DOCUMENTS = 1 / 2, 1 / 3
# The other groups' checks count as this many lines in each cell for the estimate. For its interval they count as many
# in all cells together, and never as more than this share of the group's own, whose errors may differ.
_BORROWED, _MOST_BORROWED = 2, 0.25
# A level of doubt with fewer checks than this joins the others of its tag.
_LEAST_CHECKS_OF_A_CELL = 5
# No figure is given where more than this share of the lines is unknown.
_MOST_UNKNOWN = 0.5


@dataclass(frozen=True, eq=False)
class Sample:
    """A word's lines and its checks. Each array has an entry for every line; tags and answers are among `classes`.

    `answers` is -1 where there is none, and those given `by_hand` were no checks. `drawn` lines are in the sample,
    answered or not, and `chances` has each line's chance of that. A line that was answered before a draw could not be
    taken by it, so the sample stands only for the part of each line that is `represented`. A line that was answered by
    hand has since taught the tagger, so `earlier_tags` and `earlier_levels` have what was said of it at its last draw.
    """

    classes: int
    tags: np.ndarray
    doubts: np.ndarray
    earlier_tags: np.ndarray
    earlier_levels: np.ndarray
    answers: np.ndarray
    by_hand: np.ndarray
    drawn: np.ndarray
    chances: np.ndarray
    represented: np.ndarray

    @cached_property
    def checked(self) -> np.ndarray:
        """A mask of the drawn lines that have answers."""
        return self.drawn & (self.answers >= 0)

    @cached_property
    def cells(self) -> np.ndarray:
        """(2, lines): each line's cell by the earlier tags, and by the present ones."""
        levels = np.array([self.earlier_levels, levels_of(self.doubts)])
        cells = np.array([self.earlier_tags, self.tags]) * len(DOUBTS) + levels
        checks = np.bincount(cells[0, self.checked], minlength=self.classes * len(DOUBTS))
        return np.where(checks[cells] >= _LEAST_CHECKS_OF_A_CELL, cells, cells - levels)

    @cached_property
    def checks(self) -> np.ndarray:
        """The number of checks (cells, answers)."""
        return self.table(self.cells[0, self.checked], self.answers[self.checked], 1)

    def table(self, cells: np.ndarray, answers: np.ndarray, amounts: np.ndarray | int) -> np.ndarray:
        """Adds the amounts up into a table (cells, answers), whose last column is for no answer."""
        table = np.zeros((self.classes * len(DOUBTS), self.classes + 1))
        np.add.at(table, (cells, answers), amounts)
        return table


def levels_of(doubts: np.ndarray) -> np.ndarray:
    return np.digitize(doubts, DOUBTS[1:])


def sizes_of(doubts: np.ndarray) -> np.ndarray:
    """How likely each line is to be drawn, beside the others."""
    return _SIZES[levels_of(doubts)]


class Tally:
    """What the checks among some of the `lines` say of the unanswered ones. Each line counts as much as its weight."""

    def __init__(self, sample: Sample, lines: np.ndarray, weights: np.ndarray, against: float = AGAINST_ALONE) -> None:
        answers, drawn, chances = sample.answers[lines], sample.drawn[lines], sample.chances[lines]
        (earlier, cells), size = sample.cells[:, lines], len(sample.checks)
        represented, unanswered, later = weights * sample.represented[lines], answers < 0, (answers >= 0) & ~drawn
        # A check stands for this much: itself, and the lines that were not drawn.
        worth = np.divide(weights, chances, out=np.zeros(len(lines)), where=chances > 0)

        open_lines = represented * (unanswered & ~drawn)
        self._open, self._unanswered = (np.bincount(cells, own, size) for own in (open_lines, weights * unanswered))
        self._worth = np.bincount(cells, open_lines * worth, size) / self._open.clip(1e-300)
        # The checks stand for the lines that were answered later too, which must then be taken out. It cannot be known
        # whether those would have had their earlier tags or their present ones, so the bounds allow for both.
        self._later = [sample.table(own[later], answers[later], represented[later]) for own in (earlier, cells)]
        self._later = self._later[:1] if np.array_equal(self._later[0], self._later[1]) else self._later

        # In the bootstrap, a check's mass has the mean and the variance that its chance gives it.
        checks = sample.table(earlier[drawn], answers[drawn], 1)
        stood_for, variances = (
            sample.table(earlier[drawn], answers[drawn], (own * (1 - chances))[drawn]) for own in (worth, worth**2)
        )

        doubts = np.bincount(cells, open_lines * sample.doubts[lines], size) / self._open.clip(1e-300)
        elsewhere, trust = _rates_elsewhere((sample.checks - checks).clip(0), doubts, stood_for.sum(axis=1) > 0)
        expected_checks = self._open / self._worth.clip(1e-300)
        lines_borrowed = min(_BORROWED, _MOST_BORROWED * checks.sum()) * expected_checks / (expected_checks.sum() or 1)
        borrowed = (trust * lines_borrowed)[:, None] * elsewhere
        self._means = stood_for + borrowed * self._worth[:, None]
        self._variances = variances + borrowed * self._worth[:, None] ** 2

        # Only lines that were drawn and not answered leave the estimate itself in doubt.
        elsewhere[:, -1] = 0
        self._rates = _rows_to_one(stood_for + (_BORROWED * trust * self._worth)[:, None] * _rows_to_one(elsewhere))
        self._against, self._total, self.checked = against, weights.sum(), int(checks[:, :-1].sum())

    @cached_property
    def expected(self) -> np.ndarray:
        """(cells, answers): how much of the unanswered lines is expected to have each. The last column is unknown."""
        expected = np.mean([_without(self._rates, self._open, later) for later in self._later], axis=0)
        expected *= self._open[:, None]
        expected[:, -1] += self._unanswered - self._open
        return expected

    @cached_property
    def believed(self) -> np.ndarray:
        """(cells, answers): what an unanswered line of each cell is. Where nothing is known, its tag is believed."""
        return _rows_to_one(self.expected[:, :-1] + self.expected[:, -1:] * _tags_of_cells(self.expected)[:, :-1])

    @property
    def unknown(self) -> float:
        """The share of the lines that were out of reach, or for which only unanswered checks stand."""
        return float(self.expected[:, -1].sum() / self._total)

    @property
    def supports_figures(self) -> bool:
        return self.checked > 0 and self.unknown <= _MOST_UNKNOWN

    def bounds(self, outcomes: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The 95% intervals of a ratio, and of its numerator, as two rows.

        `outcomes` (tags, answers) says what each kind of line is to the ratio. `known` has the amount of each outcome
        among the answered lines.
        """
        ends = []
        for worst, quantile, extreme in ((np.min, _TAIL, np.min), (np.max, 1 - _TAIL, np.max)):
            own = np.column_stack([outcomes, worst(outcomes, axis=1)]).repeat(len(DOUBTS), axis=0)
            lines = self._replicated(np.eye(3)[own]) + known
            counted = lines[..., HIT] + lines[..., MISS]
            ratios = np.divide(lines[..., HIT], counted, out=np.full_like(counted, round(quantile)), where=counted > 0)
            ends.append(extreme(np.quantile([ratios, lines[..., HIT]], quantile, axis=2), axis=1))
        return np.transpose(ends)

    def _replicated(self, outcomes: np.ndarray) -> np.ndarray:
        """(readings of the later lines, replicates, outcomes), from the one-hot (cells, answers, outcomes)."""
        lost = (self._unanswered - self._open) @ outcomes[:, -1]
        if not (present := self._open > 0).any():
            return lost[None, None]
        outcomes, lines, (cells, answers, masses, against, where) = outcomes[present], self._open[present], self._drawn
        sums = np.zeros((len(cells), len(lines), 3))
        sums[np.arange(len(cells)), cells] = outcomes[cells, answers]
        amounts = (masses @ sums.reshape(len(cells), -1)).reshape(_REPLICATES, -1, 3)
        # The check against the bound falls among the lines that it could turn. A cell of no concern gets none.
        turnable = 1 - np.einsum("ca,cao,co->c", self._rates[present], outcomes, outcomes[:, -1])
        room = np.cumsum(lines * (turnable.clip(0) + 0.02) * (outcomes != outcomes[:, -1:]).any(axis=(1, 2)))
        chosen = np.searchsorted(room, where * room[-1])
        further = against * self._worth[present][chosen]
        amounts[np.arange(_REPLICATES), chosen] += further[:, None] * outcomes[chosen, -1]
        rates, laters = _rows_to_one(amounts), (np.einsum("ca,cao->co", one[present], outcomes) for one in self._later)
        return np.array([lines @ _without(rates, lines, later) for later in laters]) + lost

    @cached_property
    def _drawn(self) -> tuple[np.ndarray, ...]:
        """The cells and answers that have checks, their bootstrapped masses, and the size and place of one more."""
        random, present = np.random.default_rng(0), self._open > 0
        cells, answers = kinds = np.nonzero(self._means[present])
        means, variances = self._means[present][kinds], self._variances[present][kinds]
        # With a small shape, every variate of a cell may be 0.
        masses = random.gamma(means**2 / variances, variances / means, (_REPLICATES, len(means))) + 1e-200 * means
        return cells, answers, masses, random.gamma(self._against, size=_REPLICATES), 1 - random.random(_REPLICATES)


def _rates_elsewhere(checks: np.ndarray, doubts: np.ndarray, has_own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's rates by the other groups' checks, and how far they are trusted, from 0 to 1.

    A cell that has no check anywhere falls back on the tagger: its tag is right, but for a doubt that is unknown.
    """
    fallback = _tags_of_cells(checks) * (1 - doubts.clip(0, 0.9))[:, None]
    fallback[:, -1] = 1 - fallback.sum(axis=1)
    counts = checks.sum(axis=1)
    return _rows_to_one(checks + 0.3 * fallback), np.maximum(counts / (counts + 1), 0.1 * ~has_own)


def _tags_of_cells(table: np.ndarray) -> np.ndarray:
    """Each cell's tag, as a one-hot table of the same shape."""
    return np.eye(table.shape[1])[np.arange(len(table)) // len(DOUBTS)]


def _without(rates: np.ndarray, lines: np.ndarray, later: np.ndarray) -> np.ndarray:
    """The rates among so many `lines` of each cell, if `rates` hold for them and the `later` ones together."""
    if not later.any():
        return rates
    return _rows_to_one((rates * (lines + later.sum(axis=1))[:, None] - later).clip(0))


def _rows_to_one(table: np.ndarray) -> np.ndarray:
    return table / (table @ np.ones(table.shape[-1])).clip(1e-300)[..., None]


def checks_needed(half_width: float, checks: float, target: float, lines: float) -> float:
    """How many checks of so many `lines` narrow an interval to the `target`, if so many `checks` gave `half_width`."""
    return 1 / (max(1 / checks - 1 / lines, 0) * (target / max(half_width, 1e-9)) ** 2 + 1 / lines)


def places_in_groups(groups: np.ndarray) -> np.ndarray:
    """For each item, how many items before it are in its group. Groups are numbered from 0."""
    sizes, places = np.bincount(groups), np.empty(len(groups), np.int64)
    places[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return places


def systematic_order(strata: np.ndarray, sizes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """An order whose every beginning is a stratified sample, with chances in proportion to `sizes`.

    The items of a stratum have the same size. Each stratum is shuffled, and gives an item at even intervals.
    """
    shuffled, offsets = random.permutation(len(strata)), random.random(strata.max(initial=0) + 1)
    if len(strata):
        # An order that begins at a random moment would favour large strata at first. This one begins at a random item.
        offsets[random.choice(strata, p=sizes / sizes.sum())] = 0
    own = strata[shuffled]
    times = (places_in_groups(own) + offsets[own]) / (np.bincount(strata)[own] * sizes[shuffled])
    return shuffled[np.argsort(times)]


def sampling_rate(sizes: np.ndarray, count: int) -> float:
    """The rate at which `count` items are taken, if each has the chance `min(1, rate * size)`. No size is 0."""
    rising, certain = np.sort(sizes), np.arange(len(sizes))[::-1]
    return float(((count - certain) / rising.cumsum()).max())
