"""Finds the documents and sentences that are copies or near copies of earlier ones, to learn from them once."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from polyseme.maths.near_copies import NearCopies, find_near_copies
from polyseme.storage.arrays import ArrayFolder, compact, map_array, save_rows, unpack_lines
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.build.tokenising import first_numbers

# A shorter sentence, such as "Thank you", recurs without being copied.
MIN_WORDS = 3

_HASHES_AT_ONCE = 2_000_000
_WORDS_QUOTED = 12


def find_repeats(output: Output, texts: list[Path], tokenised: list[Path]) -> None:
    """Saves, under each part's name, which of its sentences are copies; and each document's first version."""
    parts, infos = list(map(ArrayFolder, tokenised)), list(map(read_info, tokenised))
    numbers = [np.array(ArrayFolder(part)["numbers"]) for part in texts]
    near = _near_copies(output.folder / "words.npy", parts, np.concatenate(numbers))
    is_near = near.originals != np.arange(len(near.originals))
    of_pieces = _copies(parts, "piece_hashes", sum(info["pieces"] for info in infos))
    of_sentences = _copies(parts, "sentence_hashes", sum(info["sentences"] for info in infos))
    firsts = first_numbers([info["words"] for info in infos])
    is_exact, sentences, words = np.zeros(len(is_near), bool), 0, 0
    example, most = "", 0
    for folder, part, own_numbers, first, pieces, own in zip(
        tokenised, parts, numbers, firsts, of_pieces, of_sentences, strict=True
    ):
        sizes = np.diff(part["offsets"])
        pieces &= part["piece_sizes"][0] >= MIN_WORDS
        copied = np.diff(_words_before(near.passages, first + part["offsets"].astype(np.int64)))
        repeated = own & (sizes >= MIN_WORDS) | pieces[part["documents"]] | (2 * copied >= sizes)
        output.save(**{folder.name: repeated})
        is_exact[own_numbers[pieces]] = True
        words += int(sizes[repeated].sum())
        sentences += int((repeated & ~(is_exact | is_near)[own_numbers[part["documents"]]]).sum())
        _, places, counts = np.unique(part["sentence_hashes"][repeated], return_index=True, return_counts=True)
        if (counts * sizes[repeated][places]).max(initial=0) > most:
            most = (weights := counts * sizes[repeated][places]).max()
            example = _quoted(part, int(np.flatnonzero(repeated)[places[weights.argmax()]]))
    output.save(originals=compact(near.originals))
    counted = {"documents": int(is_exact.sum()), "near": int((is_near & ~is_exact).sum()), "sentences": sentences}
    output.save_info(counted | {"words": words, "example": example})


def _near_copies(scratch: Path, parts: list[ArrayFolder], numbers: np.ndarray) -> NearCopies:
    """`numbers` has each piece's document. The parts have no ids in common yet, so words go by their checksums."""

    def checksums(part: ArrayFolder) -> np.ndarray:
        return np.array([zlib.crc32(word.encode()) for word in unpack_lines(part["words"])], np.uint32)[part["tokens"]]

    ends = np.cumsum(np.concatenate([[0], *(np.array(part["piece_sizes"][0]) for part in parts)]))
    save_rows(scratch, int(ends[-1]), map(checksums, parts))
    found = find_near_copies(map_array(scratch), ends[np.searchsorted(numbers, np.arange(numbers[-1] + 2))])
    scratch.unlink()
    return found


def _words_before(passages: np.ndarray, places: np.ndarray) -> np.ndarray:
    """How many tokens of these passages lie before each place."""
    starts, ends = np.vstack([[0, 0], passages]).T
    last = np.searchsorted(starts, places, side="right") - 1
    return np.cumsum(ends - starts)[last] - (ends[last] - places).clip(0)


def _copies(parts: list[ArrayFolder], name: str, total: int) -> Iterator[np.ndarray]:
    """For each part, which of its hashes came earlier too. They are compared a share at a time, to bound memory."""
    shares = np.uint64(-(-total // _HASHES_AT_ONCE) or 1)
    copies = [np.zeros(len(part[name]), bool) for part in parts]
    for share in range(shares):
        rows = [np.flatnonzero(part[name] % shares == share) for part in parts]
        hashes = np.concatenate([part[name][own] for part, own in zip(parts, rows, strict=True)])
        later = np.ones(len(hashes), bool)
        later[np.unique(hashes, return_index=True)[1]] = False
        for flags, own, found in zip(copies, rows, np.split(later, np.cumsum(list(map(len, rows)))), strict=False):
            flags[own] = found
    return iter(copies)


def _quoted(part: ArrayFolder, sentence: int) -> str:
    words, tokens = unpack_lines(part["words"]), part["tokens"][slice(*part["offsets"][sentence : sentence + 2])]
    return " ".join(words[token] for token in tokens[:_WORDS_QUOTED]) + ("…" if len(tokens) > _WORDS_QUOTED else "")


def repeated_tokens(tokenised: Path, repeats: Path | None) -> np.ndarray:
    """Whether each of the part's tokens stands in a copy. With no `repeats`, none does."""
    sizes = np.diff(ArrayFolder(tokenised)["offsets"])
    return np.repeat(ArrayFolder(repeats)[tokenised.name] if repeats else np.zeros(len(sizes), bool), sizes)
