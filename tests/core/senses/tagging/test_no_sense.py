"""A use that is unlike a word's lines, or like only its strays, gets no sense."""

import numpy as np
import pytest

from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.senses.describing.found import Found, Profile
from polyseme.senses.finding.saved import SavedSenses, pack
from polyseme.senses.inventory import Tags
from polyseme.senses.tagging.groups import Groups

WIDTH = 64
USUAL = np.zeros(WIDTH, np.float32)
# Five clusters of one meaning and a stray, which are sense 0, and four clusters of another meaning.
MEANINGS = np.array([0, 0, 0, 0, 0, 1, 2, 2, 2, 2])
LABELS = (MEANINGS == 2).astype(int)


def uses_of(meanings, subjects, seed):
    noise = np.random.default_rng(seed).normal(size=(len(meanings), WIDTH)) / 12
    return unit(np.eye(WIDTH)[meanings] + np.eye(WIDTH)[10 + np.array(subjects)] / 2 + noise).astype(np.float32)


@pytest.fixture
def groups():
    clusters = np.repeat(np.arange(10), 40)
    means = members_of(clusters) @ uses_of(MEANINGS[clusters], clusters, 0) / 40
    return Groups(means, np.full(10, 40.0), np.zeros(10), LABELS).wary(USUAL)


def senses_of(groups, meaning, subject):
    probabilities = groups.probabilities(uses_of([meaning] * 20, [subject] * 20, 1), np.zeros(20))
    return set(Tags.of(probabilities, np.ones(20)).senses.tolist())


@pytest.mark.parametrize("count", [10, 3])
def test_strays_and_strangers_get_no_sense_however_the_clusters_are_thinned_and_saved(groups, count):
    profiles = [Profile(1, 1.0, 0.0, np.ones(1), [], [])] * 2
    saved = SavedSenses(pack([Found(groups.thinned(count), profiles, 1.0)], WIDTH, 1, "int8"), USUAL)[0].groups
    assert [senses_of(saved, *use) for use in [(0, 1), (2, 7), (1, 5), (3, 20)]] == [{0}, {1}, {-1}, {-1}]


def test_a_word_of_one_sense_refuses_a_stranger_too(groups):
    whole = Groups(groups.means[:5], groups.sizes[:5], groups.capitals[:5], LABELS[:5]).wary(USUAL)
    assert (senses_of(whole, 0, 20), senses_of(whole, 3, 20)) == ({0}, {-1})


def test_probabilities_add_up_to_one_unless_a_use_has_no_sense(groups):
    readings = np.vstack([uses_of([0, 3], [1, 20], 2), np.zeros(WIDTH)])
    known, stranger, without_context = groups.probabilities(readings, np.zeros(3)).sum(axis=1)
    assert (known, without_context) == pytest.approx((1, 1))
    assert 0 < stranger < 0.5


def test_a_stray_that_is_made_a_sense_gets_its_uses(groups):
    assert senses_of(groups.with_labels(np.array([0, 2, 1])[MEANINGS]), 1, 5) == {2}
