"""Saves and opens a fast encoder. It lies with a model's senses, so that no other model can change an answer."""

from typing import Any

import numpy as np

from polyseme.encoders.bags import Bags
from polyseme.encoders.birae.reader import BiRaeReader
from polyseme.encoders.birae.settings import Settings
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import global_centre
from polyseme.storage.arrays import pack_lines, unpack_lines
from polyseme.storage.folder import Part
from polyseme.text.vocabulary import Vocabulary

_PREFIX = "reader_"
# Bags in formats 2 and 3 have none.
_ATTENTION = 5.0


def fast_part(lender: Trained, birae: Part | None, borrowed_from: str = "") -> Part:
    """A model's Bi-RAE if it has one that can read, or else its bags of words. A borrowed one takes its words along."""
    bags = {"centre": global_centre(lender), "attention": np.array([_ATTENTION])}
    arrays = dict(birae.arrays) if birae and _can_read(birae) else bags
    about: dict[str, Any] = {"kind": "Bi-RAE" if "gates" in arrays else "bags", "borrowed_from": borrowed_from}
    if borrowed_from:
        vocabulary = lender.vocabulary
        arrays |= {"words": pack_lines(vocabulary.words), "counts": vocabulary.counts}
        arrays["vectors"] = lender.stored_global_vectors
    return Part({"reader": about}, {_PREFIX + name: array for name, array in arrays.items()})


def _can_read(birae: Part) -> bool:
    settings = Settings(**birae.info["settings"])
    return settings.predict and settings.heads > 0 and not settings.step_weights


def fast_within(part: Part) -> Part:
    """The fast encoder alone, out of a senses part."""
    return Part(
        {"reader": part.info["reader"]}, {n: array for n, array in part.arrays.items() if n.startswith(_PREFIX)}
    )


def open_fast(part: Part, trained: Trained) -> Bags:
    arrays = {name.removeprefix(_PREFIX): array for name, array in fast_within(part).arrays.items()}
    vocabulary, vectors = trained.vocabulary, trained.stored_global_vectors
    if "words" in arrays:
        vocabulary = Vocabulary(unpack_lines(arrays.pop("words")), arrays.pop("counts"), vocabulary.tokeniser)
        vectors = arrays.pop("vectors")
    usual = np.array(part.arrays.get("usual", np.zeros(len(arrays["centre"]))), np.float32)
    if "gates" in arrays:
        return BiRaeReader(vocabulary, vectors, arrays, usual)
    return Bags(vocabulary, vectors, np.array(arrays["centre"]), usual, float(arrays.get("attention", [0])[0]))
