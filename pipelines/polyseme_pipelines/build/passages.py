"""Chooses the fewest passages that give each common word enough uses. Reading a passage reads all its words at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.encoders.pretrained.encoder import Passage
from polyseme.senses.finding.sample import evenly
from polyseme.text.tokenised import GAP, PARAGRAPH, REPEAT, SENTENCE

# A passage is a sentence. Short ones that start in the same stretch of this many words are joined, and long ones cut.
_STRETCH = 12
_LONGEST = 48
# A word's uses are chosen in runs of this many from equal parts of the corpus, so that they are spread over all of it.
_USES_IN_A_RUN = 10
# For each use that may be kept, this many are considered.
_CANDIDATES = 40
# A passage counts as this many words longer, so that a heading, with little context, is no bargain.
_OVERHEAD = 12
_TOKENS_AT_ONCE = 1 << 22
# So many characters of the punctuation around a passage are read with it.
_PUNCTUATION = 2


class Selection(NamedTuple):
    """The `places` of the chosen uses, rising. For each: its word's number, and its passage's first and last token."""

    places: np.ndarray
    words: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Selection":
        return Selection(*(array[rows] for array in self))

    @property
    def passage_rows(self) -> np.ndarray:
        """The first row of each passage."""
        return np.flatnonzero(np.diff(self.firsts, prepend=-1))

    @property
    def passage_lengths(self) -> np.ndarray:
        return (self.lasts - self.firsts + 1)[self.passage_rows]


def select_uses(corpus: Corpus, words: Sequence[str], wanted: int, most: int) -> Selection:
    """Rare words choose first, and take passages that serve many other words, until each has `wanted` uses or all.

    A word then keeps up to `most` of its uses in any passage that was taken, since those cost no more reading.
    """
    edges = passage_edges(corpus)
    lengths = np.diff(edges)
    candidates = [_candidates(corpus, word, most, edges, lengths) for word in words]
    worth = np.zeros(len(lengths), np.float32)
    for _, passages in candidates:
        worth[passages] += min(wanted / max(len(passages), 1), 1)
    worth /= lengths + _OVERHEAD

    taken, chosen = np.zeros(len(lengths), bool), [np.zeros((3, 0), np.int64)]
    for word in sorted(range(len(words)), key=lambda word: len(candidates[word][0])):
        passages = candidates[word][1]
        rows = _best_of_each_part(taken[passages] + worth[passages] / (worth[passages].max(initial=0) + 1), wanted)
        taken[passages[rows]] = True
    for word, (places, passages) in enumerate(candidates):
        rows = np.flatnonzero(taken[passages])
        rows = rows[evenly(len(rows), most)]
        chosen.append(np.array([places[rows], np.full(len(rows), word), passages[rows]], np.int64))
    places, owners, passages = np.hstack(chosen)
    return Selection(places, owners, edges[passages], edges[passages + 1] - 1).take(np.argsort(places))


def passage_edges(corpus: Corpus) -> np.ndarray:
    """Each passage's first token, and one more for the end."""
    size, found = len(corpus.tokens), []
    for first in range(0, size, _TOKENS_AT_ONCE):
        gaps = corpus.tokens[first : first + _TOKENS_AT_ONCE] & GAP
        starts = np.flatnonzero(gaps >= SENTENCE)
        found.append(first + starts[(gaps[starts] >= PARAGRAPH) | (np.diff(starts // _STRETCH, prepend=-1) > 0)])
    edges = np.union1d(np.concatenate(found), [0, size]).astype(np.int64)
    lengths = np.diff(edges)
    pieces = -(-lengths // _LONGEST)
    owners = np.repeat(np.arange(len(pieces)), pieces)
    steps = np.arange(len(owners)) - (np.cumsum(pieces) - pieces)[owners]
    return np.append(edges[owners] + steps * lengths[owners] // pieces[owners], size)


def texts_of(corpus: Corpus, selection: Selection) -> Iterator[Passage]:
    """Their spans are the selection's uses, in turn."""
    rows, (starts, ends) = selection.passage_rows, corpus.spans(selection.places)
    firsts, lasts = corpus.spans(selection.firsts[rows])[0], corpus.spans(selection.lasts[rows])[1]
    limits = corpus.document_starts[corpus.documents_of(selection.firsts[rows]) + 1]
    for own, first, last, limit in zip(np.split(np.arange(len(starts)), rows[1:]), firsts, lasts, limits, strict=False):
        text = corpus.characters(int(first), min(int(last) + _PUNCTUATION, int(limit)))
        closing = "".join(one for one in text[last - first :] if not one.isalnum()).rstrip()
        yield Passage(text[: last - first] + closing, np.column_stack([starts[own], ends[own]]) - first)


def _candidates(
    corpus: Corpus, word: str, most: int, edges: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The place and passage of the word's first use in some passages. Copies and one-word passages are left out."""
    number = corpus.lexicon.id(word)
    places = corpus.places_of(number) if number >= 0 else np.zeros(0, np.uint32)
    places = places[evenly(len(places), _CANDIDATES * most)]
    places = places[corpus.marks(places) & REPEAT == 0]
    passages, rows = np.unique(np.searchsorted(edges, places, side="right") - 1, return_index=True)
    return places[rows][lengths[passages] > 1], passages[lengths[passages] > 1].astype(np.int32)


def _best_of_each_part(merits: np.ndarray, wanted: int) -> np.ndarray:
    if len(merits) <= wanted:
        return np.arange(len(merits))
    count = max(wanted // _USES_IN_A_RUN, 1)
    parts = np.arange(len(merits)) * count // len(merits)
    order = np.lexsort([-merits, parts])
    return order[np.arange(len(order)) - np.searchsorted(parts, parts) < wanted // count]
