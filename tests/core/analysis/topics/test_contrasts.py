import pytest

import dated
import generated
from polyseme.analysis.change.changes import find_changes
from polyseme.analysis.topics.contrasts import between_topics, documents_of_topics, findings_of, shifted_in_topic
from polyseme.contents import open_contents
from polyseme.storage.cache import CACHE_VARIABLE


@pytest.fixture
def topics(built_model):
    return [sense.topic_ids[0] for sense in built_model.senses(generated.TWO_SENSES, by="topics")]


def test_the_planted_word_differs_most_between_its_topics(built_contents, topics):
    first = between_topics(built_contents, *topics, 5)[0]
    assert first.word == generated.TWO_SENSES
    assert {first.first_neighbours[0][:4], first.second_neighbours[0][:4]} == {"fish", "musi"}


def test_swapping_the_topics_swaps_only_the_sides(built_contents, topics):
    swapped = between_topics(built_contents, *reversed(topics), 5)
    assert [(word, one, other) for word, _, one, other in between_topics(built_contents, *topics, 5)] == [
        (word, other, one) for word, _, one, other in swapped
    ]


def test_no_word_differs_between_a_topic_and_itself(built_contents, topics):
    assert between_topics(built_contents, topics[0], topics[0], 5) == []


def test_the_planted_word_shifts_most_in_one_of_its_topics(built_contents, topics):
    assert generated.TWO_SENSES in [
        found.word for topic in topics for found in shifted_in_topic(built_contents, topic, 1)
    ]


def test_neighbours_are_words_of_their_own_topic(built_contents, topics):
    trained, contrasts = built_contents.trained, between_topics(built_contents, *topics, 40)
    for side, topic in enumerate(topics):
        present = set(built_contents.vocabulary.spell(trained.pair_words[trained.pairs_in(topic)]))
        assert set() < {word for contrast in contrasts for word in contrast[2 + side]} <= present


def test_groups_of_documents_list_only_what_beats_a_shuffle(made_once, built_contents, topics, monkeypatch, tmp_path):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    model = open_contents(dated.folder(made_once))
    pair = [model.topic_names.index(subject) for subject in ("fish", "music")]
    grouping = documents_of_topics(model, *pair)
    assert (grouping.column, grouping.sizes.tolist()) == ("subject", [62, 62])
    findings = findings_of(model, find_changes(model, grouping), grouping)
    assert between_topics(model, *pair, 40, findings)[0].word == generated.TWO_SENSES
    assert between_topics(model, *pair, 40, findings[:0]) == []
    assert documents_of_topics(built_contents, *topics) is None
