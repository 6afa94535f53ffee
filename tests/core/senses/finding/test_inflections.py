import numpy as np
import pytest

from polyseme.contents import open_contents
from polyseme.senses.finding.inflections import levelled


@pytest.fixture(scope="module")
def finder_of(example_folder):
    contents = open_contents(example_folder)
    return lambda typed: contents.by_uses.part.finder(contents.query(typed))


def test_each_form_gets_its_familys_mean_and_keeps_its_spread():
    random = np.random.default_rng(0)
    readings, forms = random.normal(size=(3000, 4)), random.integers(0, 5, 3000)
    readings += forms[:, None]
    moved = levelled(readings, forms, forms // 3)
    for form in range(5):
        assert moved[forms == form].mean(axis=0) == pytest.approx(
            readings[forms // 3 == form // 3].mean(axis=0), abs=0.01
        )
        assert moved[forms == form].std(axis=0) == pytest.approx(readings[forms == form].std(axis=0))


@pytest.mark.parametrize("typed", ["execute|executed|executes|executing", "{execute}"])
def test_form_alone_is_no_sense(finder_of, typed):
    assert finder_of(typed).groups.senses == 1


def test_different_words_in_one_query_still_part(finder_of):
    finder = finder_of("navy|tariff")
    words = finder.corpus.windows(finder.uses.take(finder.sample.rows), 1).own_words
    senses = finder.groups.labels[finder.tree.clusters]
    assert sum(np.bincount(words[senses == sense]).max() for sense in set(senses)) > 0.9 * len(senses)
