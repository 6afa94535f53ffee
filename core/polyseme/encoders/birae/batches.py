"""Sentences of like length, padded into the few shapes that JAX compiles."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from polyseme.encoders.birae.settings import MAX_WORDS

# Each shape costs seconds of compilation, and the gaps between them cost padding. Cheapest first.
_WHOLE_SHAPES = [(width, width) for width in (8, 16, 24, 32, 48, 64, MAX_WORDS)]
_MARKED_SHAPES = sorted(
    [*product((8, 16, 24), repeat=2), (16, 48), (48, 16), (48, 48), (MAX_WORDS, MAX_WORDS)], key=sum
)
# Subsampling keeps about this share of running text.
_THINNED_SHARE = 3 / 8


@dataclass(frozen=True)
class Sentences:
    """Sentence i is `words[starts[i]:starts[i + 1]]`. With `marked`, only the word at that position is trained."""

    words: np.ndarray
    starts: np.ndarray
    marked: np.ndarray | None = None

    @classmethod
    def of(cls, sentences: list[list[int]], marked: list[int] | None = None) -> "Sentences":
        words = np.array([word for sentence in sentences for word in sentence], np.int32)
        starts = np.cumsum([0, *map(len, sentences)])
        return cls(words, starts, None if marked is None else np.array(marked))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def occurrences(self) -> int:
        return len(self.words) if self.marked is None else len(self.marked)


class Batch(NamedTuple):
    """B sentences with K occurrences each: one marked word, or its words in order.

    A sentence's occurrences share `left` and `right`: each one's context is a prefix of both.
    """

    left: np.ndarray  # (B, left width) words from the sentence's start
    right: np.ndarray  # (B, right width) words from its end, backwards
    targets: np.ndarray  # (B, K) words
    left_lengths: np.ndarray  # (B, K)
    right_lengths: np.ndarray  # (B, K)
    places: np.ndarray  # (B, K) indices into Sentences.words; -1 for padding


class Group(NamedTuple):
    """The sentences of one batch, and its shape."""

    members: np.ndarray
    rows: int
    left_width: int
    right_width: int


def plan(sentences: Sentences, occurrences: int, rng: np.random.Generator) -> list[Group]:
    """One epoch's batches, of about this many occurrences each, in random order."""
    groups = list(_groups(sentences, occurrences, rng))
    return [groups[index] for index in rng.permutation(len(groups))]


def _groups(sentences: Sentences, occurrences: int, rng: np.random.Generator) -> Iterator[Group]:
    lengths, marked = sentences.lengths, sentences.marked
    left, right = (lengths, lengths) if marked is None else (marked, lengths - 1 - marked)
    waiting = lengths > 0
    for left_width, right_width in _WHOLE_SHAPES if marked is None else _MARKED_SHAPES:
        members = rng.permutation(np.flatnonzero(waiting & (left <= left_width) & (right <= right_width)))
        if not len(members):
            continue
        waiting[members] = False
        most = max(1, occurrences // left_width) if marked is None else occurrences
        parts = np.array_split(members, -(-len(members) // most))
        for part in parts:
            yield Group(part, len(parts[0]), left_width, right_width)


def pad(sentences: Sentences, group: Group) -> Batch:
    """The arrays of one batch. Padding is word 0, which the lengths and places mask."""
    spare = (0, group.rows - len(group.members))
    starts = np.pad(sentences.starts[group.members], spare)[:, None]
    lengths = np.pad(sentences.starts[group.members + 1], spare)[:, None] - starts
    if sentences.marked is None:
        positions = np.arange(group.left_width)[None]
    else:
        positions = np.pad(sentences.marked[group.members], spare)[:, None]

    def words_at(offsets: np.ndarray) -> np.ndarray:
        return np.where((offsets >= 0) & (offsets < lengths), sentences.words.take(starts + offsets, mode="clip"), 0)

    real = positions < lengths
    return Batch(
        left=words_at(np.arange(group.left_width)),
        right=words_at(lengths - 1 - np.arange(group.right_width)),
        targets=words_at(positions),
        left_lengths=np.where(real, positions, 0),
        right_lengths=np.where(real, lengths - 1 - positions, 0),
        places=np.where(real, starts + positions, -1),
    )


def thin(batch: Batch, kept: np.ndarray, rng: np.random.Generator) -> Batch:
    """Fewer columns: each occurrence stays with its word's probability `kept`, as far as there is room."""
    draws = np.where(batch.places >= 0, rng.random(batch.places.shape) / kept[batch.targets], np.inf)
    columns = np.sort(np.argsort(draws, axis=1)[:, : max(1, int(draws.shape[1] * _THINNED_SHARE))], axis=1)

    def pick(array: np.ndarray, padding: int = 0) -> np.ndarray:
        return np.take_along_axis(np.where(draws < 1, array, padding), columns, axis=1)

    return batch._replace(
        targets=pick(batch.targets),
        left_lengths=pick(batch.left_lengths),
        right_lengths=pick(batch.right_lengths),
        places=pick(batch.places, -1),
    )
