"""The form, lemma, tag and capital of each of some uses. A phrase has its words', with spaces between."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from polyseme.corpus.analyses import NONE
from polyseme.corpus.stream import Stream, Uses
from polyseme.text.tokenised import CAPITAL, GAP, SENTENCE

FacetName = Literal["form", "lemma", "tag"]

# Stands for a word that has no lemma or no tag, as in CoNLL-U.
NOT_GIVEN = "_"


class Facet(NamedTuple):
    """Use `n` has the value `values[codes[n]]`."""

    values: list[str]
    codes: np.ndarray

    def counts(self, rows: np.ndarray | slice = slice(None)) -> dict[str, int]:
        """How many of the uses in these rows have each value, commonest first."""
        counts = np.bincount(self.codes[rows], minlength=len(self.values))
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {self.values[code]: int(counts[code]) for code in order.tolist()}

    def shares(self, rows: np.ndarray) -> dict[str, float]:
        return {value: count / len(rows) for value, count in self.counts(rows).items()}

    def among(self, wanted: Collection[str]) -> np.ndarray:
        """True for each use that has one of these values."""
        return np.array([value in wanted for value in self.values], bool)[self.codes]

    def of_each_use(self) -> np.ndarray:
        return np.array(self.values, object)[self.codes]


def facet_names(text: Stream) -> list[FacetName]:
    """The facets that this text has."""
    names: list[FacetName] = ["form"]
    if text.analyses and len(text.analyses.lemma_names):
        names.append("lemma")
    if text.analyses and text.analyses.tag_names:
        names.append("tag")
    return names


def facet_of(text: Stream, uses: Uses, name: FacetName) -> Facet:
    places = uses.places.astype(np.int64)
    codes, values = np.zeros(uses.size, np.int64), [""]
    # Each round adds one word to the values of the uses that are that long.
    for step in range(int(uses.lengths.max(initial=0))):
        rows = np.flatnonzero(uses.lengths > step)
        keys = codes << 32
        keys[rows] |= _ids(text, name, places[rows] + step) + 2
        keys, codes = np.unique(keys, return_inverse=True)
        ids = (keys & 0xFFFFFFFF) - 2
        words = np.where(ids == NONE, NOT_GIVEN, "").astype(object)
        words[ids >= 0] = _spelt(text, name, ids[ids >= 0])
        so_far = [values[code] for code in (keys >> 32).tolist()]
        values = [f"{start} {word}".strip() for start, word in zip(so_far, words, strict=True)]
    return Facet(values, codes)


def _ids(text: Stream, name: FacetName, places: np.ndarray) -> np.ndarray:
    words, analyses = text.words_at(places), text.analyses
    if name == "form":
        return words
    if not analyses:
        return np.full(len(places), NONE)
    return (analyses.tags if name == "tag" else analyses.lemmas)[analyses.at(places, words)].astype(np.int64)


def _spelt(text: Stream, name: FacetName, ids: np.ndarray) -> list[str]:
    if name == "form" or not text.analyses:
        return text.lexicon.spell(ids)
    return [text.analyses.tag_names[tag] for tag in ids] if name == "tag" else text.analyses.lemma_names.spell(ids)


def capitals_of_tokens(marks: np.ndarray) -> np.ndarray:
    """1 for a token with a capital, and 0 for one without. NaN where that says nothing, as at a sentence's start."""
    return np.where(marks & GAP < SENTENCE, marks & CAPITAL > 0, np.nan)


def capitals_of(text: Stream, uses: Uses) -> np.ndarray:
    """Gives 1 for a use with a capital and 0 for one without, but NaN at a sentence's start or in lower-cased text."""
    windows = text.windows(uses)
    cased = ((windows.marks & CAPITAL > 0) & (windows.words >= 0)).any(axis=1) | (windows.own_marks & CAPITAL > 0)
    return np.where(cased, capitals_of_tokens(windows.own_marks), np.nan)


def capitalised_share(capitals: np.ndarray) -> float:
    """The share of the uses that have a capital, among those for which that is known."""
    return float(np.count_nonzero(capitals == 1) / (np.count_nonzero(capitals >= 0) or 1))
