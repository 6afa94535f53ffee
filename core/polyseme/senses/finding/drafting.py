"""Drafts one query's senses, with the model's fast encoder or a pretrained one."""

from typing import NamedTuple

import numpy as np

from polyseme.encoders.kept_readings import read_and_keep
from polyseme.encoders.protocol import Progress, UseEncoder
from polyseme.errors import PolysemeError
from polyseme.senses.finding.calibration import ordinary_words
from polyseme.senses.finding.close import CloseSample, Limit, limit_for, most_senses, spread_of
from polyseme.senses.finding.finder import Finder, attestation
from polyseme.senses.finding.sample import Sample, evenly

# A pretrained encoder reads up to this many of a word's uses.
CLOSE_USES = 1000
# The spread of an unfamiliar encoder's readings is measured on so many words, with so many uses of each.
_WORDS_FOR_A_SPREAD = _USES_FOR_A_SPREAD = 16


class Draft(NamedTuple):
    """Some `rows` of a finder's uses, rising, and a sense from 0 for each. Senses stand most used first."""

    rows: np.ndarray
    senses: np.ndarray
    supports: np.ndarray


def draft_senses(
    finder: Finder, encoder: UseEncoder, count: int | None = None, progress: Progress | None = None
) -> Draft:
    """`count` fixes the number of senses."""
    if encoder.id == finder.reader.id:
        _check_count(count, len(finder.tree.joins) + 1, finder)
        senses = (finder.tree.cut(count) if count else finder.groups.labels)[finder.tree.clusters]
        supports = finder.support(senses) if senses.any() else np.array([attestation(finder.uses.size)])
        return Draft(finder.sample.rows, senses, supports)
    sample = finder.sample.take(evenly(len(finder.sample), CLOSE_USES))
    _check_count(count, most_senses(len(sample)), finder)
    readings = read_and_keep(finder.corpus, encoder, finder.query, finder.uses, sample.rows, progress)
    limit = limit_for(encoder.id, finder.reader, lambda: typical_spread(finder, encoder))
    return draft_closely(finder, close_sample(finder, sample, readings), limit, count)


def close_sample(finder: Finder, sample: Sample, readings: np.ndarray) -> CloseSample:
    compared = finder.without_inflection(sample.rows, readings)
    return CloseSample(sample, readings, compared, finder.reader, finder.target, finder.calibration)


def sample_at(finder: Finder, places: np.ndarray, readings: np.ndarray) -> CloseSample:
    """From the close `readings` of the uses at these rising `places`."""
    rows = np.searchsorted(finder.uses.places, places.astype(finder.uses.places.dtype))
    fast = Sample.of(finder.corpus, finder.uses, rows, finder.reader, finder.sample.own)
    return close_sample(finder, fast, readings[np.isin(rows, fast.rows)])


def draft_closely(finder: Finder, sample: CloseSample, limit: Limit, count: int | None = None) -> Draft:
    senses = sample.senses(limit, count)
    supports = sample.supports(senses, limit, count) if senses.any() else np.array([attestation(finder.uses.size)])
    return Draft(sample.fast.rows, senses, supports)


def typical_spread(finder: Finder, encoder: UseEncoder) -> float:
    spreads = []
    for query in ordinary_words(finder.trained.vocabulary, _WORDS_FOR_A_SPREAD):
        uses = finder.corpus.find(query)
        if len(rows := evenly(uses.size, _USES_FOR_A_SPREAD)) > 1:
            spreads.append(spread_of(read_and_keep(finder.corpus, encoder, query, uses, rows)))
    return float(np.median(spreads or [1]))


def _check_count(count: int | None, most: int, finder: Finder) -> None:
    if count is not None and not 1 <= count <= most:
        room = "1 sense" if most == 1 else f"1 to {most} senses"
        raise PolysemeError(f"The {finder.uses.size:,} uses of {finder.query.name!r} allow {room}, not {count}.")
