import numpy as np
import pytest

from polyseme.maths import near_copies
from polyseme.maths.near_copies import find_near_copies


@pytest.fixture
def random():
    return np.random.default_rng(0)


def prose(random, length):
    return random.zipf(1.2, length) % 50_000


def found_in(documents):
    return find_near_copies(np.concatenate(documents), np.cumsum([0, *map(len, documents)]))


def edited(random, words, rate):
    """Words are changed, and a few dropped."""
    chances = random.random(len(words))
    return np.where(chances < rate * 0.7, prose(random, len(words)), words)[chances < 1 - rate * 0.3]


@pytest.mark.parametrize(("length", "rate"), [(10, 0), (60, 0.03), (600, 0.1), (5000, 0.1)])
def test_versions_form_families_in_any_order_and_in_batches_of_any_size(random, monkeypatch, length, rate):
    texts, families = [prose(random, length) for _ in range(30)], random.permutation(np.arange(120) % 30)
    documents = [edited(random, texts[family], rate) for family in families]
    whole = found_in(documents)
    assert whole.originals.tolist() == [families.tolist().index(family) for family in families]
    monkeypatch.setattr(near_copies, "_WORDS_AT_ONCE", 5 * length)
    np.testing.assert_equal(tuple(found_in(documents)), tuple(whole))


def test_the_copied_passage_is_marked_in_an_excerpt_and_in_a_longer_version(random):
    story, more = prose(random, 300), 10**6 + np.arange(200)
    found = found_in([story, story[100:200], np.concatenate([more, story]), np.zeros(0, int)])
    assert found.originals.tolist() == [0, 0, 0, 3]
    assert found.passages.tolist() == [[300, 400], [600, 900]]


def test_a_quotation_a_footer_and_stock_sentences_make_no_family(random):
    quotation, footer, stock = prose(random, 30), prose(random, 100), prose(random, 2000).reshape(200, 10)
    corpora = [
        [quotation, *(np.concatenate([prose(random, 300), quotation]) for _ in range(5))],
        [np.concatenate([prose(random, 30), footer]) for _ in range(40)],
        [random.permutation(stock)[:150].ravel() for _ in range(20)],
        [prose(random, 3)] * 5,
    ]
    for documents in corpora:
        assert found_in(documents).originals.tolist() == list(range(len(documents)))


def test_a_story_that_is_reprinted_very_often_is_one_family(random):
    story = prose(random, 400)
    assert not found_in([edited(random, story, 0.03) for _ in range(100)]).originals.any()
