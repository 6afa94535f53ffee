import pytest

import generated
from polyseme.analysis.contrasts import between_topics, shifted_in_topic


@pytest.fixture
def topics(built_model):
    return [sense.topic_ids[0] for sense in built_model.senses(generated.TWO_SENSES)]


def test_the_planted_word_differs_most_between_its_topics(built_model, topics):
    first = between_topics(built_model, *topics, 5)[0]
    assert first.word == generated.TWO_SENSES
    assert {first.first_neighbours[0][:4], first.second_neighbours[0][:4]} == {"fish", "musi"}


def test_swapping_the_topics_swaps_only_the_sides(built_model, topics):
    swapped = between_topics(built_model, *reversed(topics), 5)
    assert [(word, one, other) for word, _, one, other in between_topics(built_model, *topics, 5)] == [
        (word, other, one) for word, _, one, other in swapped
    ]


def test_no_word_differs_between_a_topic_and_itself(built_model, topics):
    assert between_topics(built_model, topics[0], topics[0], 5) == []


def test_the_planted_word_shifts_most_in_one_of_its_topics(built_model, topics):
    assert generated.TWO_SENSES in [found.word for topic in topics for found in shifted_in_topic(built_model, topic, 1)]
