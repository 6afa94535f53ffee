"""The paper's Table 4, as `polyseme export` writes it."""

import io

import pandas as pd
import pytest

import generated
from polyseme.analysis.topics.topic_pairs import topic_pair
from polyseme.analysis.topics.topic_views import view_by_topic


def test_a_words_two_topics_show_its_two_meanings(built_contents):
    model = built_contents.using("topics")
    pair, views = topic_pair(model, generated.TWO_SENSES), view_by_topic(model, generated.TWO_SENSES)
    first, second = map(views.topics.tolist().index, pair.topics)
    assert views.senses[first] != views.senses[second] and views.shares[first] >= views.shares[second]
    assert pair.cosine == pytest.approx(views.cosines[first, second])
    assert pair.cosine < topic_pair(model, generated.ONE_SENSE).cosine
    for topic, neighbours in zip(pair.topics, pair.neighbours, strict=True):
        own = model.vocabulary.spell(model.trained.pair_words[model.trained.pairs_in(topic)])
        assert len(neighbours) == 5 and set(neighbours) <= set(own)
        assert all(len(model.senses(word)) == 1 for word in neighbours)


def test_a_word_is_not_shown_by_its_own_forms(demo_contents):
    for word in ("drug", "rock"):
        assert [f"{word}s" in own for own in topic_pair(demo_contents, word).neighbours] == [False, False]


def test_csv_repeats_a_word_and_its_cosine_and_latex_has_them_once_between_rules(run):
    table = pd.read_csv(io.StringIO(run("export", "--table", "topic-pairs")[1]))
    assert table["Word"].tolist()[:4] == ["drug", "drug", "act", "act"] and table["Cosine"].notna().all()
    latex = run("export", "act", "rock", "--table", "topic-pairs", "--format", "latex")[1]
    _, act, rock = (group.strip().splitlines() for group in latex.split("\\midrule"))
    assert act[0].startswith("act & ") and act[0].endswith(f"& {table['Cosine'][2]:.3f} \\\\")
    assert act[2].startswith(" & ") and act[2].endswith("&  \\\\") and rock[0].startswith("rock & ")


def test_a_word_of_one_topic_is_refused(run, built_contents):
    trained = built_contents.trained
    lone = next(word for number, word in enumerate(trained.vocabulary.words) if len(trained.pairs_of(number)) == 1)
    status, _, error = run("export", lone, "--table", "topic-pairs", "--model", built_contents.folder)
    assert status and "fewer than two topics" in error
