"""How much the readers accept, and the streams that keep count."""

import io
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from polyseme.errors import PolysemeError, Setting

MAX_RECORD_CHARACTERS = 50_000_000
MAX_BYTES_IN_MEMORY = 1_000_000_000
MAX_WORD_MARKUP_BYTES = 100_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_SPARSE_SHEET_CELLS = 10_000_000
SPARSE_SHEET_RATIO = 100
MAX_COLUMNS = 500
MAX_METADATA_CHARACTERS = 10_000
MAX_METADATA_ITEMS = 100
MAX_LAYERS = 6
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 64_000_000
BUFFER_BYTES = 1 << 16
PROBED_BYTES = 1 << 18


class MeteredFile(io.FileIO):
    """A file on disk that counts the bytes taken from it, and refuses to let them expand without bound."""

    def __init__(self, path: Path, size: int) -> None:
        super().__init__(path)
        self.size = size
        self._consumed = self._expanded = 0

    @property
    def consumed(self) -> int:
        return min(self._consumed, self.size)

    def start_again(self) -> None:
        self._consumed = self._expanded = 0

    def count_expanded(self, size: int) -> None:
        self._expanded += size
        self.check_expansion(self._expanded)

    def check_expansion(self, size: int, *, of_whole_file: bool = False) -> None:
        if size > FREE_EXPANSION_BYTES + MAX_EXPANSION * (self.size if of_whole_file else self.consumed):
            raise PolysemeError(
                f"{self.name} expands to over {MAX_EXPANSION} times its size, which is the limit. "
                "If it really is a corpus, unpack it first."
            )

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        self._consumed += size
        return size


class ExpandingStream(io.RawIOBase):
    """The output of a decompressor or an archive, counted against the file it comes from."""

    def __init__(self, stream: IO[bytes], label: str, meter: MeteredFile) -> None:
        self._stream, self._label, self._meter = stream, label, meter
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET:
            raise io.UnsupportedOperation("a stream seeks only from its start")
        if offset < self._position:
            self._position = self._stream.seek(0)
        # Reading forward, where the decompressor could seek, keeps what is passed over counted.
        while self._position < offset and self.read(min(offset - self._position, BUFFER_BYTES)):
            pass
        return self._position

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except PolysemeError:
            raise
        except Exception as error:  # Every decompressor has exceptions of its own.
            raise damaged(self._label, error) from error
        buffer[: len(data)] = data
        self._position += len(data)
        self._meter.count_expanded(len(data))
        return len(data)


def probe(stream: ExpandingStream, meter: MeteredFile) -> None:
    """Decompresses ahead while the file expands suspiciously, which finds the limit far sooner than parsing would."""
    while stream.read(BUFFER_BYTES):
        if meter.consumed > PROBED_BYTES and stream.tell() < MAX_EXPANSION / 4 * meter.consumed:
            break
    stream.seek(0)
    meter.start_again()


def damaged(label: str, cause: object) -> PolysemeError:
    return PolysemeError(f"{label} is cut short, damaged, or not what its name says ({cause}).")


def too_long(place: str, *advice: str | Setting) -> PolysemeError:
    return PolysemeError(
        f"{place} is longer than {MAX_RECORD_CHARACTERS:,} characters, the limit for one record. ",
        *advice or ["Plain text files have no such limit."],
    )


def bounded_lines(text: IO[str], label: str, first_number: int = 1) -> Iterator[tuple[int, str]]:
    number = first_number
    while line := text.readline(MAX_RECORD_CHARACTERS + 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            raise too_long(f"{label}, line {number}")
        yield number, line
        number += 1


def bounded_blocks(text: IO[str], label: str) -> Iterator[tuple[int, str]]:
    """Each run of lines that are not blank, with the number of its first."""
    for is_blank, run in groupby(bounded_lines(text, label), lambda numbered: numbered[1].isspace()):
        start, block = 0, ""
        for number, line in run:
            start = start or number
            block += line
            if len(block) > MAX_RECORD_CHARACTERS:
                raise too_long(f"{label}, the block at line {start},")
        if not is_blank:
            yield start, block


def check_fits_in_memory(size: int, label: str, advice: str) -> None:
    if size > MAX_BYTES_IN_MEMORY:
        raise PolysemeError(
            f"{label} has to be held in memory whole, and is over the limit of "
            f"{MAX_BYTES_IN_MEMORY // 10**6:,} MB. {advice}"
        )
