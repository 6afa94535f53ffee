"""What a pretrained model is given to read for a use: its sentence, or a piece of a long one.

A passage depends on the text alone, so one pass over it serves every word in it.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from polyseme.corpus.stream import Stream, Uses

# A sentence of more words than this is cut into even pieces, each read with a margin on both sides.
_LONGEST_WHOLE = 32
_LONGEST_PIECE, _MARGIN = 22, 5
_MOST_PUNCTUATION = 12
_POSSESSIVE = re.compile(r"(?<=\w)['’][sS]?$")
_CLOSING = re.compile(r"(?:\s?[^\w\s])*?\s?[.!?…]+[^\w\s]*|[^\w\s]*")


class Passage(NamedTuple):
    """A text, and the characters at which each word to be read starts and ends."""

    text: str
    spans: list[tuple[int, int]]


def passages_of(text: Stream, uses: Uses) -> Iterator[Passage]:
    """Their spans are the uses, in turn. Uses that stand in the text's order share their passages."""
    places = uses.places.astype(np.int64)
    rows = zip(*_bounds(text, places, places + uses.lengths), places.tolist(), uses.lengths.tolist(), strict=True)
    for (first, end), own in groupby(rows, lambda row: row[:2]):
        words, gaps = _spelt(text, np.arange(first, end))
        starts = [0, *accumulate(len(word) + len(gap) for word, gap in zip(words, gaps, strict=True))]
        spans = []
        for *_, place, length in own:
            last = place - first + length - 1
            # A use of *poet* may be "poet's", whose ending would outweigh any difference of meaning.
            spans.append((starts[place - first], starts[last] + len(_POSSESSIVE.sub("", words[last]))))
        yield Passage("".join(word + gap for word, gap in zip(words, gaps, strict=True)), spans)


def _bounds(text: Stream, starts: np.ndarray, ends: np.ndarray) -> tuple[list[int], list[int]]:
    """The first token of each use's passage, and the token after its last."""
    sentences = text.sentences_of(starts)
    first, end = (text.sentence_starts[sentences + step].astype(np.int64) for step in (0, 1))
    lengths = end - first
    count = np.where(lengths > _LONGEST_WHOLE, -(-lengths // _LONGEST_PIECE), 1)
    piece = (starts - first) * count // lengths
    left, right = (first - (-(piece + step) * lengths // count) for step in (0, 1))
    return np.maximum(left - _MARGIN, first).tolist(), np.maximum(np.minimum(right + _MARGIN, end), ends).tolist()


def _spelt(text: Stream, places: np.ndarray) -> tuple[list[str], list[str]]:
    """These tokens as written, and what follows each. A token that has been blanked is left out."""
    starts, ends = (side.tolist() for side in text.spans(places))
    limit = int(text.document_starts[text.documents_of(places[:1])[0] + 1])
    origin, written = starts[0], text.characters(starts[0], min(ends[-1] + _MOST_PUNCTUATION, limit))
    spans = zip(starts, ends, (text.words_at(places) >= 0).tolist(), strict=True)
    words = [written[start - origin : end - origin] if shown else "" for start, end, shown in spans]
    # Where a script has no spaces, one is put in, or a subword would take in the neighbouring word.
    between = zip(ends, starts[1:], strict=False)
    gaps = [written[end - origin : start - origin][:_MOST_PUNCTUATION] or " " for end, start in between]
    closing = _CLOSING.match(written, ends[-1] - origin)
    return words, [*gaps, closing[0] if closing else ""]
