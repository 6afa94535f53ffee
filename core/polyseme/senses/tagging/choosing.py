"""Chooses the lines that would teach a tagger most."""

import numpy as np

from polyseme.maths.k_means import members_of, spherical_k_means
from polyseme.maths.vectors import evenly, unit
from polyseme.senses.tagging.tagger import NOISE, kernel

# The first lines are typical of this many kinds of use.
KINDS_OF_USE = 10
# After those, one line in so many seeks a rare sense, among this many finer kinds.
_SEEKING_EVERY = 10
_FINE_KINDS = 48
_MOST_CLUSTERED = 2400
_MOST_KNOWN = 300
# The most doubtful lines, of which the least like those already answered are asked.
_SHORTLIST, _LONGEST_SHORTLIST = 200, 1500


def most_teaching(
    points: np.ndarray, chances: np.ndarray, known: np.ndarray, usable: np.ndarray, count: int, asked: int, seed: int
) -> np.ndarray:
    """Up to `count` of the `usable` centred readings, given the tagger's `chances` and the `known`, answered ones.

    `asked` lines have been asked in this way before.
    """
    if not (count := min(count, int(usable.sum()))):
        return np.zeros(0, np.int64)
    chosen: list[int] = []
    if asked < KINDS_OF_USE:
        kinds = KINDS_OF_USE if known.any() else min(max(count, KINDS_OF_USE), _FINE_KINDS)
        chosen = _typical(points, usable, known, kinds, seed)[:count]
    if len(chosen) == count:
        return np.array(chosen)

    undecided = np.count_nonzero(chances.any(axis=0)) < 2
    turns = range(asked + len(chosen), asked + count)
    seeking = [undecided or turn % _SEEKING_EVERY == _SEEKING_EVERY - 1 for turn in turns]
    rare = _typical(points, usable, known, _FINE_KINDS, seed) if any(seeking) else []
    best = np.log(np.sort(np.pad(chances, ((0, 0), (2, 0))), axis=1)[:, -2:] + 1e-12)
    margins, free = best[:, 1] - best[:, 0] + 1e-6, np.flatnonzero(usable)
    doubtful = free[np.argsort(margins[free], kind="stable")]
    shortlist = np.union1d(doubtful[: min(_SHORTLIST + 10 * count, _LONGEST_SHORTLIST)], rare + chosen).astype(np.int64)
    answered = np.flatnonzero(known)
    answered = np.append(answered[evenly(len(answered), _MOST_KNOWN)], chosen).astype(np.int64)
    covariance, left = _unexplained(points[shortlist], points[answered]), ~np.isin(shortlist, chosen)
    for seeks in seeking[: min(left.sum(), _SHORTLIST)]:
        novelty = covariance.diagonal().clip(1e-6)
        costs = -novelty - np.isin(shortlist, rare) if seeks else margins[shortlist] / novelty
        chosen.append(int(shortlist[place := np.where(left, costs, np.inf).argmin()]))
        covariance = covariance - np.outer(covariance[place], covariance[place]) / (novelty[place] + NOISE)
        left[place] = False
    return np.append(chosen, doubtful[~np.isin(doubtful, chosen)])[:count].astype(np.int64)


def _unexplained(points: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The tagger's covariance, given the `known` points. The diagonal says how little those tell of each."""
    between, among_known = kernel(points, known), kernel(known, known) + NOISE * np.eye(len(known))
    return kernel(points, points) - between @ np.linalg.solve(among_known, between.T)


def _typical(points: np.ndarray, usable: np.ndarray, known: np.ndarray, kinds: int, seed: int) -> list[int]:
    """The usable line nearest to the centre of each kind of use that has no known line, the commonest kind first."""
    sample = points[(readable := np.flatnonzero(points.any(axis=1)))[evenly(len(readable), _MOST_CLUSTERED)]]
    cosines = points @ unit(members_of(spherical_k_means(sample, min(kinds, len(sample)), seed)) @ sample).T
    labels, typical = cosines.argmax(axis=1), []
    for kind in np.argsort(-np.bincount(labels), kind="stable").tolist():
        if (own := usable & (labels == kind)).any() and not known[labels == kind].any():
            typical.append(int(np.where(own, cosines[:, kind], -np.inf).argmax()))
    return typical
