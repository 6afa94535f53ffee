"""Drafts one query's senses, with the model's fast encoder or a pretrained one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyseme.encoders.protocol import UseEncoder
from polyseme.errors import PolysemeError
from polyseme.senses.finding.finder import Finder, attestation

# Is told how many uses have been read, and how many will be. It may raise an error to stop the reading.
Progress = Callable[[int, int], None]


class Draft(NamedTuple):
    """Some `rows` of a finder's uses, rising, and a sense from 0 for each. Senses stand most used first."""

    rows: np.ndarray
    senses: np.ndarray
    supports: np.ndarray


def draft_senses(
    finder: Finder, encoder: UseEncoder, count: int | None = None, progress: Progress | None = None
) -> Draft:
    """`count` fixes the number of senses."""
    if encoder.id != finder.reader.id:
        raise PolysemeError(f"Senses cannot be drafted with {encoder.id}.")
    sample, tree = finder.sample, finder.tree
    _check_count(count, len(tree.joins) + 1, finder)
    senses = (tree.cut(count) if count else finder.groups.labels)[tree.clusters]
    supports = finder.support(senses) if senses.any() else np.array([attestation(finder.uses.size)])
    return Draft(sample.rows, senses, supports)


def _check_count(count: int | None, most: int, finder: Finder) -> None:
    if count is not None and not 1 <= count <= most:
        room = "1 sense" if most == 1 else f"1 to {most} senses"
        raise PolysemeError(f"The {finder.uses.size:,} uses of {finder.query.name!r} allow {room}, not {count}.")
