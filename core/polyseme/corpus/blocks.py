"""The text is kept in small compressed blocks, each with the characters at which its tokens start and end."""

from typing import NamedTuple

import numpy as np

from polyseme.maths.deferred import pa

TOKENS_IN_A_BLOCK = 2048

_CODEC = "zstd"
_HEADER = 4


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
