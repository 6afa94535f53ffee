import numpy as np
import pytest

import polyseme
from polyseme.maths.vectors import unit
from polyseme.senses.finding.inflections import levelled


@pytest.fixture(scope="module")
def example(read_example_folder):
    return polyseme.load(read_example_folder)


def test_each_form_is_moved_to_its_familys_mean():
    random = np.random.default_rng(0)
    forms = random.integers(0, 5, 3000)
    readings = unit(np.eye(20)[-1] + np.eye(20)[forms] / 2 + random.normal(size=(3000, 20)) / 20)
    moved = levelled(readings, forms, forms // 3)
    for form in range(5):
        family = unit(readings[forms // 3 == form // 3].mean(axis=0))
        assert unit(moved[forms == form].mean(axis=0)) == pytest.approx(family, abs=0.01)
        assert moved[forms == form].std(axis=0).sum() == pytest.approx(readings[forms == form].std(axis=0).sum(), 0.1)


def test_form_alone_is_no_sense(example):
    uses = example.uses("{abolish}")
    assert uses["form"].nunique() > 2 and uses["sense"].value_counts(normalize=True).max() > 0.9


def test_different_words_in_one_query_still_part(example):
    uses = example.uses("canal|drought")
    assert (uses.groupby("sense")["form"].nunique() == 1).all()
