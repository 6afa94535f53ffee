"""How an entry remembers a line without its text, and finds it again after the corpus has changed.

A line is placed only where the evidence points to one use. Otherwise it is unplaced, which is always safe.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, code_of
from polyseme.maths.checks import places_in_groups
from polyseme.senses.entries.fingerprints import (
    LEFT,
    NEAR,
    ONLY_LEFT,
    ONLY_RIGHT,
    RIGHT,
    WIDE,
    DocumentPrint,
    Fingerprints,
)

# An edited document still has this share of its runs of three words.
_SAME_DOCUMENT = 0.3


class Marks(NamedTuple):
    """What told a line from the query's other lines when it was recorded.

    `around` has its hashes, and `unique` lists the spans in which no other line had the same. `alone_by_metadata` says
    that none had both its near words and its metadata. `neighbours` are the outer hashes of the lines before and after
    it. Its document had so many exact `copies`, itself included. Of the `namesakes` among those, which have the same
    metadata too, it was number `ordinal`.
    """

    around: tuple[int, ...]
    unique: tuple[int, ...]
    alone_by_metadata: bool
    neighbours: tuple[int, int]
    text: DocumentPrint
    offset: int
    metadata: int
    copies: int
    namesakes: int
    ordinal: int


class LineKey(NamedTuple):
    """A use of `query`, and where it was in the corpus with the id `corpus`."""

    query: str
    corpus: str
    place: int
    length: int
    document: int
    start: int
    marks: Marks

    @property
    def id(self) -> str:
        return f"{self.corpus}-{self.document}-{self.start}-{self.length}"

    @property
    def code(self) -> int:
        return code_of(self.place, self.length)

    @classmethod
    def from_json(cls, saved: list[Any]) -> "LineKey":
        *where, (around, unique, alone, neighbours, (words, sketch), *numbers) = saved
        text = DocumentPrint(words, tuple(sketch))
        return cls._make([*where, Marks(tuple(around), tuple(unique), alone, tuple(neighbours), text, *numbers)])


class LineIndex:
    """One query's `uses` in a corpus."""

    def __init__(self, corpus: Corpus, prints: Fingerprints, query: str, uses: Uses) -> None:
        self._corpus, self._prints, self._query, self.uses = corpus, prints, query, uses

    def keys(self, rows: np.ndarray) -> list[LineKey]:
        uses = self.uses.take(rows)
        marks = map(self._marks, rows.tolist(), self._prints.metadata(self._documents[rows]).tolist())
        spans = zip(uses.places.tolist(), uses.lengths.tolist(), self._corpus.keys(uses), marks, strict=True)
        return [LineKey(self._query, self._corpus.id, place, length, *at, own) for place, length, at, own in spans]

    @cached_property
    def prints(self) -> np.ndarray:
        """A number for each use, which lasts while the words around it do. Copies are told apart by their order."""
        hashes = self._around[:, WIDE] >> np.uint64(32)
        copies = places_in_groups(np.unique(hashes, return_inverse=True)[1])
        return hashes << np.uint64(32) | copies.astype(np.uint64)

    def row_of(self, marks: Marks) -> int:
        """-1 if the line is gone, or cannot be told from another."""
        if len(rows := self._in_same_text(marks.around[WIDE], marks.text, marks.offset)):
            if len(rows) == marks.copies == 1:
                return int(rows[0])
            namesakes = self._with_metadata(rows, marks.metadata)
            if len(namesakes) == marks.namesakes or (len(namesakes) and marks.copies == 1):
                return int(namesakes[marks.ordinal])
        return self._in_edited_text(marks)

    def _in_edited_text(self, marks: Marks) -> int:
        """Every hash that was the line's alone, and is one line's now, must point to the same line."""
        matches = [self._matching(span, marks.around[span]) for span in marks.unique]
        if marks.alone_by_metadata:
            matches.append(self._with_metadata(self._matching(NEAR, marks.around[NEAR]), marks.metadata))
        votes = {int(rows[0]) for rows in matches if len(rows) == 1 and self._may_be(int(rows[0]), marks)}
        return votes.pop() if len(votes) == 1 else -1

    def _may_be(self, row: int, marks: Marks) -> bool:
        around = self._around[row].tolist()
        if WIDE in marks.unique and around[WIDE] == marks.around[WIDE]:
            return True
        # When a line is deleted, its neighbour closes up and takes over the words on one of its sides.
        for span, neighbour in zip((ONLY_LEFT, ONLY_RIGHT), marks.neighbours, strict=True):
            if around[span] == neighbour != marks.around[span]:
                return False
        return self._prints.document(int(self._documents[row])).likeness(marks.text) >= _SAME_DOCUMENT

    def _marks(self, row: int, metadata: int) -> Marks:
        around, text = self._around[row].tolist(), self._prints.document(int(self._documents[row]))
        unique = tuple(span for span in (NEAR, LEFT, RIGHT, WIDE) if len(self._matching(span, around[span])) == 1)
        alone = NEAR in unique or len(self._with_metadata(self._matching(NEAR, around[NEAR]), metadata)) == 1
        before, after = self._around[row - 1], self._around[(row + 1) % self.uses.size]
        copies = self._in_same_text(around[WIDE], text, offset := int(self._offsets[row]))
        namesakes = (self._with_metadata(copies, metadata) if len(copies) > 1 else copies).tolist()
        neighbours = int(before[ONLY_LEFT]), int(after[ONLY_RIGHT])
        counts = len(copies), len(namesakes), namesakes.index(row)
        return Marks(tuple(around), unique, alone, neighbours, text, offset, metadata, *counts)

    def _in_same_text(self, wide: int, text: DocumentPrint, offset: int) -> np.ndarray:
        rows = self._matching(WIDE, wide)
        rows = rows[self._offsets[rows] == offset]
        return rows[[self._prints.document(number).words == text.words for number in self._documents[rows].tolist()]]

    def _with_metadata(self, rows: np.ndarray, metadata: int) -> np.ndarray:
        return rows[self._prints.metadata(self._documents[rows]) == np.uint64(metadata)] if len(rows) else rows

    def _matching(self, span: int, wanted: int) -> np.ndarray:
        order, hashes = self._sorted[span]
        return order[hashes.searchsorted(np.uint64(wanted)) : hashes.searchsorted(np.uint64(wanted), "right")]

    @cached_property
    def _around(self) -> np.ndarray:
        return self._prints.around(self.uses)

    @cached_property
    def _sorted(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(order := np.argsort(own, kind="stable"), own[order]) for own in self._around.T[: WIDE + 1]]

    @cached_property
    def _documents(self) -> np.ndarray:
        return self._corpus.documents_of(self.uses.places)

    @cached_property
    def _offsets(self) -> np.ndarray:
        return self.uses.places.astype(np.int64) - self._corpus.document_tokens[self._documents].astype(np.int64)
