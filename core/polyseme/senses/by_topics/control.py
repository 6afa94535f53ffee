"""How much of the ranking by topics chance alone would give: the senses of topics that were dealt at random."""

from typing import NamedTuple

import numpy as np

from polyseme.storage.folder import Part

_SCORE_STEPS = np.linspace(0, 1, 101)


class Control(NamedTuple):
    """`real` and `control` come from `words_passing`, and `scale` is the ratio of the words tested in them."""

    real: np.ndarray
    control: np.ndarray
    scale: float

    @classmethod
    def from_part(cls, part: Part) -> "Control":
        return cls(part.arrays["real"], part.arrays["control"], part.info["scale"])

    def to_part(self) -> Part:
        return Part({"scale": self.scale}, {"real": self.real, "control": self.control})

    def false_discovery_rates(self, scores: np.ndarray) -> np.ndarray:
        """Among the splits that score as well as each of `scores`, the share that the control would explain.

        One is added to the control's count, since seeing no false split does not prove that there is none.
        """
        rates = np.minimum.accumulate(np.minimum((self.control * self.scale + 1) / np.maximum(self.real, 1), 1))
        return rates[np.maximum(np.searchsorted(_SCORE_STEPS, scores, side="right") - 1, 0)]


def words_passing(scores: np.ndarray) -> np.ndarray:
    """How many words are split with at least each of a series of scores from 0 to 1."""
    return (scores[scores > 0] >= _SCORE_STEPS[:, None]).sum(axis=1)
