"""A pretrained model as an encoder of uses. A reading is the mean of the word's subwords at one layer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.pretrained.checkpoint import Checkpoint
from polyseme.maths.vectors import unit
from polyseme.text.context import Context
from polyseme.text.query import Query

if TYPE_CHECKING:
    from polyseme.encoders.pretrained.network import Network

# A use is read with this many words on each side, and never with more characters than this.
WORDS_A_SIDE = 12
_CHARACTERS_A_SIDE = 200
_POSSESSIVE = re.compile(r"(?<=\w)['’][sS]?$")


class Passage(NamedTuple):
    """A text, and the characters at which each word to be read starts and ends."""

    text: str
    spans: Sequence[tuple[int, int]]


class PretrainedEncoder:
    """Of a checkpoint whose files are on this machine. The weights are loaded when something is first read."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        from polyseme.encoders.pretrained.network import read_shape

        layer, self.width = read_shape(checkpoint)
        self.checkpoint = replace(checkpoint, layer=layer)
        self.id = self.checkpoint.id

    @cached_property
    def network(self) -> "Network":
        from polyseme.encoders.pretrained.network import Network

        return Network(self.checkpoint)

    def read(self, text: Stream, uses: Uses, query: Query) -> np.ndarray:
        has_context = (text.windows(uses, 1).words >= 0).any(axis=1, keepdims=True)
        return self.read_passages(list(windows_as_passages(text, uses))) * has_context

    def read_passages(self, passages: Sequence[Passage]) -> np.ndarray:
        """A unit vector for each span of each passage, in turn. A span that has no subword gets zeros."""
        if not passages:
            return np.zeros((0, self.width), np.float32)
        return unit(self.network.vectors(list(map(_without_possessives, passages))))


def _without_possessives(passage: Passage) -> Passage:
    """A use of *poet* may be "poet's", whose ending would outweigh any difference of meaning."""
    text, spans = passage
    return Passage(text, [(start, start + len(_POSSESSIVE.sub("", text[start:end]))) for start, end in spans])


def windows_as_passages(text: Stream, uses: Uses) -> Iterator[Passage]:
    return (_around(line.before, line.word, line.after) for line in text.lines(uses, WORDS_A_SIDE))


def contexts_as_passages(contexts: Sequence[Context], most: int) -> Iterator[Passage]:
    """Around the first `most` occurrences in each. A word that has been blanked is left out."""
    for context in contexts:
        text, tokens = context.text, context.tokens
        for word, start, end in tokens:
            text = text if word else text[:start] + " " * (end - start) + text[end:]
        for place in context.positions[:most]:
            _, start, end = tokens[place]
            left = tokens[place - WORDS_A_SIDE].start if place > WORDS_A_SIDE else 0
            right = tokens[place + WORDS_A_SIDE].end if place + WORDS_A_SIDE + 1 < len(tokens) else len(text)
            yield _around(text[left:start], text[start:end], text[end:right])


def _around(before: str, word: str, after: str) -> Passage:
    before, after = before[-_CHARACTERS_A_SIDE:], after[:_CHARACTERS_A_SIDE]
    return Passage(before + word + after, [(len(before), len(before) + len(word))])
