"""What a query needs to know of a corpus whose tagged files say where its words end."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.text.query import Pattern, Query
from polyseme.text.spelling import MAX_WORD_LENGTH
from polyseme.text.syntax import MAX_PHRASE_WORDS

_MOST_CUTS, _USES_TRIED = 50, 500


@dataclass(frozen=True)
class CorpusTokens:
    corpus: Corpus

    def has(self, pattern: Pattern, is_lemma: bool) -> bool:
        analyses = self.corpus.analyses
        return len((analyses.lemma_names if is_lemma and analyses else self.corpus.lexicon).matching(pattern)) > 0

    def cuts(self, word: str) -> list[tuple[str, ...]]:
        cuts = self._into_words(word, MAX_PHRASE_WORDS) if len(word) <= MAX_WORD_LENGTH else iter(())
        return [cut for cut in islice(cuts, _MOST_CUTS) if len(cut) > 1 and self._is_written_as_one(cut)]

    def _into_words(self, text: str, most: int) -> Iterator[tuple[str, ...]]:
        """Each way to cut the text into at most `most` of the corpus's words, longest words first."""
        if text in self.corpus.lexicon:
            yield (text,)
        for end in range(len(text) - 1, 0, -1) if most > 1 else ():
            if text[:end] in self.corpus.lexicon:
                yield from ((text[:end], *rest) for rest in self._into_words(text[end:], most - 1))

    def _is_written_as_one(self, words: tuple[str, ...]) -> bool:
        """Without this, "therapist" would find "the rapist"."""
        places = self.corpus.find(Query((words,))).places[:_USES_TRIED, None].astype(np.int64) + np.arange(len(words))
        starts, ends = (side.reshape(places.shape) for side in self.corpus.spans(places.ravel()))
        return bool((starts[:, 1:] == ends[:, :-1]).all(axis=1).any())
