import numpy as np
import pytest

from polyseme.analysis.topics import topic_views
from polyseme.analysis.topics.topic_views import NEIGHBOURS, mixture_table, view_by_topic


@pytest.mark.parametrize("monosemous", [False, True])
def test_each_row_is_its_topic_vector(demo_contents, monosemous):
    views, trained = view_by_topic(demo_contents, "Java", monosemous=monosemous), demo_contents.trained
    word, mix = trained.vocabulary.id("java"), demo_contents.inventory("java").topic_mix
    vector_in = {
        trained.pair_topics[pair]: demo_contents.space.vectors(np.array([pair]))[0] for pair in trained.pairs_of(word)
    }
    assert sorted(views.topics) == sorted(vector_in)
    assert views.shares.sum() == pytest.approx(1)
    for row, topic in enumerate(views.topics):
        assert views.senses[row] == mix[:, topic].argmax()
        assert views.mix[row] * mix[:, topic].sum() == pytest.approx(mix[:, topic], abs=1e-6)
        assert views.cosines[0, row] == pytest.approx(vector_in[views.topics[0]] @ vector_in[topic], abs=1e-5)
        order = np.argsort(-(demo_contents.space.spaces.candidates @ vector_in[topic]))
        order = order[(order != word) & ((demo_contents.ranking.sense_counts[order] == 1) | (not monosemous))]
        assert set(views.neighbours[row]) == set(trained.vocabulary.spell(order[:NEIGHBOURS]))


@pytest.mark.parametrize("asked", [1, 3, 99])
def test_components_share_out_the_topics(demo_contents, monkeypatch, asked):
    monkeypatch.setattr(topic_views, "_TOPICS_LISTED", 99)
    topics = [demo_contents.topic_names[topic] for topic in view_by_topic(demo_contents, "java").topics]
    components = mixture_table(demo_contents, "java", asked)
    assert len(components) == min(asked, len(topics))
    assert sorted(topic for listed in components["Topics"] for topic in listed.split(" · ")) == sorted(topics)
    assert components["Weight"].sum() == pytest.approx(1)
