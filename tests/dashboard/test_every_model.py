"""The browsing pages on odd models, words and links, with no browser."""

import json

import numpy as np
import pytest

import generated
from browsing import shown
from polyseme.contents import open_contents
from polyseme_pipelines.build import refresh
from polyseme_pipelines.cli import main

PAGES = ["discover", "word", "context", "topics", "map", "how_it_works", "topic_pairs", "tour"]


@pytest.fixture(scope="module")
def grouped_folder(tmp_path_factory):
    """Tiny, in Chinese characters, grouped, with no titles or examples, and with a group too small for a space."""
    folder, letters = tmp_path_factory.mktemp("grouped"), {ord("a") + n: 0x4E00 + 7 * n for n in range(26)}
    rows = [
        {"text": row["text"].lower().translate(letters), "group": row["subject"]} for row in generated.documents(40)
    ]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, [*rows, {"text": "一 七", "group": "tiny"}])))
    options = ["--group-by", "group", "--tokeniser", "whitespace", "--no-text", "--dim", "8", "--epochs", "1"]
    arguments = ["build", str(folder / "rows.jsonl"), "--out", str(folder / "model"), "--no-map", "--workers", "1"]
    assert main([*arguments, *options]) == 0
    return folder / "model"


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("folder", ["built_folder", "grouped_folder"])
def test_each_page_opens_on_a_users_model(open_page, request, page, folder):
    app = open_page(page, request.getfixturevalue(folder))
    assert app.title and not app.warning


def test_a_topic_with_no_space_says_so(open_page, grouped_folder):
    topic = open_contents(grouped_folder).topic_names.index("tiny")
    assert "too little text" in shown(open_page("topics", grouped_folder, topic=str(topic)))


def test_only_a_split_by_topics_has_a_false_discovery_rate(open_page, built_folder):
    by_uses, split, whole = (
        shown(open_page("word", built_folder, word=word, by=by))
        for word, by in ((generated.TWO_SENSES, ""), (generated.TWO_SENSES, "topics"), (generated.ONE_SENSE, "topics"))
    )
    assert f"<mark>{generated.TWO_SENSES}</mark>" in split and f"<mark>{generated.TWO_SENSES}</mark>" in by_uses
    assert ["false-discovery rate" in page for page in (by_uses, split, whole)] == [False, True, False]
    assert ["two halves of the documents" in page for page in (by_uses, split)] == [True, False]


@pytest.mark.parametrize(("page", "vectors"), [("word", 0), ("word", 1), ("word", 2), ("context", 0), ("map", 1)])
def test_words_with_few_topic_vectors(open_page, demo_contents, page, vectors):
    word = demo_contents.trained.vocabulary.words[
        np.flatnonzero(np.diff(demo_contents.trained.pair_offsets) == vectors)[0]
    ]
    app = open_page(page, word=word, by="topics", mixture="true", components="5")
    assert word in shown(app) and not app.warning


@pytest.mark.parametrize(
    ("page", "query", "message"),
    [
        ("word", {"word": "pyhton"}, "Did you mean [python]"),
        ("word", {"word": "x" * 5000}, "is no part of a word"),
        ("word", {"word": "java", "beside": "zzzzqq", "components": "-3"}, "“zzzzqq” is not in this model"),
        ("map", {"word": "\0!"}, "is no part of a word"),
        ("map", {"word": "secur*"}, "one word at a time"),
        ("context", {"word2": "zzzzqq"}, "is not in this model"),
        ("topics", {"topic": "-1"}, "not one that is offered"),
        ("discover", {"topic": "²", "page": "99999", "least": "no"}, "not one that is offered"),
        ("discover", {"view": "contrast", "first": "1", "second": "1"}, "two different topics"),
        ("word", {"word": "a b c d e f"}, "at most 5 words"),
        ("word", {"word": "java mercury"}, "keeps no text"),
        ("word", {"section": "lines"}, "the demo holds none"),
        ("word", {"model": "../model"}, "names a model that is not here"),
        ("word", {"alignment": "paper"}, "makes no sense"),
        ("word", {"alignment": "best.500.centred.0"}, "is no anchor strategy"),
        ("word", {"alignment": "paper.5.centred.0"}, "cannot fix a rotation"),
        ("word", {"alignment": "list.500.centred.0"}, "The anchor list is empty"),
        ("word", {"alignment": "list.500.centred.0.0123abcd"}, "no longer on this server"),
    ],
)
def test_a_nonsensical_link_gets_a_plain_message(open_page, page, query, message):
    assert message in shown(open_page(page, **query))


def test_what_ignores_the_visitors_alignment_is_labelled(open_page):
    assert "Saved alignment" in shown(open_page("discover", by="topics", alignment="random.300.centred.0"))
    assert "Saved alignment" not in shown(open_page("discover", by="topics"))


def test_the_contrast_between_two_topics_finds_the_planted_word(open_page, built_folder):
    assert f"word={generated.TWO_SENSES}" in shown(open_page("discover", built_folder, view="contrast"))


def test_only_a_small_corpus_is_said_to_be_too_small(open_page, tiny_folder):
    def warned(folder):
        return any("Too little text" in element.value for element in open_page("topics", folder).markdown)

    assert warned(tiny_folder) and not warned(None)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ({}, "Figure 3"),
        ({"monosemous": "true"}, "Here are all of them"),
        ({"is.party": "Whig"}, "the demo holds none"),
        ({"components": "3"}, "fixed beforehand"),
        ({"beside": "island"}, "Figure 3"),
        ({"mixture": "true", "components": "3"}, "Figure 3"),
        ({"section": "anchor", "components": "3"}, "Figure 2"),
    ],
)
def test_a_parameter_opens_its_section_and_no_other(open_page, query, text):
    page = shown(open_page("word", word="java", **query))
    parts = ("Here are all of them", "fixed beforehand", "Figure 3", "Figure 2", "the demo holds none")
    assert [part for part in parts if part in page] == [text]


def test_a_map_that_is_wanted_but_missing_is_said_to_be_on_its_way(open_page, model_copy, monkeypatch):
    assert "built without a map" in shown(open_page("map", model_copy))
    monkeypatch.setattr(refresh, "finish_model", lambda folder: None)
    refresh.refresh(model_copy, {}, with_map=True)
    assert "not drawn yet" in shown(open_page("map", model_copy))


@pytest.fixture(scope="module")
def tiny_folder(tmp_path_factory):
    """3,000 words and no options, which is too little for any topic space."""
    folder = tmp_path_factory.mktemp("tiny")
    corpus = generated.write_corpus(folder / "rows.jsonl", 5)
    assert main(["build", str(corpus), "--out", str(folder / "model"), "--no-map", "--workers", "1"]) == 0
    return folder / "model"


@pytest.mark.parametrize(
    ("page", "query", "message"),
    [
        ("discover", {}, "Words with several senses"),
        ("word", {}, "ps-kwic"),
        ("word", {"section": "uses"}, "A point is a use"),
        ("word", {"section": "alignment"}, "needs topic spaces"),
        ("word", {"by": "topics"}, "kind of sense that this model lacks"),
        ("context", {"sentence": "commonaa commonab", "sentence2": "commonaa commonac"}, "needs topic spaces"),
        ("topics", {}, "needs topic spaces"),
        ("map", {}, "without a map"),
        ("how_it_works", {}, "Group the uses"),
        ("anchors", {}, "needs topic spaces"),
        ("topic_pairs", {}, "needs topic spaces"),
        ("tour", {}, "needs topic spaces"),
        ("birae", {}, "no Bi-RAE weights"),
        ("results", {}, ""),
    ],
)
def test_a_model_with_no_topic_spaces_opens_on_every_page(open_page, tiny_folder, page, query, message):
    assert message in shown(open_page(page, tiny_folder, **query))
