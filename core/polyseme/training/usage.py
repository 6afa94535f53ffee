"""How one topic's sentences use each word: how often, with a capital or not, and where."""

import numpy as np

from polyseme.maths.simd import inlined, kernel
from polyseme.text.tokenised import CAPITALISED, INSIDE

DOCUMENTS_KEPT = 3


class Usage:
    """Tallies for a vocabulary, added to one part of the corpus at a time. -1 is no document."""

    def __init__(self, words: int) -> None:
        self.counts = np.zeros(words, np.int64)
        self.use = np.zeros(words, np.float64)
        self._cases = np.zeros((words, 3), np.int64)
        self.documents = np.full((words, DOCUMENTS_KEPT), -1, np.int64)
        self._document_scores = np.zeros((words, DOCUMENTS_KEPT), np.float32)

    def add(
        self,
        tokens: np.ndarray,
        cases: np.ndarray,
        starts: np.ndarray,
        ends: np.ndarray,
        shares: np.ndarray,
        document_numbers: np.ndarray,
    ) -> None:
        """`cases` is 0, INSIDE or CAPITALISED for each token; `shares` is this topic's share of each sentence."""
        tallies = self.counts, self.use, self._cases, self.documents, self._document_scores
        scratch = np.zeros(len(self.counts), np.float32), np.zeros(len(self.counts), np.int32)
        _tally((tokens, cases, starts, ends, shares, document_numbers), tallies, scratch)

    @property
    def capitalised(self) -> np.ndarray:
        """The share of uses inside a sentence that begin with a capital."""
        return self._cases[:, CAPITALISED] / np.maximum(self._cases[:, INSIDE:].sum(axis=1), 1)


@inlined
def _offer(best: np.ndarray, scores: np.ndarray, word: int, candidate: int, score: float) -> None:
    """Keeps each word's best candidates, in falling order."""
    for place in range(best.shape[1]):
        if score > scores[word, place]:
            best[word, place], candidate = candidate, best[word, place]
            scores[word, place], score = score, scores[word, place]


@kernel
def _tally(text: tuple[np.ndarray, ...], tallies: tuple[np.ndarray, ...], scratch: tuple[np.ndarray, ...]) -> None:
    tokens, cases, starts, ends, shares, document_numbers = text
    counts, use, case_counts, documents, document_scores = tallies
    in_document, seen = scratch
    seen_count = 0
    for sentence in range(len(starts)):
        for place in range(starts[sentence], ends[sentence]):
            word = tokens[place]
            counts[word] += 1
            use[word] += shares[sentence]
            case_counts[word, cases[place]] += 1
            if in_document[word] == 0:
                seen[seen_count] = word
                seen_count += 1
            in_document[word] += shares[sentence]
        if sentence + 1 == len(starts) or document_numbers[sentence + 1] != document_numbers[sentence]:
            for number in range(seen_count):
                word = seen[number]
                _offer(documents, document_scores, word, document_numbers[sentence], in_document[word])
                in_document[word] = 0
            seen_count = 0
