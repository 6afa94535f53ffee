"""Sense vectors in word2vec's formats. The key of a word's first sense is `word#1`."""

from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.contents import Contents


def word2vec_file(model: Contents, words: Sequence[str] | None, *, binary: bool) -> Iterator[bytes]:
    """The file's content, in pieces. With no `words`, the whole vocabulary's senses, commonest word first."""
    vocabulary, dim = model.vocabulary, model.space.spaces.dim
    chosen = vocabulary.words if words is None else words
    # A ranking that is current knows which words have one sense.
    current = words is None and not model.is_stale(model.method.part_name)
    maybe_split = vocabulary.spell(np.flatnonzero(model.ranking.sense_counts > 1)) if current else chosen
    split = {word: model.inventory(word, read=words is not None).vectors for word in maybe_split}
    yield f"{len(chosen) + sum(len(vectors) - 1 for vectors in split.values())} {dim}\n".encode()
    row = " ".join(["%.6g"] * dim)
    for number, word in enumerate(chosen):
        vectors = split[word] if word in split else model.space.spaces.global_vectors(number)[None]
        for place, vector in enumerate(vectors, start=1):
            values = vector.astype("<f4").tobytes() if binary else (row % tuple(vector.tolist())).encode()
            # A space ends the key.
            yield f"{word.replace(' ', '_')}#{place} ".encode() + values + b"\n"
