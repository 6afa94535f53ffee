"""Sense vectors in word2vec's formats. The key of a word's first sense is `word#1`."""

from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.model import Model


def word2vec_file(model: Model, words: Sequence[str] | None, *, binary: bool) -> Iterator[bytes]:
    """The file's content, in pieces. With no `words`, the whole vocabulary's senses, commonest word first."""
    vocabulary, dim = model.vocabulary, model.space.spaces.dim
    numbers = np.arange(len(vocabulary)) if words is None else np.array([vocabulary.id(word) for word in words])
    # A ranking that is current knows which words have one sense.
    maybe_split = numbers if model.is_stale("derived") else numbers[model.ranking.sense_counts[numbers] > 1]
    split = {number: model.inventory(vocabulary.words[number]).vectors for number in maybe_split.tolist()}
    yield f"{len(numbers) + sum(len(vectors) - 1 for vectors in split.values())} {dim}\n".encode()
    row = " ".join(["%.6g"] * dim)
    for number in numbers.tolist():
        vectors = split[number] if number in split else model.space.spaces.global_vectors(number)[None]
        for place, vector in enumerate(vectors, start=1):
            values = vector.astype("<f4").tobytes() if binary else (row % tuple(vector.tolist())).encode()
            # A space ends the key.
            yield f"{vocabulary.words[number].replace(' ', '_')}#{place} ".encode() + values + b"\n"
