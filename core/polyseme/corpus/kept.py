"""The corpus part: the text that a model was built from, with its metadata and each word's places.

The text is kept in small compressed blocks, each with the characters at which its tokens start and end.
"""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from polyseme.corpus.analyses import Analyses
from polyseme.corpus.forms import Paradigms
from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.metadata import Metadata
from polyseme.corpus.stream import Stream, Uses
from polyseme.errors import PolysemeError
from polyseme.maths.deferred import pa
from polyseme.maths.near_copies import find_near_copies
from polyseme.storage.arrays import unpack_lines
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.storage.folder import Part
from polyseme.storage.recent import lazy
from polyseme.text.tokenised import MARK_BITS

MAX_DIFFERENT_WORDS = 1 << (32 - MARK_BITS)
TOKENS_IN_A_BLOCK = 2048

_CODEC = "zstd"
_HEADER = 4
_BLOCKS_KEPT = 256


class Block(NamedTuple):
    """A stretch of the text, with the characters in it at which each token `starts` and `ends`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    def pack(self) -> bytes:
        # Gaps and lengths are small numbers, which compress best with their like bytes together.
        gaps = (self.starts - np.append(0, self.ends[:-1])[: len(self.starts)]).astype("<u4")
        lengths = (self.ends - self.starts).astype(np.uint8)
        content = gaps.view(np.uint8).reshape(-1, 4).T.tobytes() + lengths.tobytes() + self.text.encode()
        return len(content).to_bytes(_HEADER, "little") + pa.compress(content, _CODEC, asbytes=True)

    @classmethod
    def unpack(cls, packed: memoryview, tokens: int) -> "Block":
        content = pa.decompress(packed[_HEADER:], int.from_bytes(packed[:_HEADER], "little"), _CODEC, asbytes=True)
        numbers = np.frombuffer(content, np.uint8, 5 * tokens).reshape(5, tokens)
        ends = np.cumsum(numbers[:4].T.copy().view("<u4").ravel() + numbers[4], dtype=np.int64)
        return cls(content[5 * tokens :].decode(), ends - numbers[4], ends)


def pack_blocks(text: str, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Compresses a text. Returns the bytes, and for each block how many tokens, characters and bytes it has."""
    firsts = list(range(0, len(starts), TOKENS_IN_A_BLOCK)) or [0]
    edges = [0, *starts[firsts[1:]].tolist(), len(text)]
    packed, sizes = [], []
    for first, left, right in zip(firsts, edges, edges[1:], strict=False):
        own = slice(first, first + TOKENS_IN_A_BLOCK)
        packed.append(Block(text[left:right], starts[own] - left, ends[own] - left).pack())
        sizes.append((len(starts[own]), right - left, len(packed[-1])))
    return np.frombuffer(b"".join(packed), np.uint8), np.array(sizes, np.int64)


class Corpus(Stream):
    def __init__(self, part: Part) -> None:
        arrays = self._arrays = part.arrays
        self._part, self.id = part, part.id
        self.lexicon = Lexicon(arrays["words"], arrays["word_offsets"], arrays["counts"])
        self.tokens, self.document_starts = arrays["tokens"], arrays["document_starts"]
        self.document_tokens = arrays["document_tokens"]
        self.analyses = Analyses.from_arrays(arrays)
        self.metadata = Metadata(arrays["metadata"], part.info["columns"])
        self._block_tokens, self._block_starts, _ = arrays["blocks"]
        # A cache of a method would hold the corpus in a cycle, and keep its files mapped after their last use.
        self._block = lru_cache(_BLOCKS_KEPT)(partial(_read_block, arrays["text"], arrays["blocks"]))

    def __reduce__(self) -> tuple[type, tuple[Part]]:
        return Corpus, (self._part,)

    @property
    def documents(self) -> int:
        return len(self.document_starts) - 1

    @cached_property
    def lemmas(self) -> list[tuple[str, str]]:
        """Each form with each of its lemmas, if the corpus has lemmas. Format 2 kept these pairs and no more."""
        if self.analyses:
            return self.analyses.forms_with_lemmas(self.lexicon)
        lines = unpack_lines(self._arrays["lemmas"]) if "lemmas" in self._arrays else []
        return [(form, lemma) for form, lemma in (line.split("\t") for line in lines)]

    @cached_property
    def paradigms(self) -> Paradigms | None:
        return Paradigms(self.lemmas) if self.lemmas else None

    @lazy
    def originals(self) -> np.ndarray:
        """For each document, the first of its family of near copies. A corpus of an earlier format is searched once."""
        if "originals" in self._arrays:
            return self._arrays["originals"].astype(np.int64)
        if not (found := read_cached(file := cache_file("originals", self.id, self.document_tokens))):
            found = {"originals": find_near_copies(self.tokens, self.document_tokens, MARK_BITS).originals}
            write_cached(file, found)
        return found["originals"]

    def places_of(self, word: int) -> np.ndarray:
        first = int(self._arrays["place_offsets"][word])
        return self._arrays["places"][first : first + int(self.lexicon.counts[word])]

    def spans(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        blocks = np.searchsorted(self._block_tokens, places, side="right") - 1
        order = np.argsort(blocks, kind="stable")
        starts, ends = np.empty((2, len(places)), np.int64)
        for rows in np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1) if len(places) else ():
            number = int(blocks[rows[0]])
            block, own = self._block(number), places[rows] - self._block_tokens[number]
            starts[rows], ends[rows] = block.starts[own], block.ends[own]
        return starts + self._block_starts[blocks], ends + self._block_starts[blocks]

    def characters(self, start: int, end: int) -> str:
        first = int(self._block_starts.searchsorted(start, side="right")) - 1
        blocks = range(first, int(self._block_starts.searchsorted(end)))
        origin = int(self._block_starts[first])
        return "".join([self._block(number).text for number in blocks])[start - origin : end - origin]

    def keys(self, uses: Uses) -> list[tuple[int, int]]:
        """Each use's document and first character, by which a correction remembers it."""
        documents = self.documents_of(uses.places)
        starts = self.spans(uses.places)[0] - self.document_starts[documents]
        return list(zip(documents.tolist(), starts.tolist(), strict=True))

    def rows_of(self, keys: list[tuple[int, int]], uses: Uses) -> np.ndarray:
        """The rows among `uses` of those that `keys` name; -1 for one that is not there."""
        places = np.array([self._token_at(document, start) for document, start in keys], np.int64)
        rows = np.searchsorted(uses.places, places.clip(0).astype(uses.places.dtype)).clip(max=uses.size - 1)
        return np.where(uses.places[rows] == places, rows, -1)

    def _token_at(self, document: int, start: int) -> int:
        if not 0 <= document < self.documents:
            return -1
        if not 0 <= start < self.document_starts[document + 1] - (first := int(self.document_starts[document])):
            return -1
        number = int(self._block_starts.searchsorted(first + start, side="right")) - 1
        found = np.flatnonzero(self._block(number).starts == first + start - self._block_starts[number])
        return int(self._block_tokens[number] + found[0]) if len(found) else -1


def _read_block(text: np.ndarray, blocks: np.ndarray, number: int) -> Block:
    (first_token, end_token), _, (first_byte, end_byte) = blocks[:, number : number + 2].tolist()
    try:
        return Block.unpack(text[first_byte:end_byte].data, end_token - first_token)
    except (OSError, ValueError) as error:
        raise PolysemeError("The model's text is damaged. It is made again by `polyseme reread`.") from error
