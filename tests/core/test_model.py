import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import altered
import polyseme
from generated import ONE_SENSE, TWO_SENSES, sentence_about
from polyseme.alignment.anchoring import Anchoring
from polyseme.model import Model, contents_of
from polyseme.senses.by_topics import disambiguation
from polyseme.senses.by_topics.grouping import group_words

FISHING, MUSIC = sentence_about("fish"), sentence_about("music")
texts = st.lists(st.sampled_from([*FISHING.split(), *MUSIC.split(), ONE_SENSE, "."]) | st.text(max_size=5)).map(
    " ".join
)


@pytest.fixture(scope="module", params=["uses", "topics"])
def contents(built_contents, request):
    return built_contents.using(request.param)


@pytest.fixture(scope="module")
def model(contents):
    return Model(contents)


@pytest.fixture(scope="module")
def by_topics(built_contents):
    return Model(built_contents.using("topics"))


def sense_of(model, subject):
    (number,) = [n for n, sense in enumerate(model.senses(TWO_SENSES)) if sense.topics[0].startswith(subject)]
    return number


def test_the_planted_word_has_its_two_senses(model):
    senses = model.senses(TWO_SENSES.upper())
    assert len(senses) == 2 and senses[0].share >= senses[1].share > 0.4
    for subject in ("fish", "music"):
        neighbours = senses[sense_of(model, subject)].neighbours
        assert sum(word.startswith(subject) for word in neighbours) >= 5
        assert TWO_SENSES not in neighbours


def test_by_topics_it_leads_the_ranking_and_a_word_of_every_subject_is_whole(by_topics):
    assert by_topics.polysemous(5)["word"][0] == TWO_SENSES
    assert len(by_topics.polysemous(1000)) <= 3
    assert [sense.share for sense in by_topics.senses(ONE_SENSE)] == [1]


def test_only_a_split_can_be_weak(by_topics):
    split, whole = by_topics.senses(TWO_SENSES)[0], by_topics.senses(ONE_SENSE)[0]
    assert replace(split, support=0.24).weak
    assert not replace(split, support=0.25).weak
    assert not replace(whole, support=0.01).weak


@pytest.mark.parametrize("subject", ["fish", "music"])
def test_a_context_picks_the_sense_whether_the_word_is_there_once_twice_or_not(model, contents, subject):
    once = sentence_about(subject)
    without = [once.replace(TWO_SENSES, "")] if contents.by == "topics" else []
    for sentence in (once, f"{once}, {once}!", once.upper(), *without):
        assert model.disambiguate(TWO_SENSES, sentence)[sense_of(model, subject)] > 0.9


@pytest.mark.parametrize("sentence", [None, "", "...", TWO_SENSES, "qqq bass zzz"])
def test_no_usable_context_gives_the_shares_and_the_global_vector(model, sentence):
    shares = [sense.share for sense in model.senses(TWO_SENSES)]
    np.testing.assert_allclose(model.disambiguate(TWO_SENSES, sentence), shares, rtol=1e-6)
    np.testing.assert_allclose(model.vector(TWO_SENSES, sentence), model.vector(TWO_SENSES, metric="global"), atol=1e-6)


@given(st.lists(texts, max_size=4))
def test_a_batch_is_labelled_as_its_sentences_are_alone(model, sentences):
    batch = model.disambiguate_many(TWO_SENSES, iter(sentences))
    assert batch.shape == (len(sentences), 2)
    for row, sentence in zip(batch, sentences, strict=True):
        np.testing.assert_allclose(row, model.disambiguate(TWO_SENSES, sentence), atol=1e-4)
        has_no_sense = contents_of(model).by == "uses" and row.sum() < 0.5
        assert has_no_sense or row.sum() == pytest.approx(1)


def test_labels_do_not_depend_on_where_batches_end(by_topics, monkeypatch):
    sentences = [FISHING, MUSIC, "", MUSIC, FISHING]
    at_once = by_topics.disambiguate_many(TWO_SENSES, sentences)
    monkeypatch.setattr(disambiguation, "_CONTEXTS_AT_ONCE", 2)
    np.testing.assert_allclose(by_topics.disambiguate_many(TWO_SENSES, sentences), at_once, atol=1e-4)


@given(texts, texts)
def test_similarity_is_symmetric_and_one_for_a_word_in_the_same_context(built_model, first, second):
    assert built_model.similarity(TWO_SENSES, TWO_SENSES, first, first) == pytest.approx(1, abs=1e-5)
    assert built_model.similarity(TWO_SENSES, ONE_SENSE, first, second) == pytest.approx(
        built_model.similarity(ONE_SENSE, TWO_SENSES, second, first), abs=1e-6
    )


@pytest.mark.parametrize("metric", ["default", "avgsimc", "maxsimc"])
def test_contexts_of_one_sense_are_more_alike(built_model, metric):
    alike = built_model.similarity(TWO_SENSES, "fishab", FISHING, FISHING, metric=metric)
    assert alike > built_model.similarity(TWO_SENSES, "fishab", MUSIC, FISHING, metric=metric) + 0.1


@pytest.mark.parametrize("components", [0, 2])
def test_avgsimc_and_maxsimc_are_the_papers_formulas(built_model, built_contents, components):
    trained, sides = built_contents.trained, []
    for word, text in ((TWO_SENSES, f"{FISHING} musicbb musiccc"), (ONE_SENSE, "lawaa lawbb starcc")):
        pairs = trained.pairs_of(trained.vocabulary.id(word))
        weights = trained.topic_model.posteriors([trained.vocabulary.ids(text.split())])[0, trained.pair_topics[pairs]]
        vectors = built_contents.space.vectors(pairs)
        if components:
            mixture = built_model.mixture(word, components)
            vectors, weights = mixture.means, weights @ mixture.responsibilities
        sides.append((word, text, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), weights / weights.sum()))
    (word1, text1, u, p), (word2, text2, v, q) = sides
    expected = {
        "avgsimc": sum(p[i] * q[j] * u[i] @ v[j] for i in range(len(p)) for j in range(len(q))),
        "maxsimc": u[p.argmax()] @ v[q.argmax()],
    }
    for metric, value in expected.items():
        assert built_model.similarity(
            word1, word2, text1, text2, metric=metric, components=components
        ) == pytest.approx(value, abs=1e-5)


def test_the_saved_ranking_has_the_senses_that_are_found_live(built_contents):
    for word in range(0, len(built_contents.trained.vocabulary), 9):
        (alone,) = group_words(built_contents.space, np.array([word]))
        np.testing.assert_array_equal(
            alone.labels, built_contents.derived.labels[built_contents.trained.pairs_of(word)]
        )


def test_an_unknown_word_is_a_key_error_with_close_spellings(model):
    assert "Bass" in model and "basss" not in model and 3 not in model
    for ask in (
        model.senses,
        model.vector,
        model.mixture,
        lambda word: model.disambiguate(word, ""),
    ):
        with pytest.raises(KeyError, match="Did you mean bass") as raised:
            ask("basss")
    assert pickle.loads(pickle.dumps(raised.value)).suggestions[0] == "bass"


def test_wrong_arguments_are_named(built_model):
    for mistake, message in (
        ({"metric": "best"}, "no metric"),
        ({"components": 2}, "smooths only"),
        ({"metric": "birae"}, "polyseme birae"),
    ):
        with pytest.raises(polyseme.PolysemeError, match=message):
            built_model.similarity(TWO_SENSES, ONE_SENSE, **mistake)


def test_only_a_control_made_under_this_alignment_gives_a_rate(by_topics):
    assert [0 < sense.false_discovery_rate <= 1 for sense in by_topics.senses(TWO_SENSES)] == [True, True]
    assert "false_discovery_rate" in by_topics.polysemous()
    other = contents_of(by_topics).realigned(Anchoring("random", 200))
    assert [sense.false_discovery_rate for sense in other.senses(TWO_SENSES)] == [None, None]


def test_a_user_names_and_merges_senses(contents):
    first = contents.senses(TWO_SENSES)[0]
    names = altered.sense_named(contents, TWO_SENSES, 1, "mine"), altered.topic_named(first.topic_ids[0], "ours")
    renamed = altered.edited(contents, *names).senses(TWO_SENSES)
    assert [renamed[0].label, renamed[0].topics[0], renamed[1].label] == [first.label, "ours", "mine"]
    (merged,) = altered.edited(contents, *names, altered.senses_merged(contents, TWO_SENSES)).senses(TWO_SENSES)
    assert (merged.label, merged.share) == ("mine", 1)


def test_a_model_pickles_after_it_has_been_used(model):
    uses = model.uses(TWO_SENSES)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.uses(TWO_SENSES).equals(uses)
    np.testing.assert_array_equal(copy.disambiguate(TWO_SENSES, MUSIC), model.disambiguate(TWO_SENSES, MUSIC))


@pytest.mark.parametrize(
    ("by", "query"),
    [("topics", "bass"), ("uses", "bass"), ("uses", "bass|fishab"), ("uses", "fishab bass|bass fishab")],
)
def test_tagging_the_corpus_gives_the_rows_of_its_uses(built_contents, corpus_file, by, query):
    model = Model(built_contents.using(by))
    documents = polyseme.read(corpus_file)
    uses, tagged = model.uses(query), model.tag(documents, query)
    assert len(uses) > 3
    assert list(uses)[:8] == ["document", "start", "end", "before", "word", "after", "sense", "probability"]
    pd.testing.assert_frame_equal(tagged, uses.drop(columns="annotation"), atol=1e-3)
    assert [documents["text"][row.document][row.start : row.end] for row in uses.itertuples()] == list(uses["word"])


def test_a_senses_count_and_collocations_are_of_its_lines(built_model):
    uses = built_model.uses(TWO_SENSES)
    for number, sense in enumerate(built_model.senses(TWO_SENSES), start=1):
        own = uses[uses["sense"] == number]
        assert len(own) == sense.count > 200
        assert own["subject"].value_counts(normalize=True).iloc[0] > 0.95
        assert list(sense.collocations) == ["phrase", "count", "log_dice"]


def test_what_does_not_occur_has_no_rows_but_the_same_columns(built_model):
    columns = built_model.uses(TWO_SENSES).dtypes
    for query in ("zzz", "", "|", "bass zzz"):
        assert built_model.uses(query).empty
        assert built_model.uses(query).dtypes.equals(columns)
    for texts in ([], [None, float("nan"), pd.NA, "", "nothing here"]):
        assert built_model.tag(texts, TWO_SENSES).empty
        assert built_model.tag(texts, TWO_SENSES).dtypes.equals(columns[:"form"].drop("annotation"))


def test_missing_values_are_empty_texts_and_other_values_are_named(built_model):
    assert built_model.tag(pd.Series([None, MUSIC], index=[7, 5]), [TWO_SENSES])["document"].tolist() == [1]
    rows = built_model.disambiguate_many(TWO_SENSES, pd.Series([None, ""]))
    np.testing.assert_array_equal(*rows)
    with pytest.raises(polyseme.PolysemeError, match=r"Text 1 .*int"):
        built_model.tag([MUSIC, 3], TWO_SENSES)


def test_senses_are_a_table_in_a_notebook_with_their_text_escaped(built_contents):
    named = altered.edited(built_contents, altered.sense_named(built_contents, TWO_SENSES, 0, "<b>mine"))
    shown = Model(named).senses(TWO_SENSES)._repr_html_()
    assert shown.count("<tr") == 3
    assert "&lt;b&gt;mine" in shown
