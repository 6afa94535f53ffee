"""Which words of a sentence decided a sense, found by leaving each out in turn."""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.text.tokeniser import Token


class Influence(NamedTuple):
    """The token speaks for `sense`: without it, that sense's log-odds would be lower by `strength`."""

    token: Token
    sense: int
    strength: float


class Explanation(NamedTuple):
    """`probabilities` are those of `model.disambiguate`; `influences` has every token, in order.

    `positions` are those of the word itself.
    """

    probabilities: np.ndarray
    influences: list[Influence]
    positions: tuple[int, ...] = ()

    @property
    def fits_no_sense(self) -> bool:
        """The probabilities add up to less than a half for a use that is unlike all the word's lines."""
        return bool(self.probabilities.sum() < 0.5)


def explain(model: Contents, word: str, sentence: str) -> Explanation:
    """A token speaks for the winning sense if it helps it, and otherwise for the rival that it helps most."""
    vocabulary, context = model.vocabulary, model.context(word, sentence)
    tokens = context.tokens
    places = [place for place in np.flatnonzero(vocabulary.ids(context.words) >= 0) if place not in context.positions]
    without = [context.without(int(place)) for place in places]
    probabilities = model.inventory(word).assign([context, *without])
    winner, drops = probabilities[0].argmax(), np.zeros((len(tokens), probabilities.shape[1]))
    odds = _log_odds(probabilities)
    drops[places] = odds[0] - odds[1:]
    senses = np.where(drops[:, winner] >= 0, winner, drops.argmax(axis=1))
    strengths = np.maximum(drops[np.arange(len(tokens)), senses], 0)
    influences = list(map(Influence, tokens, senses.tolist(), strengths.tolist()))
    return Explanation(probabilities[0], influences, context.positions)


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    """The other senses are summed, because `1 - p` is zero when a sense is all but certain."""
    others = probabilities @ (1 - np.eye(probabilities.shape[1]))
    return np.log(np.maximum(probabilities, 1e-300)) - np.log(np.maximum(others, 1e-300))
