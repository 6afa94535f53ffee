"""The form, lemma and part-of-speech tag of each of some uses. A phrase has its words', with spaces between."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

import numpy as np

from polyseme.corpus.analyses import NONE
from polyseme.corpus.stream import Stream, Uses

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

    def among(self, wanted: Collection[str]) -> np.ndarray:
        """True for each use that has one of these values."""
        return np.array([value in wanted for value in self.values], bool)[self.codes]

    def of_each_use(self) -> np.ndarray:
        return np.array(self.values, object)[self.codes]


def facet_names(text: Stream) -> list[FacetName]:
    """The facets that this text has."""
    analyses = text.analyses
    has: dict[FacetName, object] = {"form": True}
    if analyses:
        has |= {"lemma": len(analyses.lemma_names), "tag": analyses.tag_names}
    return [name for name, given in has.items() if given]


def facet_of(text: Stream, uses: Uses, name: FacetName) -> Facet:
    read, spell = _readers(text, name)
    places = uses.places.astype(np.int64)
    codes, values = np.zeros(uses.size, np.int64), [""]
    # Each round adds one word to the values of the uses that are that long.
    for step in range(int(uses.lengths.max(initial=0))):
        rows = np.flatnonzero(uses.lengths > step)
        keys = codes << 32
        keys[rows] |= read(places[rows] + step) + 2
        keys, codes = np.unique(keys, return_inverse=True)
        ids = (keys & 0xFFFFFFFF) - 2
        words = np.where(ids == NONE, NOT_GIVEN, "").astype(object)
        words[ids >= 0] = spell(ids[ids >= 0])
        values = [
            f"{values[earlier]} {word}".strip() for earlier, word in zip((keys >> 32).tolist(), words, strict=True)
        ]
    return Facet(values, codes)


def _readers(
    text: Stream, name: FacetName
) -> tuple[Callable[[np.ndarray], np.ndarray], Callable[[np.ndarray], list[str]]]:
    """Two functions for a facet: one from tokens' places to ids, and one from ids to strings."""
    if name == "form":
        return text.words_at, text.lexicon.spell
    if not (analyses := text.analyses):
        return lambda places: np.full(len(places), NONE), lambda ids: []
    column = analyses.tags if name == "tag" else analyses.lemmas

    def read(places: np.ndarray) -> np.ndarray:
        return column[analyses.at(places, text.words_at(places))].astype(np.int64)

    return read, (lambda ids: [analyses.tag_names[tag] for tag in ids]) if name == "tag" else analyses.lemma_names.spell
