"""Gives each use a sense from its reading. A tagger starts from a draft, and each edit makes a new one from the last.

An edit changes only the scores that it is about, so a merge or a split takes no line from any other sense.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.maths.vectors import have_length, softmax, unit
from polyseme.senses.tagging.centroids import Centroids

# Probabilities are a softmax of so many times the scores.
SHARPNESS = 8
# The adapter was trained on a softmax of so many times a use's cosines with definitions.
DEFINITION_SHARPNESS = 15
# How far one answer may be from the truth of the lines that are just like it.
NOISE = 0.1

# The higher this is, the fewer lines an answer takes along. It rises where drafted senses are tight, and
# besides by the last factor, since a draft is right about most lines.
_LOCALITY, _LEAST_SPREAD, _BESIDE_A_DRAFT = 3, 0.2, 1.3
# An answer that the tagger already gives, with this score or more, confirms it and moves no line.
_FIRM = 0.7
# The nearest definition has this score, which leaves room for answers, and a cosine counts so many times.
_BY_DEFINITION, _COSINE_WITH_A_DEFINITION = 0.5, DEFINITION_SHARPNESS / SHARPNESS
_ROUNDS, _TOWARDS_LINES, _FOR_BEING_COMMON, _LINES_OF_ANY_SENSE = 4, 0.65, 0.3, 3
_USES_AT_ONCE = 4096


class Tagger(NamedTuple):
    """`scores` takes readings to (uses, senses): about 1 for a use's sense, and 0 for the others.

    `senses` are the answers that something stands for. A use for which nothing speaks has only zeros. The `anchors`
    are the drafted senses' mean readings, which hold the bulk of each sense in place against a stray answer.
    """

    senses: tuple[str, ...]
    scores: Callable[[np.ndarray], np.ndarray]
    anchors: tuple[np.ndarray, ...] = ()

    @classmethod
    def drafted(cls, senses: Sequence[str], centroids: Centroids | None) -> "Tagger":
        """An only sense needs no centroid."""
        if centroids and len(senses) > 1:
            return cls(tuple(senses), centroids.scores, tuple(centroids.means))
        only = tuple(senses) if len(senses) == 1 else ()
        return cls(only, lambda readings: np.ones((len(readings), len(only)), np.float32))

    def merged(self, senses: Sequence[str]) -> "Tagger":
        """The first takes the lines of all."""
        if not (joined := np.isin(self.senses, senses)).any():
            return self

        def scores(readings: np.ndarray) -> np.ndarray:
            before = self.scores(readings)
            return np.column_stack([before[:, ~joined], before[:, joined].max(axis=1)])

        return Tagger((*(one for one in self.senses if one not in senses), senses[0]), scores, self.anchors)

    def split(self, sense: str, new: str, sides: Centroids) -> "Tagger":
        """The sense's lines that are nearer to the second side go to the `new` one."""
        if sense not in self.senses:
            return self

        def scores(readings: np.ndarray) -> np.ndarray:
            before, column = self.scores(readings), self.senses.index(sense)
            before[:, column], leaving = (before[:, [column]] + sides.scores(readings) - 1).T
            return np.column_stack([before, leaving])

        return Tagger((*self.senses, new), scores, (*self.anchors, *sides.means))

    def defined(self, staying: Collection[str], definitions: dict[str, np.ndarray], lines: np.ndarray) -> "Tagger":
        """Senses that stay keep their lines, and the other uses go by the readings of the senses' `definitions`.

        `lines` are the readings of a sample of the word's lines.
        """
        kept = [column for column, sense in enumerate(self.senses) if sense in staying]
        senses = tuple(dict.fromkeys([*(self.senses[column] for column in kept), *definitions]))
        columns = np.array([senses.index(one) for one in definitions], int)
        free = lines[~np.isin(_winners(self.scores(lines)), kept) & have_length(lines)]
        vectors, biases = fitted_to(np.array(list(definitions.values())), free) if definitions else (None, None)

        def scores(readings: np.ndarray) -> np.ndarray:
            before, after = self.scores(readings), np.zeros((len(readings), len(senses)), np.float32)
            stays = np.isin(_winners(before), kept)
            after[stays, : len(kept)] = before[stays][:, kept]
            if vectors is not None:
                cosines = readings[~stays] @ vectors.T + biases
                behind = _COSINE_WITH_A_DEFINITION * (cosines.max(axis=1, keepdims=True) - cosines)
                after[np.ix_(np.flatnonzero(~stays), columns)] = (_BY_DEFINITION - behind).clip(0)
            return after

        return Tagger(senses, scores, tuple(one for one in self.anchors if _winners(self.scores(one[None]))[0] in kept))

    def corrected(self, readings: np.ndarray, answers: Sequence[str], centre: np.ndarray) -> "Tagger":
        """By a Gaussian process, one answer after another. The `answers` are to the last of these lines.

        The lines before those were answered earlier, and only hold their own neighbours in place.
        """
        from scipy.linalg import solve_triangular

        readings = np.vstack([*self.anchors, readings])
        senses, points = tuple(dict.fromkeys([*self.senses, *answers])), centred(readings, centre)

        def widened(readings: np.ndarray) -> np.ndarray:
            return np.pad(self.scores(readings), ((0, 0), (0, len(senses) - len(self.senses))))

        spread = self.spread(centre)
        lower = np.linalg.cholesky(kernel(points, points, spread) + NOISE * np.eye(len(points)))
        before, surprises = widened(readings), np.zeros((len(points), len(senses)))
        for row, answer in enumerate(map(senses.index, answers), start=len(points) - len(answers)):
            expected = before[row] + lower[row, :row] @ surprises[:row]
            if expected.argmax() != answer or expected[answer] < _FIRM:
                surprises[row] = ((np.arange(len(senses)) == answer) - expected) / lower[row, row]
        weights = solve_triangular(lower.T, surprises).astype(np.float32)

        def scores(readings: np.ndarray) -> np.ndarray:
            return widened(readings) + kernel(centred(readings, centre), points, spread) @ weights

        return Tagger(senses, scores, self.anchors)

    def spread(self, centre: np.ndarray) -> float:
        """How far an answer reaches, from the share of the word's variance that lies within its drafted senses."""
        if not self.anchors:
            return 1
        within = np.mean([1 - anchor @ anchor for anchor in self.anchors])
        return float(np.clip(within / max(1 - centre @ centre, 1e-6), _LEAST_SPREAD, 1)) / _BESIDE_A_DRAFT

    def probabilities(self, readings: np.ndarray) -> np.ndarray:
        """(uses, senses). All zeros for a use with no context, or for which nothing speaks."""
        batches = np.array_split(readings, len(readings) // _USES_AT_ONCE + 1)
        scores = np.concatenate([self.scores(batch) for batch in batches]).astype(float)
        told = (_winners(scores) >= 0) & (have_length(readings) | (len(self.senses) == 1))
        return softmax(SHARPNESS * scores) * told[:, None]


def fitted_to(definitions: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Moves each definition towards the lines that it suits, and gives it a bias for being common."""
    vectors, biases = definitions, np.zeros(len(definitions), np.float32)
    for _ in range(_ROUNDS if len(lines) else 0):
        suited = softmax(DEFINITION_SHARPNESS * (lines @ vectors.T + biases))
        sizes = suited.sum(axis=0) + _LINES_OF_ANY_SENSE
        vectors = (1 - _TOWARDS_LINES) * definitions + _TOWARDS_LINES * unit(suited.T @ lines)
        biases = _FOR_BEING_COMMON * np.log(sizes / sizes.sum()) / DEFINITION_SHARPNESS
    return vectors, biases


def kernel(first: np.ndarray, second: np.ndarray, spread: float = 1) -> np.ndarray:
    """Of centred readings: 1 for equal ones, and near 0 for two that have only their sense in common."""
    return np.exp(_LOCALITY / spread * (first @ second.T - 1))


def centred(readings: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """About the word's mean, where its senses differ most. A use with no context stays zero."""
    return unit(readings - centre) * have_length(readings)[:, None]


def _winners(scores: np.ndarray) -> np.ndarray:
    """Each use's best column, or -1 if nothing speaks for any."""
    return np.column_stack([np.zeros(len(scores)), scores]).argmax(axis=1) - 1
