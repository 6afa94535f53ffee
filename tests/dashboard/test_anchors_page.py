"""The Anchors and How it works pages on odd models, lists and links, with no browser."""

import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

import altered
import generated
from browsing import shown
from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.quality import HeldOutTest
from polyseme.alignment.strategies import all_strategies, strategy_named
from polyseme.analysis.anchors.strategy_comparison import Bench, curves_through, scores_table
from polyseme.contents import Contents, open_contents
from polyseme_pipelines.anchors import saving

VIEWS = ["movement", "why", "topics", "criterion", "lists", "senses"]
NAMES = [strategy.name for strategy in all_strategies()]


def messages(app):
    return " ".join(element.value for element in (*app.warning, *app.info)).replace("\\", "").replace("\u2060", "")


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


@pytest.fixture(scope="module")
def uneven_folder(built_folder, tmp_path_factory):
    """Grouped, with a first group that has no space, and only two words held out."""
    part = altered.trained_part(built_folder)
    arrays = part.arrays | {
        "pair_topics": part.arrays["pair_topics"] + 1,
        "log_weights": part.arrays["log_weights"][:, [0, 0, 1, 2, 3]],
        "topic_use": np.append(1, part.arrays["topic_use"]),
        "held_out": part.arrays["held_out"][:2],
    }
    info = part.info | {
        "training": part.info["training"] | {"topics": 5},
        "corpus": part.info["corpus"] | {"groups": ["tiny", "a", "b", "c", "d"]},
    }
    return altered.save(replace(part, info=info, arrays=arrays), tmp_path_factory.mktemp("uneven") / "model")


@pytest.mark.parametrize("view", VIEWS)
def test_every_strategy_in_every_view_of_a_grouped_model(open_page, uneven_folder, view):
    app = open_page("anchors", uneven_folder, view=view, strategies=NAMES, centre="false")
    assert [warning.value.split(":")[0] for warning in app.warning] == ["**Monosemous", "**Your list"]
    assert "The anchor list is empty." in messages(app)
    assert len([button for button in app.button if button.label == "Use this alignment"]) == len(NAMES) - 2
    assert app.tabs[VIEWS.index(view)].children


@pytest.mark.parametrize("view", VIEWS)
def test_one_strategy_alone(open_page, built_folder, view):
    app = open_page("anchors", built_folder, view=view, strategies="paper-scaled", count="100000")
    assert not app.warning
    assert "has only" in html(app)


def test_the_scores_and_the_curve_are_the_librarys(open_page, built_contents):
    app = open_page("anchors", built_contents.folder, strategies=["paper", "random"], count="37", seed="4")
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert [trace["name"] for trace in traces] == ["5 random draws", "Paper", "Random"]
    for strategy in ("paper", "random"):
        space = built_contents.realigned(Anchoring(strategy, 37, seed=4)).space
        accuracy = HeldOutTest(space.spaces).score(space.rotations).accuracy
        assert f"{strategy_named(strategy).label}</b><b>{accuracy:.1%}" in html(app)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"count": "5"}, "5 anchors cannot fix a rotation in 24 dimensions"),
        ({"count": "0"}, "at least 1"),
        ({"count": "²"}, "is not one that is offered"),
        ({"count": "9" * 5000}, "is not one that is offered"),
        ({"strategies": ["paper", "<b>"]}, "not offered here"),
        ({"strategies": "Paper"}, "not offered here"),
        ({"strategies": "list", "list": "0123"}, "no longer on this server"),
        ({"strategies": ""}, "Choose two or more"),
        ({"view": "topics", "topic": "99"}, "is not one that is offered"),
        ({"seed": "inf"}, "is not one that is offered"),
        ({"words": "zzzzqq"}, "Type a word"),
    ],
)
def test_a_nonsensical_link_gets_a_plain_message(open_page, built_folder, query, message):
    assert message in messages(open_page("anchors", built_folder, **query))


def test_bad_lists_get_a_message_and_a_good_one_a_score(open_page, built_contents):
    app = open_page("anchors", built_contents.folder, strategies=["paper", "list"])
    for text, message in (
        (" ,;\n", "The anchor list is empty."),
        ("a b a", "2 anchors cannot fix a rotation in 24 dimensions"),
        (" ".join(f"zq{number}" for number in range(99)), "knows 0 of the 99 listed words"),
    ):
        assert message in messages(app.text_area[0].set_value(text).run())
    app.text_area[0].set_value(", ".join(built_contents.trained.vocabulary.words).upper()).run()
    assert not app.warning and not app.exception
    assert app.button(key="use-list").click().run().button(key="use-list").label == "In use"


def test_a_list_with_ranks_and_quotes_scores_as_a_clean_one_and_is_accounted_for(open_page, built_contents):
    app, words = open_page("anchors", built_contents.folder, strategies="list"), built_contents.vocabulary.words[:90]
    clean = app.text_area[0].set_value(" ".join(words)).run().subheader[0].value
    pasted = "\n".join(f"{rank}\t‘{word}’" for rank, word in enumerate([*words, "zzzzqq"], 1))
    assert app.text_area[0].set_value(pasted).run().subheader[0].value == clean
    assert "Not in the model: 1 · A number: 91" in app.expander[0].label


def test_a_table_gives_all_its_words_until_a_column_is_unticked(open_page, built_contents):
    app, words = open_page("anchors", built_contents.folder, strategies="list"), built_contents.vocabulary.words[:80]
    clean = app.text_area[0].set_value(" ".join(words)).run().subheader[0].value
    ranked = "\n".join(f"{n + 1}\t{words[n]}\t{n + 41}\t{words[n + 40]}" for n in range(40))
    assert app.text_area[0].set_value(ranked).run().subheader[0].value == clean and "80 words taken" in html(app)
    app.query_params["columns"] = "3"
    assert f"40 words taken:</b> {words[40]}," in html(app.run())


def test_every_point_says_why_a_short_list_has_several_rows(built_contents):
    bench, words = Bench(built_contents, True), tuple(built_contents.vocabulary.words[:60])
    best, listed = (bench.trial(one) for one in (Anchoring("frequent", 50), Anchoring("list", 50, words=words)))
    rows = scores_table(curves_through(bench, [best, listed]), best).query("Strategy == 'Your list'")
    assert rows["Most anchors"].duplicated().any()
    assert rows["Anchors asked for"].is_unique
    assert rows["Most anchors of Most frequent"].max() > rows["Most anchors"].max()


def test_the_choices_go_with_an_alignment_that_is_saved_in_a_copy(open_page, built_folder, tmp_path, monkeypatch):
    copy = tmp_path / "models" / "copy"
    monkeypatch.setattr(saving, "save_alignment_in_copy", lambda *_: shutil.copytree(built_folder, copy))
    monkeypatch.setattr(Contents, "is_demo", property(lambda model: model.folder == built_folder.resolve()))
    chosen = {"strategies": ["paper", "variance"], "count": "50"}
    app = open_page("anchors", built_folder, alignment="paper.50.centred.0", **chosen)
    opening = next(button for button in app.button if button.label.startswith("Save in a copy"))
    opening.click().run()
    # A browser would run the dialog alone.
    for button in app.button:
        if button.label.startswith("Save"):
            button.click()
    assert app.run().query_params == chosen | {"model": "copy"}


def test_nobody_can_save_on_a_shared_server(open_page, built_folder):
    def can_save(host):
        app = open_page("anchors", built_folder, host, alignment="paper.50.centred.0")
        return any(button.label.startswith("Save") for button in app.button)

    assert can_save("127.0.0.1") and not can_save("0.0.0.0")


def test_a_model_with_no_held_out_words(open_page, built_folder, tmp_path):
    part = altered.trained_part(built_folder)
    folder = altered.save(replace(part, arrays=part.arrays | {"held_out": np.zeros(0, int)}), tmp_path / "bare")
    assert "Too few words occur in every topic" in messages(open_page("anchors", folder))
    assert len(open_page("how_it_works", folder).header) >= 5


@pytest.mark.parametrize("word", [generated.TWO_SENSES, generated.ONE_SENSE, "fishab", "zzzzqq"])
def test_the_five_steps_follow_a_word_of_the_loaded_model(open_page, uneven_folder, word):
    app, model = open_page("how_it_works", uneven_folder, word=word), open_contents(uneven_folder)
    assert [header.value[0] for header in app.header[:5]] == list("12345")
    assert f"{len(model.trained.vocabulary):,} words" in html(app) and "5 groups" in html(app)
    if word in model.vocabulary:
        labels = [sense.label for sense in model.senses(word)]
        assert labels and all(label in re.sub("<.*?>", "", html(app)) for label in labels)


def test_a_word_with_no_topic_vector_is_not_followed(open_page, demo_contents):
    rare = demo_contents.trained.vocabulary.words[np.flatnonzero(np.diff(demo_contents.trained.pair_offsets) == 0)[0]]
    app = open_page("how_it_works", word=rare)
    assert "has no topic vectors" in messages(app) and len(app.header) >= 5


def test_the_reasons_say_whether_anchors_keep_one_meaning_or_why_that_is_unknown(
    open_page, built_folder, format_1_copy
):
    answered, unknown = (shown(open_page("anchors", folder, view="why")) for folder in (built_folder, format_1_copy))
    assert "All words that every topic has" in answered and "a strategy's anchors change sense\n- " in answered
    assert "which this model has not saved" in unknown and "Coverage" in unknown
