"""Puts a word's senses into words: for each, the words that could stand in its place, and a label made of them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from polyseme.encoders.bags import COMMON_WORDS, Bags
from polyseme.encoders.base import Encoder
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.maths.vectors import largest, unit
from polyseme.senses.describing.labels import LABEL_CANDIDATES, choose_label
from polyseme.senses.drafts.part import SensesPart
from polyseme.senses.drafts.saved import SavedDrafts
from polyseme.spaces.vectors import Spaces
from polyseme.storage.cache import demo_folder
from polyseme.storage.folder import open_part, read_manifest
from polyseme.storage.recent import Recent
from polyseme.text.query import Query

# A substitute is near both a sense's subject and, with this weight, the word itself.
_LIKE_THE_WORD = 0.7
# In a label, a word loses by this share of how well it suits another sense, and gains a little for being common.
_SUITING_ANOTHER, _FAMILIARITY = 0.4, 0.003


class Wording(NamedTuple):
    """`neighbours` are ids in the model's vocabulary, nearest first."""

    label: str
    neighbours: np.ndarray


class Thesaurus:
    """The words of one model's vocabulary that senses can be put into."""

    def __init__(self, part: SensesPart, spaces: Spaces) -> None:
        self._part, self._spaces, self._vocabulary = part, spaces, part.trained.vocabulary
        self._shared, self._worded = Recent[np.ndarray](2), Recent[list[Wording]](8)
        self._demo_senses: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def wordings(self, query: Query, encoder: Encoder, means: np.ndarray | None) -> list[Wording]:
        """`means` (senses, width) has each sense's mean reading. A word of one sense may have none."""
        key = query, encoder.id, None if means is None else means.tobytes()
        return self._worded.get(key, lambda: self._wordings(query, encoder, means))

    def _wordings(self, query: Query, encoder: Encoder, means: np.ndarray | None) -> list[Wording]:
        own = (own := self._vocabulary.ids(query.single_words))[own >= 0]
        if means is not None and encoder.id == ENGLISH.id:
            words, scores = self._near_synonyms(encoder.fast, means)
        elif means is not None and (len(means) > 1 or not len(own)):
            words, scores = self._substitutes(query, encoder, means)
        elif not len(own):
            # With no vector and no reading, any neighbours would be arbitrary.
            return [Wording(query.name, own)]
        else:
            words = np.arange(len(self._spaces.candidates))
            scores = unit(self._spaces.global_vectors(own).sum(axis=0))[None] @ self._spaces.candidates.T
        lemma = cache(self._part.lemma)
        lemmas, wordings = set(map(lemma, query.single_words)), []
        for sense, row in enumerate(largest(scores, min(LABEL_CANDIDATES + 2 * len(own), len(words)))):
            row = row[[lemma(one) not in lemmas for one in self._vocabulary.spell(words[row])]]
            merits = scores[sense, row] - _SUITING_ANOTHER * np.delete(scores[:, row], sense, 0).max(axis=0, initial=0)
            merits += _FAMILIARITY * np.log(self._vocabulary.counts[words[row]])
            candidates = self._vocabulary.spell(words[row[np.argsort(-merits, kind="stable")]])
            wordings.append(Wording(choose_label(candidates, query.words, lemma), words[row]))
        return wordings

    def _near_synonyms(self, fast: Bags, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words that have a sense, in the demo's Wikipedia, that is read as this one is."""
        words, firsts, directions = self._senses_in_the_demo(fast)
        return words, np.maximum.reduceat(unit(means) @ directions.T, firsts, axis=1) if len(words) else means[:, :0]

    def _substitutes(self, query: Query, encoder: Encoder, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words whose vectors lie both towards the sense's subject and near the word's own."""
        fast, subjects = encoder.fast, encoder.subjects(means)
        words, own = self._shared_words(fast), fast.vector_of(query.single_words)
        scores = (subjects + _LIKE_THE_WORD * own) @ fast.common_vectors.T
        return words[words >= 0], scores[:, words >= 0]

    def _shared_words(self, fast: Bags) -> np.ndarray:
        """For each of the encoder's common words, its id in the model's vocabulary, or -1."""
        return self._shared.get(fast.id, lambda: self._vocabulary.ids(fast.vocabulary.words[:COMMON_WORDS]))

    def _senses_in_the_demo(self, fast: Bags) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The words that the model knows too, each one's first row, and their senses' directions."""
        if not self._demo_senses:
            demo, shared = _demo_drafts(), self._shared_words(fast)
            rows = np.flatnonzero(np.isin(demo.centroid_words, np.flatnonzero(shared >= 0)))
            words, firsts = np.unique(demo.centroid_words[rows], return_index=True)
            self._demo_senses = shared[words], firsts, demo.directions(rows)
        return self._demo_senses


@cache
def _demo_drafts() -> SavedDrafts:
    return SavedDrafts.of(open_part(demo_folder(), read_manifest(demo_folder()), "senses"))
