"""Finds the documents and sentences that are copies of earlier ones, so that they are learnt from once."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.encoding import unpack_lines
from polyseme_pipelines.build.tasks import Output, read_info

# A shorter sentence, such as "Thank you", recurs without being copied.
MIN_WORDS = 3

_HASHES_AT_ONCE = 2_000_000
_WORDS_QUOTED = 12


def find_repeats(output: Output, tokenised: list[Path]) -> None:
    """Saves, under each part's name, which of its sentences are copies."""
    parts = list(map(ArrayFolder, tokenised))
    documents, sentences, words = 0, 0, 0
    of_pieces = _copies(parts, "piece_hashes", sum(read_info(part)["pieces"] for part in tokenised))
    of_sentences = _copies(parts, "sentence_hashes", sum(read_info(part)["sentences"] for part in tokenised))
    example, most = "", 0
    for folder, part, pieces, own in zip(tokenised, parts, of_pieces, of_sentences, strict=True):
        sizes, in_copies = np.diff(part["offsets"]), pieces[part["documents"]]
        pieces &= part["piece_sizes"][0] >= MIN_WORDS
        repeated = own & (sizes >= MIN_WORDS) | pieces[part["documents"]]
        output.save(**{folder.name: repeated})
        documents, words = documents + int(pieces.sum()), words + int(sizes[repeated].sum())
        sentences += int((repeated & ~in_copies).sum())
        _, first, counts = np.unique(part["sentence_hashes"][repeated], return_index=True, return_counts=True)
        if (counts * sizes[repeated][first]).max(initial=0) > most:
            most = (weights := counts * sizes[repeated][first]).max()
            example = _quoted(part, int(np.flatnonzero(repeated)[first[weights.argmax()]]))
    output.save_info({"documents": documents, "sentences": sentences, "words": words, "example": example})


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
    return " ".join(words[token] for token in tokens[:_WORDS_QUOTED]) + "…" * (len(tokens) > _WORDS_QUOTED)


def repeated_tokens(tokenised: Path, repeats: Path | None) -> np.ndarray:
    """Whether each of the part's tokens stands in a copy. With no `repeats`, none does."""
    sizes = np.diff(ArrayFolder(tokenised)["offsets"])
    return np.repeat(ArrayFolder(repeats)[tokenised.name] if repeats else np.zeros(len(sizes), bool), sizes)
