"""Which of a word's annotations is its lemma and which its tag, in files that do not say. Columns count from 1."""

import re
from collections.abc import Sequence

from polyseme_pipelines.reading.tokens import TaggedWord

# Sketch Engine's "lempos", such as bank-n.
PART_OF_SPEECH = re.compile(r"(?<=.)-[a-z]$")


class TokenColumns:
    """`sample` has a row for each word: its form, and then its annotations. A column of 0 is none."""

    def __init__(self, sample: Sequence[Sequence[str]], lemma: int | None = None, tag: int | None = None) -> None:
        self._rows = [cells for cells in sample if cells[0][:1].isalpha()]
        others = range(2, max(map(len, self._rows), default=0) + 1)
        self.lemma = (
            max(filter(self._is_like_the_words, others), key=self._merit, default=0) if lemma is None else lemma
        )
        unused = (column for column in others if column != self.lemma)
        self.tag = next(filter(self._holds_tags, unused), 0) if tag is None else tag
        self._strips_lempos = self._is_lempos(self.lemma)

    def word(self, cells: Sequence[str]) -> TaggedWord:
        lemma = cells[self.lemma - 1] if 0 < self.lemma <= len(cells) else ""
        tag = cells[self.tag - 1] if 0 < self.tag <= len(cells) else ""
        if self._strips_lempos:
            lemma = PART_OF_SPEECH.sub("", lemma)
        return TaggedWord(cells[0], lemma, tag)

    def _pairs(self, column: int) -> list[tuple[str, str]]:
        return [(cells[0].casefold(), cells[column - 1].casefold()) for cells in self._rows if len(cells) >= column > 0]

    def _is_like_the_words(self, column: int) -> bool:
        return 2 * sum(form[:2] == other[:2] for form, other in self._pairs(column)) >= len(self._rows)

    def _merit(self, column: int) -> tuple[bool, bool, int]:
        """Lemmas differ from the words more than a respelling does, and plain ones are better than lempos."""
        changed = sum(form != other for form, other in self._pairs(column))
        return changed > 0, not self._is_lempos(column), changed

    def _is_lempos(self, column: int) -> bool:
        return 2 * sum(bool(PART_OF_SPEECH.search(other)) for _, other in self._pairs(column)) > len(self._rows)

    def _holds_tags(self, column: int) -> bool:
        """Numbers are positions or heads, and not tags."""
        tags = [other for _, other in self._pairs(column) if other[:1].isalpha()]
        return 2 * len(tags) > len(self._rows) and not self._is_like_the_words(column)
