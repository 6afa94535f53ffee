"""A linguist's changes to an entry, on a word that has a fishing sense and a musical one."""

import gc
import weakref

import pandas as pd
import pytest

import altered
import generated
import polyseme
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError
from polyseme.model import Model, contents_of
from polyseme.senses.editing.editor import RestingStepsError

WORD = generated.TWO_SENSES


def labels(model, word=WORD):
    return [sense.label for sense in model.senses(word)]


def ids(model, word=WORD):
    return [sense.id for sense in model.senses(word)]


def ranked(model):
    return model.polysemous(10**6).set_index("word")["senses"].get(WORD, 1)


def test_a_name_changes_nothing_else_and_an_empty_one_restores_the_label(model, built_model, uses):
    first, second = labels(model)
    assert model.rename(WORD, 2, "mine", "as I see it").other_lines == 0
    assert (labels(model), ids(model)) == ([first, "mine"], ids(built_model))
    for old, new in zip(built_model.senses(WORD), model.senses(WORD), strict=True):
        assert (old.count, old.support, old.neighbours[:3]) == (new.count, new.support, new.neighbours[:3])
    pd.testing.assert_frame_equal(model.uses(WORD).drop(columns="label"), uses.drop(columns="label"), atol=2e-4)
    model.rename(WORD, "MINE", "")
    assert (model.senses(WORD)[1].label, model.senses(WORD)[1].definition) == (second, "as I see it")


def test_a_merge_reaches_the_lines_and_the_ranking_and_says_how_many_moved(model, built_model, uses):
    change = model.merge(WORD, ids(model)[::-1])
    assert [(sense.id, sense.count) for sense in model.senses(WORD)] == [(ids(built_model)[1], len(uses))]
    assert set(model.uses(WORD)["sense"]) == {1} and (ranked(built_model), ranked(model)) == (2, 1)
    assert change.other_lines == (uses["sense"].fillna(0) != 2).sum()


@pytest.mark.parametrize("sense", [1, 2])
def test_a_split_parts_one_sense_and_leaves_the_other(model, built_model, uses, sense):
    model.split(WORD, sense)
    after = model.uses(WORD)["sense"]
    parted, left = (set(after[uses["sense"] == number].dropna()) for number in (sense, 3 - sense))
    assert (len(parted), len(left), parted & left, ranked(model)) == (2, 1, set(), 3)
    assert [one.count for one in model.senses(WORD)] == after.value_counts().sort_index().tolist()
    assert set(ids(built_model)) < set(ids(model)) and len(set(labels(model))) == 3


def test_splitting_a_merged_word_finds_its_senses_again(model, uses):
    model.merge(WORD, [1, 2])
    model.split(WORD, 1)
    assert (model.uses(WORD)["sense"].fillna(0) == uses["sense"].fillna(0)).mean() > 0.98


@pytest.mark.parametrize("word", [generated.ONE_SENSE, "commonaa|commonab"])
def test_a_word_of_one_sense_and_a_query_can_be_split(model, built_model, word):
    model.split(word, 1)
    assert len(model.senses(word)) == len(built_model.senses(word)) + 1


def test_moved_lines_stay_where_they_are_put_and_a_few_take_few_along(model, uses):
    rows = uses[uses["sense"] == 2].head(3)
    model.rename(WORD, 1, "target")
    change = model.move(WORD, rows, "target")
    after = model.uses(WORD)
    assert (
        after.loc[rows.index, ["label", "annotation", "probability"]].to_numpy().tolist() == [["target"] * 2 + [1]] * 3
    )
    assert after["label"][uses["sense"] == 2].eq("target").mean() < 0.2
    assert change.other_lines == (after["sense"].fillna(0) != uses["sense"].fillna(0)).sum() - 3


def test_moved_lines_teach_the_others_and_new_text(model, uses):
    fish = uses["subject"] == "fish"
    model.merge(WORD, [1, 2])
    model.move(WORD, uses[fish][::8], name="fish")
    followed = model.uses(WORD)["label"].eq("fish")
    assert followed[fish].mean() > 0.4 and not followed[~fish].any()
    tagged = model.tag([generated.sentence_about(subject) for subject in ("fish", "music")], WORD)
    assert tagged["label"].eq("fish").tolist() == [True, False]


def test_a_sense_goes_when_all_its_lines_are_moved(model, uses):
    model.rename(WORD, 2, "going")
    model.move(WORD, uses[uses["sense"].fillna(2) == 2], 1)
    assert [sense.count for sense in model.senses(WORD)] == [len(uses)]


def test_a_new_sense_goes_when_its_lines_are_moved_back(model, built_model, uses):
    rows = uses[uses["sense"] == 1].head(14)
    model.move(WORD, rows, name="new")
    assert "new" in labels(model)
    model.move(WORD, rows, ids(built_model)[0])
    assert ids(model) == ids(built_model)


def test_a_name_goes_with_its_sense_when_the_move_is_undone(model, built_model, uses):
    model.move(WORD, uses[uses["sense"] == 1].head(14))
    (new,) = set(ids(model)) - set(ids(built_model))
    model.rename(WORD, new, "mine")
    move = model.history(WORD)["step"][0]
    with pytest.raises(RestingStepsError, match=r"Named .* “mine”"):
        model.undo(WORD, move)
    assert "mine" in labels(model)
    model.undo(WORD, move, later=True)
    pd.testing.assert_frame_equal(model.uses(WORD), uses)
    assert model.history(WORD)["undone"].tolist() == [True, True] and model.entries().empty
    model.redo(WORD)
    assert {sense.id: sense.label for sense in model.senses(WORD)}[new] == "mine"


@pytest.mark.parametrize("half", ["kept", "new"])
def test_undoing_a_split_whose_half_was_merged_gives_the_two_original_senses(model, built_model, uses, half):
    first, second = ids(model)
    model.split(WORD, first)
    (new,) = set(ids(model)) - {first, second}
    model.merge(WORD, [first if half == "kept" else new, second])
    model.undo(WORD, model.history(WORD)["step"][0], later=True)
    assert ids(model) == [first, second]
    pd.testing.assert_frame_equal(model.uses(WORD), uses)


def test_a_change_that_nothing_rests_on_is_undone_alone(model, uses):
    first, second = ids(model)
    model.rename(WORD, second, "mine")
    model.split(WORD, first)
    model.move(WORD, uses.head(4), name="moved")
    for step, count, names in zip(
        model.history(WORD)["step"], (4, 3, 3), ({"moved"}, {"mine", "moved"}, {"mine"}), strict=True
    ):
        model.undo(WORD, step)
        senses = model.senses(WORD)
        assert (len(senses), {sense.label for sense in senses if sense.named}) == (count, names)
        model.redo(WORD, step)


def test_a_redo_that_no_longer_fits_is_refused(model):
    first, second = ids(model)
    model.rename(WORD, first, "stays")
    model.rename(WORD, second, "gone")
    model.undo(WORD)
    model.merge(WORD, [first, second])
    with pytest.raises(PolysemeError, match="no longer has"):
        model.redo(WORD)
    assert labels(model) == ["stays"]


def test_a_sense_is_named_by_its_id_after_another_writer_has_reordered_them(model):
    other, (first, second) = Model(contents_of(model)), model.senses(WORD)
    while ids(other)[0] == first.id:
        other.split(WORD, first)
    assert ids(model)[:2] == [second.id, first.id]
    model.rename(WORD, first, "mine")
    assert labels(other)[:2] == [second.label, "mine"]


def test_a_wider_query_takes_the_entry_along_and_changes_it(model, uses):
    wider, rows = f"{WORD}|fishab", uses[uses["sense"] == 1].head(5)
    model.move(WORD, rows, name="moved")
    own, lines = model.uses(WORD), model.uses(wider)
    assert set(ids(model, wider)) == set(ids(model))
    assert (lines[lines["form"] == WORD]["annotation"] == "moved").sum() == 5
    assert (lines[lines["form"] == WORD]["label"].fillna("").to_numpy() == own["label"].fillna("")).mean() > 0.95
    model.rename(wider, "moved", "renamed")
    assert "renamed" in labels(model) and model.entries()["word"].tolist() == [WORD]


def test_an_annotation_shows_in_any_query_that_finds_its_line(model):
    model.rename("fishab", 1, "its own")
    model.find_senses(wider := f"{WORD}|fishab")
    lines = model.uses(wider)
    model.move(wider, lines[lines["form"] == "fishab"].head(2), name="moved")
    assert model.uses("fishab")["annotation"].dropna().tolist() == ["moved"] * 2
    assert model.annotations("fishab")["query"].tolist() == [wider] * 2
    assert labels(model, "fishab") == ["its own"]


def test_a_pattern_does_not_take_the_entry_of_one_of_its_many_words(model, built_model):
    model.rename("fishab", 1, "mine")
    assert labels(model, "fish*") == labels(built_model, "fish*")


def test_a_new_draft_keeps_what_people_named_and_annotated(model, uses):
    fish = uses[uses["subject"] == "fish"]
    model.rename(WORD, int(fish["sense"].mode()[0]), "fish")
    model.move(WORD, uses[uses["subject"] == "music"].head(1), name="stray")
    senses = model.find_senses(WORD, senses=4)
    after = model.uses(WORD)
    assert len(senses) == 5 and set(after["subject"][after["label"] == "fish"]) == {"fish"}
    assert after["label"][after["annotation"].notna()].tolist() == ["stray"]
    model.undo(WORD)
    assert len(model.senses(WORD)) == 3


def test_senses_that_a_person_owns_are_not_weak_and_have_one_label_everywhere(model, uses):
    model.move(WORD, uses.head(2))
    senses = model.senses(WORD)
    assert not any(sense.weak for sense in senses)
    assert set(model.uses(WORD)["label"].dropna()) == set(model.shares(WORD, "subject")["label"]) == set(labels(model))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model: model.move(WORD, pd.DataFrame({"document": [0], "start": [10**6]}), 1), "match no line"),
        (lambda model: model.merge(WORD, [1, 1]), "two senses"),
        (lambda model: model.rename(WORD, 3, "x"), "no sense “3”"),
        (lambda model: model.rename(WORD, 1, "x" * 81), "at most 80"),
        (lambda model: model.rename(WORD, 1, model.senses(WORD)[1].label.upper()), "already"),
        (lambda model: model.rename(WORD, 1, "Cannot tell"), "an answer of its own"),
        (lambda model: model.define(WORD, ["a", "A"]), "a name of its own"),
        (lambda model: model.undo(WORD), "no such change"),
        (lambda model: model.rename("basss", 1, "x"), "not in the model"),
    ],
)
def test_what_cannot_be_done_says_why_and_saves_nothing(model, change, message):
    with pytest.raises(PolysemeError, match=message):
        change(model)
    assert model.entries().empty


def test_the_demo_can_be_renamed_and_merged_but_is_never_written(encoder, tmp_path):
    demo = polyseme.load()
    counts = [sense.count for sense in demo.senses("java")]
    with pytest.warns(UserWarning, match="lost when this program ends"):
        demo.rename("java", 2, "island")
    demo.copy(tmp_path / "mine").rename("java", 1, "coffee")
    assert labels(polyseme.load(tmp_path / "mine"), "java")[:2] == ["coffee", "island"]
    with pytest.raises(PolysemeError, match="exists already"):
        demo.copy(tmp_path / "mine")
    assert [(sense.label, sense.count) for sense in demo.senses("java")][1] == ("island", counts[1])
    assert demo.tag(["Volcanoes cover most of Java, an island of Indonesia."], "java")["label"].tolist() == ["island"]
    demo.merge("java", [1, 2])
    assert (demo.senses("java")[0].label, demo.senses("java")[0].count) == (
        "island",
        pytest.approx(sum(counts[:2]), 1e-3),
    )
    assert not list(demo.folder.glob("entries*")) and labels(polyseme.load(), "java")[1] != "island"
    with pytest.raises(PolysemeError, match="does not keep its corpus's text"):
        demo.split("java", 1)


def test_a_dropped_model_lets_go_of_its_files_at_once(model_copy, uses):
    gc.collect()
    gc.disable()
    try:
        model = polyseme.load(model_copy)
        model.move(WORD, uses.head(2), name="moved")
        model.uses(f"{WORD}|fishab"), model.to_annotate(WORD), model.polysemous(), model.senses(WORD, by="topics")
        held = [weakref.ref(one) for one in (contents_of(model).corpus, contents_of(model).trained)]
        del model
        assert [one() for one in held] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize("confirmed", [0, 8])
def test_correcting_a_senses_wrong_lines_leaves_its_right_ones(read_example_folder, confirmed):
    model = Model(altered.in_memory(open_contents(read_example_folder)))
    uses = model.uses("interest")
    money = (uses["before"].str[-60:] + uses["after"].str[:60]).str.contains("per cent|debt|bond|loan|rates|pay")
    right = model.senses("interest")[uses["sense"][money].mode()[0] - 1]
    wrong, others = (uses[(uses["label"] != right.label) & lines] for lines in (money, ~money))
    model.move("interest", pd.concat([wrong, uses[uses["label"] == right.label][:confirmed]]), right)
    assert len(wrong) > 10 and (model.uses("interest")["label"][others.index] == right.label).mean() < 0.25
