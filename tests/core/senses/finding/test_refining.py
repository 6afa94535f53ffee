"""Bi-RAE's groups, parted by close readings that are planted."""

import numpy as np
import pytest

from polyseme.contents import open_contents
from polyseme.maths.vectors import unit
from polyseme.senses.finding.close import Limit
from polyseme.senses.finding.drafting import close_sample
from polyseme.senses.finding.refining import Refiner
from polyseme.senses.finding.sample import evenly

LIMIT, NEVER_CLEAR = Limit(0.3), np.inf


@pytest.fixture(scope="module")
def finder(example_folder):
    contents = open_contents(example_folder)
    return contents.by_uses.part.finder(contents.query("interest"))


def refiner(finder, meanings, lines=100):
    """`meanings` has one for each sampled use."""
    rows = evenly(len(finder.sample), lines)
    readings = unit(np.eye(32)[meanings[rows]] + np.random.default_rng(0).normal(size=(len(rows), 32)) / 10)
    return Refiner(finder, close_sample(finder, finder.sample.take(rows), readings.astype(np.float32)))


def one_meaning(finder):
    return np.zeros(len(finder.sample), int)


def test_senses_that_are_clear_to_birae_are_never_joined(finder):
    assert finder.groups.senses > 1
    groups, supports = refiner(finder, one_meaning(finder)).groups(LIMIT, clear=0)
    np.testing.assert_array_equal(groups.labels, finder.groups.labels)
    assert len(supports) == groups.senses


def test_a_split_that_is_not_clear_goes_if_the_close_readings_see_none(finder):
    groups, supports = refiner(finder, one_meaning(finder)).groups(LIMIT, clear=NEVER_CLEAR)
    assert (groups.senses, supports) == (1, None)


def test_close_readings_part_what_birae_joined(finder):
    finer = finder.tree.cut(16)[finder.tree.clusters]
    groups, supports = refiner(finder, (finer == 0).astype(int), 300).groups(LIMIT, clear=0)
    senses = groups.labels[finder.tree.clusters]
    assert len(supports) == groups.senses > finder.groups.senses
    (own,) = set(senses[finer == 0])
    assert np.mean(finer[senses == own] == 0) > 0.8
    assert len(set(zip(groups.labels, finder.groups.labels, strict=True))) == groups.senses


def test_meanings_that_birae_cannot_see_make_no_sense(finder):
    meanings = np.random.default_rng(1).integers(2, size=len(finder.sample))
    assert refiner(finder, meanings).groups(LIMIT, clear=NEVER_CLEAR)[0].senses == 1


@pytest.mark.parametrize("lines", [1, 2, 5])
def test_very_few_lines_leave_biraes_senses(finder, lines):
    assert refiner(finder, one_meaning(finder), lines).groups(LIMIT, clear=0)[0].senses == finder.groups.senses
