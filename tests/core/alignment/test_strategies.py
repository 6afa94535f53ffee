import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes

import altered
import generated
from polyseme.alignment.anchoring import Anchoring, choose_anchors
from polyseme.alignment.strategies import NAMES, all_strategies
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError
from polyseme_pipelines.anchors.saving import save_alignment, save_alignment_in_copy


@pytest.fixture(scope="module")
def spaces(built_contents):
    return built_contents.space.spaces


def chosen_words(spaces, *settings, monosemous=None, **more):
    anchors = choose_anchors(spaces, Anchoring(*settings, **more), monosemous)
    return [spaces.trained.pair_words[pairs].tolist() for pairs in anchors]


def best(trained, words, scores, count):
    return [word for word in words[np.argsort(scores, kind="stable")] if word not in trained.held_out][:count]


@given(st.sampled_from(NAMES), st.integers(24, 400), st.integers(0, 1000))
def test_anchors_are_distinct_words_of_their_topic_and_never_held_out(spaces, strategy, count, seed):
    trained = spaces.trained
    anchoring = Anchoring(strategy, count, seed=seed, words=tuple(trained.vocabulary.words))
    anchors = choose_anchors(spaces, anchoring, np.ones(len(trained.vocabulary), bool))
    assert len(trained.held_out)
    for topic, pairs in zip(trained.topics, anchors, strict=True):
        assert min(count, len(trained.shared_words) - len(trained.held_out)) <= len(set(pairs)) == len(pairs) <= count
        assert (trained.pair_topics[pairs] == topic).all()
        assert not np.isin(trained.pair_words[pairs], trained.held_out).any()


@pytest.mark.parametrize("strategy", ["paper", "paper-scaled"])
def test_the_papers_anchors_have_the_nearest_rows(spaces, strategy):
    def rows(vectors):
        cosines = vectors.astype(float) @ vectors.T
        if strategy == "paper":
            return cosines
        return (cosines - cosines.min(axis=1, keepdims=True)) / np.ptp(cosines, axis=1, keepdims=True)

    trained, shared = spaces.trained, spaces.trained.shared_words
    mean = np.mean([rows(spaces.topic_vectors(pairs)) for pairs in trained.shared_pairs(shared)], axis=0)
    expected = best(trained, shared, np.linalg.norm(mean - rows(spaces.global_vectors(shared)), axis=1), 40)
    assert list(map(set, chosen_words(spaces, strategy, 40))) == [set(expected)] * len(trained.topics)


def test_the_criterion_and_frequency_topic_by_topic(spaces):
    trained = spaces.trained
    found = zip(chosen_words(spaces, "paper-per-topic", 40), chosen_words(spaces, "frequent", 40), strict=True)
    for topic, (by_criterion, by_count) in zip(trained.topics, found, strict=True):
        words = trained.pair_words[pairs := trained.pairs_in(topic)]
        own, whole = spaces.topic_vectors(pairs).astype(float), spaces.global_vectors(words).astype(float)
        assert set(by_criterion) == set(best(trained, words, np.linalg.norm(own @ own.T - whole @ whole.T, axis=1), 40))
        assert by_count == best(trained, words, -trained.pair_counts[pairs], 40)


def test_the_variance_iteration_equals_a_plain_one(spaces):
    trained, shared = spaces.trained, spaces.trained.shared_words
    topics, whole = [spaces.topic_vectors(p) for p in trained.shared_pairs(shared)], spaces.global_vectors(shared)
    anchors = np.setdiff1d(shared, trained.held_out)
    for _ in range(3):
        rows = np.isin(shared, anchors)
        aligned = [space @ orthogonal_procrustes(space[rows], whole[rows])[0] for space in topics]
        anchors = best(trained, shared, np.var(aligned, axis=0).sum(axis=1), 60)
    assert set(chosen_words(spaces, "variance", 60)[0]) == set(anchors)


def test_random_anchors_follow_the_seed_and_their_vocabulary(spaces):
    shared = set(spaces.trained.shared_words)
    own, common = chosen_words(spaces, "random", 100), chosen_words(spaces, "random-shared", 100)
    assert own == chosen_words(spaces, "random", 100) != chosen_words(spaces, "random", 100, seed=1)
    assert common != chosen_words(spaces, "random-shared", 100, seed=1)
    assert set(np.concatenate(own)) - shared
    assert all(words == common[0] and set(words) <= shared for words in common)


def test_strategies_can_be_told_apart_and_listed_without_numpy():
    strategies = all_strategies()
    assert sorted(strategy.name for strategy in strategies) == sorted(NAMES)
    assert len({one.label for one in strategies}) == len({(one.colour, one.marker) for one in strategies}) == len(NAMES)
    code = "import sys, polyseme_pipelines.cli as c; c.main(['refresh', '--help']); print('numpy' in sys.modules)"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, encoding="utf-8").stdout
    assert "spanning-shared" in shown and shown.endswith("False\n")


def test_monosemous_anchors_carry_the_flag(spaces):
    flags = np.arange(len(spaces.trained.vocabulary)) % 3 == 0
    assert flags[np.concatenate(chosen_words(spaces, "monosemous", 50, monosemous=flags))].all()


def test_a_list_is_taken_in_its_order_and_in_any_case(spaces):
    trained = spaces.trained
    wanted = np.setdiff1d(trained.shared_words, trained.held_out)[::-1][:40].tolist()
    listed = [word.upper() for word in trained.vocabulary.spell([*trained.held_out, *wanted, *wanted])]
    assert chosen_words(spaces, "list", 30, words=("unheard", "<b>", *listed))[0] == wanted[:30]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"strategy": "list"}, "The anchor list is empty"),
        ({"count": 23}, "23 anchors cannot fix a rotation in 24 dimensions"),
        ({"strategy": "list", "words": ("a", "b")}, "2 anchors cannot fix"),
        ({"strategy": "list", "words": (generated.ONE_SENSE, *map(str, range(49)))}, "knows 1 of the 50 listed words"),
        ({"strategy": "monosemous"}, "--wordnet"),
    ],
)
def test_too_few_anchors_get_a_message(spaces, settings, message):
    with pytest.raises(PolysemeError, match=message):
        choose_anchors(spaces, Anchoring(**settings))


@pytest.mark.parametrize("strategy", NAMES)
def test_every_strategy_through_refresh(run, model_copy, tmp_path, write_wordnet, strategy):
    words, options = open_contents(model_copy).trained.vocabulary.words, ["--anchors", strategy]
    if strategy == "list":
        (tmp_path / "list.txt").write_text(",\r\n".join(words), encoding="utf-8-sig")
        options += ["--anchor-list", tmp_path / "list.txt"]
    if strategy == "monosemous":
        options += ["--wordnet", write_wordnet(noun={word: [n] for n, word in enumerate(words[::2])})]
    assert run("refresh", model_copy, *options, "--anchor-count", 100, "--no-map")[0] == 0
    model = open_contents(model_copy)
    anchoring = model.space.anchoring
    assert (anchoring.strategy, anchoring.count) == (strategy, 100)
    live = choose_anchors(model.space.spaces, anchoring, model.monosemous)
    assert set(model.space.anchors) == set(np.concatenate(live))
    assert len(model.senses(generated.TWO_SENSES)) == 2


def test_saving_into_a_copy_keeps_the_names_and_replaces_nothing(built_contents, tmp_path):
    anchoring = Anchoring("list", 80, centre=False, seed=3, words=("--force", *built_contents.trained.vocabulary.words))
    model = altered.edited(built_contents.realigned(anchoring), altered.topic_named(0, "Mine"))
    (taken := tmp_path / "model-list-80").mkdir()
    copy = open_contents(save_alignment_in_copy(model, tmp_path))
    assert sorted(tmp_path.iterdir()) == [taken, copy.folder]
    assert (copy.space.anchoring, copy.topic_names[0]) == (anchoring, "Mine")
    np.testing.assert_allclose(copy.space.rotations, model.space.rotations, atol=1e-4)
    assert open_contents(built_contents.folder).space.anchoring == built_contents.space.anchoring


def test_a_failed_save_gives_the_cause(built_contents, tmp_path):
    with pytest.raises(PolysemeError, match=r"not saved\. .* is not a model"):
        save_alignment(built_contents, tmp_path)
