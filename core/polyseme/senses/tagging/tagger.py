"""Gives each use a sense from its reading: by the draft at first, and more and more by the lines that people taught."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.senses.tagging.ridge import Ridge, centred

# A taught line's noise, and that of a line of the draft while the draft is firm.
TAUGHT_NOISE = 0.2
_FIRM_NOISE = 2.0
# After a fair sample of so many taught lines, the draft is loose: all its lines together count as two taught ones.
_LINES_LOOSENING_THE_DRAFT = 12
_LOOSE_NOISE = 0.1
# Lines that were picked for being wrong are no fair sample. Each line that confirms the draft vouches for this many.
_VOUCHED_BY_A_CONFIRMATION = 3
# Where the draft is known only by its lines, each has this noise.
_HANDED_OVER_NOISE = 0.5
# With this many taught lines, a sense of the draft counts half.
_LINES_HALVING_THE_DRAFT = 5
# A score is a log-probability divided by this, so that a sure sense has about 1, and one that is ruled out 0.
_DRAFT_SHARPNESS = 8
# The same for taught lines, whose scores are less sure. It was set so that the probabilities are calibrated.
_TAUGHT_SHARPNESS = 5.5


class Read(NamedTuple):
    """Some uses' readings, and whether each has a capital: 1, 0, or NaN where that says nothing."""

    vectors: np.ndarray
    capitals: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Read":
        return Read(self.vectors[rows], self.capitals[rows])


class Examples(NamedTuple):
    read: Read
    senses: np.ndarray


# From some uses to their probabilities (uses, senses).
Prior = Callable[[Read], np.ndarray]


@dataclass(frozen=True, eq=False)
class Tagger:
    """A use's scores are the draft's, as far as that is still `trusted`, then the taught `shares`, and a correction."""

    prior: Prior | None
    trusted: float
    shares: np.ndarray
    centre: np.ndarray
    correction: Ridge | None

    @classmethod
    def fit(cls, count: int, centre: np.ndarray, prior: Prior | None, drafted: Examples, taught: Examples) -> "Tagger":
        """Of `count` senses. The `drafted` lines hold theirs in place, so that a few moved lines take few along."""
        lessons = np.bincount(taught.senses, minlength=count)
        if not lessons.any():
            return cls(prior, 1.0, np.zeros(count), centre, None)
        fair = _fair_lines(count, prior, taught)
        trust = _LINES_HALVING_THE_DRAFT / (_LINES_HALVING_THE_DRAFT + fair.sum() * lessons / lessons.sum())
        held = trust[drafted.senses]
        trusted = float(held.mean()) if len(held) else float(prior is not None)
        start = cls(prior, trusted, lessons / lessons.sum(), centre, None)
        read = Read(*map(np.concatenate, zip(taught.read, drafted.read, strict=True)))
        targets = np.eye(count)[taught.senses]
        if prior and len(held):
            targets = np.vstack([targets, _scores(prior(drafted.read))])
        due = _LINES_LOOSENING_THE_DRAFT * np.bincount(drafted.senses, minlength=count) / max(len(held), 1)
        loose = np.minimum(fair / due.clip(1), 1)[drafted.senses]
        holding = _FIRM_NOISE ** (1 - loose) * (_LOOSE_NOISE * len(held) / held**2) ** loose
        noise = np.r_[np.full(lessons.sum(), TAUGHT_NOISE), holding]
        correction = Ridge.fit(centred(read.vectors, centre), targets - start.scores(read), noise)
        return cls(prior, trusted, start.shares, centre, correction)

    def scores(self, read: Read) -> np.ndarray:
        scores = np.tile((1 - self.trusted) * self.shares, (len(read.vectors), 1))
        if self.prior:
            scores += self.trusted * _scores(self.prior(read))
        return scores + self.correction.predict(centred(read.vectors, self.centre)) if self.correction else scores

    def probabilities(self, read: Read) -> np.ndarray:
        """All zeros if nothing has been drafted or taught."""
        if not self.correction:
            return self.prior(read) if self.prior else np.zeros((len(read.vectors), len(self.shares)))
        sharpness = self.trusted * _DRAFT_SHARPNESS + (1 - self.trusted) * _TAUGHT_SHARPNESS
        return _softmax(sharpness * self.scores(read))


def prior_from_lines(count: int, centre: np.ndarray, drafted: Examples) -> Prior:
    """Hands a draft to an encoder that did not find it."""
    targets = np.eye(count)[drafted.senses]
    shares, noise = targets.mean(axis=0), np.full(len(targets), _HANDED_OVER_NOISE)
    ridge = Ridge.fit(centred(drafted.read.vectors, centre), targets - shares, noise)
    lacking = np.where(shares > 0, 0, -np.inf)
    return lambda read: _softmax(_DRAFT_SHARPNESS * (shares + ridge.predict(centred(read.vectors, centre))) + lacking)


def _fair_lines(count: int, prior: Prior | None, taught: Examples) -> np.ndarray:
    """For each sense of the draft, how many of the taught lines that it claimed may pass for a fair sample of it."""
    claimed = prior(taught.read).argmax(axis=1) if prior else taught.senses
    confirming = np.bincount(claimed[claimed == taught.senses], minlength=count)
    return np.minimum(np.bincount(claimed, minlength=count), _VOUCHED_BY_A_CONFIRMATION * confirming)


def _scores(probabilities: np.ndarray) -> np.ndarray:
    return 1 + np.log(np.maximum(probabilities, np.exp(-_DRAFT_SHARPNESS))) / _DRAFT_SHARPNESS


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
