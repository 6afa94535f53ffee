"""The browsing pages on odd models, words and links, with no browser."""

import json

import numpy as np
import pytest

import generated
import polyseme
from polyseme.spaces.trained import Trained
from polyseme_pipelines import refresh
from polyseme_pipelines.cli import main

PAGES = ["discover", "word", "context", "topics", "map", "how_it_works"]


def shown(app):
    elements = [*app.title, *app.header, *app.markdown, *app.caption, *app.info, *app.warning]
    return "\n".join([element.value for element in elements] + [html.proto.body for html in app.get("html")])


@pytest.fixture(scope="module")
def grouped_folder(tmp_path_factory):
    """Tiny, in Chinese characters, grouped, with no titles or examples, and with a group too small for a space."""
    folder, letters = tmp_path_factory.mktemp("grouped"), {ord("a") + n: 0x4E00 + 7 * n for n in range(26)}
    rows = [
        {"text": row["text"].lower().translate(letters), "group": row["subject"]} for row in generated.documents(40)
    ]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, [*rows, {"text": "一 七", "group": "tiny"}])))
    options = ["--group-by", "group", "--tokeniser", "whitespace", "--examples", "0", "--dim", "8", "--epochs", "1"]
    arguments = ["build", str(folder / "rows.jsonl"), "--out", str(folder / "model"), "--no-map", "--workers", "1"]
    assert main([*arguments, *options]) == 0
    return folder / "model"


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("folder", ["built_folder", "grouped_folder"])
def test_each_page_opens_on_a_users_model(open_page, request, page, folder):
    app = open_page(page, request.getfixturevalue(folder))
    assert app.title and not app.warning


def test_a_topic_with_no_space_says_so(open_page, grouped_folder):
    topic = polyseme.load(grouped_folder).topic_names.index("tiny")
    assert "too little text" in shown(open_page("topics", grouped_folder, topic=str(topic)))


def test_a_users_model_shows_example_sentences_and_a_rate_only_for_a_split(open_page, built_folder):
    split, whole = (shown(open_page("word", built_folder, word=w)) for w in (generated.TWO_SENSES, generated.ONE_SENSE))
    assert f"<mark>{generated.TWO_SENSES}</mark>" in split
    assert "false-discovery rate" in split and "false-discovery rate" not in whole


@pytest.mark.parametrize("page", ["word", "context", "map"])
@pytest.mark.parametrize("vectors", [0, 1, 2])
def test_words_with_few_topic_vectors(open_page, demo, page, vectors):
    word = demo.trained.vocabulary.words[np.flatnonzero(np.diff(demo.trained.pair_offsets) == vectors)[0]]
    app = open_page(page, word=word, mixture="true", components="5")
    assert word in shown(app) and not app.warning


@pytest.mark.parametrize(
    ("page", "query", "message"),
    [
        ("word", {"word": "pyhton"}, "Did you mean [python]"),
        ("word", {"word": "x" * 5000}, "is not in this model"),
        ("word", {"word": "java", "beside": "zzzzqq", "components": "-3"}, "“zzzzqq” is not in this model"),
        ("map", {"word": "\0?!"}, "is not in this model"),
        ("context", {"word2": "zzzzqq"}, "is not in this model"),
        ("topics", {"topic": "-1"}, "not one that is offered"),
        ("discover", {"topic": "²", "page": "99999", "least": "no"}, "not one that is offered"),
        ("discover", {"view": "Between two topics", "first": "1", "second": "1"}, "two different topics"),
        ("word", {"model": "../model"}, "names a model that is not here"),
        ("word", {"alignment": "paper"}, "makes no sense"),
        ("word", {"alignment": "best.500.centred.0"}, "is no anchor strategy"),
        ("word", {"alignment": "paper.5.centred.0"}, "cannot fix a rotation"),
        ("word", {"alignment": "list.500.centred.0"}, "a link cannot carry"),
    ],
)
def test_a_nonsensical_link_gets_a_plain_message(open_page, page, query, message):
    assert message in shown(open_page(page, **query))


@pytest.mark.parametrize("page", ["discover", "map"])
def test_what_ignores_the_visitors_alignment_is_labelled(open_page, page):
    assert "Saved alignment" in shown(open_page(page, alignment="random.300.centred.0"))
    assert "Saved alignment" not in shown(open_page(page))


def test_the_contrast_between_two_topics_finds_the_planted_word(open_page, built_folder):
    assert f"word={generated.TWO_SENSES}" in shown(open_page("discover", built_folder, view="Between two topics"))


def test_only_a_small_corpus_is_said_to_be_too_small(open_page, built_folder):
    def warned(folder):
        return any("Too little text" in element.value for element in open_page("topics", folder).markdown)

    assert warned(built_folder) and not warned(None)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ({}, "Table 4"),
        ({"monosemous": "true"}, "Table 4"),
        ({"components": "3"}, "fixed beforehand"),
        ({"beside": "island"}, "Figure 3"),
        ({"mixture": "true", "components": "3"}, "Figure 3"),
        ({"section": "anchor", "components": "3"}, "Figure 2"),
    ],
)
def test_a_parameter_opens_its_section_and_no_other(open_page, query, text):
    page = shown(open_page("word", word="java", **query))
    assert [part for part in ("Table 4", "fixed beforehand", "Figure 3", "Figure 2") if part in page] == [text]


def test_a_map_that_is_wanted_but_missing_is_said_to_be_on_its_way(open_page, model_copy, monkeypatch):
    assert "built without a map" in shown(open_page("map", model_copy))
    monkeypatch.setattr(refresh, "add_map", lambda folder: None)
    refresh.refresh(model_copy, {}, with_map=True)
    assert "not drawn yet" in shown(open_page("map", model_copy))


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("discover", {"view": "contrast"}),
        ("word", {"section": "alignment"}),
        ("context", {"sentence": "bass commonaa", "sentence2": "bass commonab"}),
        ("topics", {}),
        ("how_it_works", {}),
    ],
)
def test_what_needs_topic_spaces_says_so_in_a_model_with_none(open_page, model_copy, monkeypatch, page, query):
    opened = Trained.__init__

    def open_without_pairs(trained, part):
        opened(trained, part)
        trained.pair_offsets = np.zeros_like(trained.pair_offsets)
        for name in ("pair_topics", "pair_counts", "pair_shares", "pair_capitalised"):
            setattr(trained, name, getattr(trained, name)[:0])

    monkeypatch.setattr(Trained, "__init__", open_without_pairs)
    assert "needs topic spaces" in shown(open_page(page, model_copy, **query))
