"""Where each drafted sense's readings lie. That is all that a draft needs to tag a new use."""

import base64
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit

# A cosine counts in units of the senses' own spread, times this. It was set so that the probabilities are calibrated.
_SHARPNESS = 0.75
# A use is unlike a word's lines if it lies this far from the nearest sense, or twice as far as they do, less a little.
_UNLIKE, _LITTLE = 0.23, 0.185
# A corpus's own lines can speak for an odd use, so with its text the limit is this much lower.
_WITH_TEXT = 0.055
# It may lie further, by this share of how much nearer it is to that sense than to the others.
_FOR_A_LEAD, _LEAST_LEAD = 0.3, 0.1
_SOFTNESS = 0.02
# A score goes on falling slowly, so that even in a sure sentence it shows which words decided.
_BELOW_ZERO = 0.1


class Centroids(NamedTuple):
    """For each sense: the direction of its mean reading, that mean's length, and how many readings it has."""

    directions: np.ndarray
    lengths: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, readings: np.ndarray, senses: np.ndarray) -> "Centroids":
        """Every sense up to the last must have a reading."""
        return cls.of_clusters(readings, np.ones(len(readings), np.float32), members_of(senses))

    @classmethod
    def of_clusters(cls, means: np.ndarray, sizes: np.ndarray, members: np.ndarray) -> "Centroids":
        """`members` (senses, clusters) is 1 where a cluster belongs to a sense."""
        joined = (members * sizes @ means / (members @ sizes)[:, None]).astype(np.float32)
        return cls(unit(joined), np.linalg.norm(joined, axis=1), (members @ sizes).astype(np.float32))

    @classmethod
    def from_json(cls, saved: Mapping[str, str]) -> "Centroids":
        directions, lengths, sizes = (_decoded(saved[name]) for name in cls._fields)
        return cls(directions.reshape(len(sizes), -1), lengths, sizes)

    @classmethod
    def from_format_3(cls, clusters: Mapping[str, str], members: Sequence[Sequence[int]]) -> "Centroids":
        """An entry then kept several clusters for each sense."""
        sizes = _decoded(clusters["sizes"])
        belonging = np.array([np.isin(np.arange(len(sizes)), own) for own in members])
        return cls.of_clusters(_decoded(clusters["means"]).reshape(len(sizes), -1), sizes, belonging)

    def to_json(self) -> dict[str, str]:
        return {
            name: base64.b64encode(array.astype("<f4").tobytes()).decode() for name, array in self._asdict().items()
        }

    @property
    def means(self) -> np.ndarray:
        return unit(self.directions) * self.lengths[:, None]

    def scores(self, readings: np.ndarray) -> np.ndarray:
        """(uses, senses): 1 for the nearest sense, and about 0 for one that is ruled out."""
        cosines = readings @ self.directions.T
        scores = 1 + _SHARPNESS * (cosines - cosines.max(axis=1, keepdims=True)) / (2 * self._usual_distance)
        return np.maximum(scores, _BELOW_ZERO * scores)

    def familiarity(self, readings: np.ndarray, others: np.ndarray, *, with_text: bool = False) -> np.ndarray:
        """From 0 to 1: how like each use is to some sense, or to one of these `others` lines' readings."""
        cosines = readings @ self.directions.T
        lead = (cosines.max(axis=1) - cosines.mean(axis=1)).clip(_LEAST_LEAD)
        distances = 1 - np.hstack([cosines, readings @ others.T]).max(axis=1) - _FOR_A_LEAD * lead
        limit = max(_UNLIKE, 2 * self._usual_distance - _LITTLE) - (_WITH_TEXT if with_text else 0)
        return 1 / (1 + np.exp((distances - limit) / _SOFTNESS))

    @property
    def _usual_distance(self) -> float:
        """Of a new line from its sense. The lines that made the centroids lie a little nearer to them."""
        uses, senses = float(self.sizes.sum()), len(self.sizes)
        return max(float(self.sizes @ (1 - self.lengths)) / uses * (uses + senses) / max(uses - senses, 1), 0.01)


def _decoded(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<f4")
