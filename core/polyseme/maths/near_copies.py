"""Finds documents that repeat an earlier one with small changes, such as reprints and wire stories.

A small sample of each document's runs of words proposes earlier documents, and each proposal is then checked word by
word. Time is in proportion to the words. `tokens` are whole numbers that are equal for equal words once their lowest
`ignored_bits` are dropped, and `firsts` has each document's first token, and one more for the end.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

# Documents are matched by runs of this many words.
RUN = 4
# A shorter document may recur without being copied.
FEWEST_WORDS = 8
# A near copy has this share of its words, or of a shorter original's, in passages that the two share.
SHARED = 0.6
# What over this many documents share, or a fifth of all, may be a footer. So they must share nearly everything.
MANY, SHARED_BY_MANY = 20, 0.9

# A shared passage has this many words, or this share of a short document's. Stock phrases are shorter.
_PASSAGE, _OF_A_SHORT_DOCUMENT = 20, 0.75
# Within one, matches lie at most this many words apart, and the two texts drift by at most so many between them.
_GAP, _DRIFT = 30, 12
# At least this share of a passage lies in matching runs.
_DENSITY = 0.45
# An original is at least this much of its copy, so that a quotation ties no books together.
_LEAST_PART = 0.25
# A quarter of a document's runs are sampled, within these limits.
_FEWEST_SAMPLED, _MOST_SAMPLED = 8, 64
_PROPOSALS = 2
_WORDS_AT_ONCE = 1_000_000
_ODD = np.uint64(0x9E3779B97F4A7C15)


class NearCopies(NamedTuple):
    """`originals` has, for each document, the first of its family: itself, if it copies none.

    `passages` (n, 2) has the first token of each copied passage and the one after its last, in order.
    """

    originals: np.ndarray
    passages: np.ndarray


class _Documents(NamedTuple):
    tokens: np.ndarray
    firsts: np.ndarray
    ignored_bits: int

    def sizes(self, documents: np.ndarray) -> np.ndarray:
        return self.firsts[documents + 1] - self.firsts[documents]

    def runs(self, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each run of words in these documents: its document's row among them, its first token, and its hash."""
        sizes = self.sizes(documents)
        rows = np.repeat(np.arange(len(documents)), sizes)
        places = np.arange(len(rows)) + (self.firsts[documents] - (sizes.cumsum() - sizes))[rows]
        words, count = (self.tokens[places] >> self.ignored_bits).astype(np.uint64), max(len(rows) - RUN + 1, 0)
        hashes = np.zeros(count, np.uint64)
        for step in range(RUN):
            hashes = (hashes + words[step : step + count] + np.uint64(1)) * _ODD
        whole = np.flatnonzero(rows[:count] == rows[RUN - 1 :])
        return rows[whole], places[whole], _mixed(hashes[whole])


def find_near_copies(tokens: np.ndarray, firsts: np.ndarray, ignored_bits: int = 0) -> NearCopies:
    text = _Documents(tokens, firsts.astype(np.int64), ignored_bits)
    originals = np.arange(len(firsts) - 1)
    later, earlier = _proposals(text)
    if not len(later):
        return NearCopies(originals, np.zeros((0, 2), np.int64))
    found = []
    # An earlier document is read once for all its copies in a batch.
    for batch in _batches(text.sizes(later) + text.sizes(earlier) * _starts_anew(earlier)):
        passages = _shared_passages(text, later[batch], earlier[batch])
        found.append(passages + np.array([batch.start, 0, 0]))
    pairs, starts, ends = np.concatenate(found).T
    shared, own = np.bincount(pairs, ends - starts, len(later)), text.sizes(later)
    shares = shared / np.minimum(own, text.sizes(earlier)) * (shared >= _LEAST_PART * own)
    copying = shares >= SHARED
    copying &= (np.bincount(earlier, copying)[earlier] <= min(MANY, len(originals) / 5)) | (shares >= SHARED_BY_MANY)

    best = np.flatnonzero(copying)
    best = best[np.lexsort((earlier[best], -shared[best], later[best]))]
    best = best[_starts_anew(later[best])]
    originals[later[best]] = earlier[best]
    while (originals[originals] != originals).any():
        originals = originals[originals]
    passages = np.column_stack([starts, ends])[np.isin(pairs, best)]
    return NearCopies(originals, passages[passages[:, 0].argsort()])


def _proposals(text: _Documents) -> tuple[np.ndarray, np.ndarray]:
    """The pairs to check, sorted by the earlier document: two or more of the later one's runs first occur in it."""
    count = len(text.firsts) - 1
    documents = np.flatnonzero(text.sizes(np.arange(count)) >= FEWEST_WORDS)
    # A sampled run is one number: its hash, with its document in the lowest bits.
    low_bits = np.uint64((1 << count.bit_length()) - 1)
    samples = [np.zeros(0, np.uint64)]
    for batch in _batches(text.sizes(documents)):
        rows, _, hashes = text.runs(documents[batch])
        runs = text.sizes(documents[batch]) - RUN + 1
        # The runs with the lowest hashes are taken, so two documents take the same ones from a shared passage.
        taken = hashes >> np.uint64(32) < (2**32 * np.clip(runs / 4, _FEWEST_SAMPLED, _MOST_SAMPLED) / runs)[rows]
        samples.append(np.unique(_mixed(hashes[taken]) & ~low_bits | documents[batch][rows[taken]].astype(np.uint64)))
    sampled = np.concatenate(samples)
    del samples
    sampled.sort()
    votes = [np.zeros(0, np.int64)]
    for first in range(0, len(sampled), _WORDS_AT_ONCE):
        own = sampled[first : first + _WORDS_AT_ONCE]
        earliest = sampled[np.searchsorted(sampled, own & ~low_bits)]
        votes.append(((own & low_bits) * np.uint64(count) + (earliest & low_bits))[own != earliest].astype(np.int64))
    del sampled
    pairs, counts = np.unique(np.concatenate(votes), return_counts=True)
    (later, earlier), counts = np.divmod(pairs[counts > 1], max(count, 1)), counts[counts > 1]
    order = np.lexsort((-counts, later))
    best = order[np.arange(len(order)) - np.searchsorted(later, later) < _PROPOSALS]
    best = best[np.argsort(earlier[best], kind="stable")]
    return later[best], earlier[best]


def _shared_passages(text: _Documents, later: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """(n, 3): the number of a pair, and where a passage that the pair shares starts and ends in its later document."""
    sources, source_of_pairs = np.unique(earlier, return_inverse=True)
    rows, source_places, hashes = text.runs(sources)
    # A run that recurs in the earlier document cannot say which of its passages is copied.
    keys, firsts, counts = np.unique(hashes + rows.astype(np.uint64), return_index=True, return_counts=True)
    pairs, places, hashes = text.runs(later)
    hashes += source_of_pairs[pairs].astype(np.uint64)
    found = np.searchsorted(keys, hashes).clip(max=len(keys) - 1)
    matches = np.flatnonzero((keys[found] == hashes) & (counts[found] == 1))
    pairs, places = pairs[matches], places[matches]
    shifts = places - source_places[firsts[found[matches]]]

    steps = np.diff(places, prepend=0)
    opens = _starts_anew(pairs) | (steps > _GAP + RUN) | (np.abs(np.diff(shifts, prepend=0)) > _DRIFT)
    passage = opens.cumsum() - 1
    matched = np.bincount(passage, np.where(opens, RUN, steps.clip(max=RUN)))
    pairs, starts, ends = pairs[opens], places[opens], places[np.roll(opens, -1)] + RUN
    shortest = np.minimum(_PASSAGE, _OF_A_SHORT_DOCUMENT * np.minimum(text.sizes(later), text.sizes(earlier)))[pairs]
    return np.column_stack([pairs, starts, ends])[(ends - starts >= shortest) & (matched >= _DENSITY * (ends - starts))]


def _batches(sizes: np.ndarray) -> Iterator[slice]:
    starts = np.flatnonzero(_starts_anew((sizes.cumsum() - sizes) // _WORDS_AT_ONCE)).tolist()
    return map(slice, starts, [*starts[1:], len(sizes)]) if starts else iter(())


def _starts_anew(values: np.ndarray) -> np.ndarray:
    """Whether each value differs from the one before. No value may be negative."""
    return np.diff(values, prepend=-1) != 0


def _mixed(hashes: np.ndarray) -> np.ndarray:
    hashes = (hashes ^ hashes >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    return hashes ^ hashes >> np.uint64(29)
