"""A linguist's edits of senses by uses, on a word that has a fishing sense and a musical one."""

import pandas as pd
import pytest

import generated
import polyseme
from altered import edited
from polyseme.analysis.word.correcting import describe_edits, merging, moving, renaming, splitting
from polyseme.errors import PolysemeError
from polyseme.senses.finding import clustering

WORD = generated.TWO_SENSES


@pytest.fixture(scope="module")
def uses(built_model):
    return built_model.uses(WORD).fillna({"sense": 0})


def keys(rows):
    return list(zip(rows["document"], rows["start"], strict=True))


def number_of(model, label):
    return [sense.label for sense in model.senses(WORD)].index(label) + 1


def ranked(model):
    return model.polysemous(10**6).set_index("word")["senses"].get(WORD, 1)


def test_a_name_changes_nothing_else_and_an_empty_one_restores_the_label(built_model):
    model = edited(built_model, renaming(built_model, WORD, 1, "mine"))
    first, second = (sense.label for sense in built_model.senses(WORD))
    assert [sense.label for sense in model.senses(WORD)] == [first, "mine"]
    pd.testing.assert_frame_equal(model.uses(WORD), built_model.uses(WORD))
    assert edited(model, renaming(model, WORD, 1, "")).senses(WORD)[1].label == second


def test_a_merge_reaches_the_lines_and_the_ranking(built_model, uses):
    model = edited(built_model, merging(built_model, WORD, [0, 1]))
    assert [sense.count for sense in model.senses(WORD)] == [len(uses)]
    assert set(model.uses(WORD)["sense"]) == {1} and (ranked(built_model), ranked(model)) == (2, 1)


@pytest.mark.parametrize("sense", [0, 1])
def test_a_split_parts_one_sense_and_leaves_the_other(built_model, uses, sense):
    model = edited(built_model, splitting(built_model, WORD, sense))
    after = model.uses(WORD)["sense"]
    parted, left = (set(after[uses["sense"] == number + 1].dropna()) for number in (sense, 1 - sense))
    assert (len(parted), len(left), parted & left, ranked(model)) == (2, 1, set(), 3)
    assert [one.count for one in model.senses(WORD)] == after.value_counts().sort_index().tolist()


def test_splitting_a_merged_word_finds_its_senses_again(built_model, uses):
    merged = edited(built_model, merging(built_model, WORD, [0, 1]))
    assert (edited(merged, splitting(merged, WORD, 0)).uses(WORD)["sense"].fillna(0) == uses["sense"]).mean() > 0.98


def test_a_word_of_one_sense_and_a_query_can_be_split(built_model):
    for word in (generated.ONE_SENSE, "commonaa|commonab"):
        model = edited(built_model, splitting(built_model, word, 0))
        assert len(model.senses(word)) == len(built_model.senses(word)) + 1


def test_moved_lines_stay_where_they_are_put(built_model, uses):
    rows = uses[uses["sense"] == 2].head(3)
    named = edited(built_model, renaming(built_model, WORD, 0, "target"))
    model = edited(named, moving(named, WORD, keys(rows), 0))
    after = model.uses(WORD)
    assert after.loc[rows.index, ["sense", "probability"]].to_numpy().tolist() == [[number_of(model, "target"), 1]] * 3
    assert after["sense"][uses["sense"] == 2].eq(number_of(model, "target")).mean() < 0.2


def test_moved_lines_teach_the_others_and_new_text(built_model, uses):
    merged, fish = edited(built_model, merging(built_model, WORD, [0, 1])), uses["subject"] == "fish"
    model = edited(merged, moving(merged, WORD, keys(uses[fish][::8]), None, "fish"))
    followed = model.uses(WORD)["sense"].eq(number_of(model, "fish")).fillna(False)
    assert followed[fish].mean() > 0.4 and not followed[~fish].any()
    for subject, least, most in (("fish", 0.3, 1), ("music", 0, 0.01)):
        assert (
            least <= model.disambiguate(WORD, generated.sentence_about(subject))[number_of(model, "fish") - 1] <= most
        )


def test_a_sense_goes_when_all_its_lines_are_moved(built_model, uses):
    model = edited(built_model, moving(built_model, WORD, keys(uses[uses["sense"] == 2]), 0))
    assert [sense.count for sense in model.senses(WORD)] == [len(uses)]


def test_each_edit_is_undone_alone(built_model, uses):
    model = edited(built_model, name := renaming(built_model, WORD, 1, "mine"))
    model = edited(model, split := splitting(model, WORD, 0))
    model = edited(model, move := moving(model, WORD, keys(uses.head(4)), None, "moved"))
    assert [text.split()[0] for _, text in describe_edits(model, WORD)] == ["Named", "Split", "Moved"]
    for edit, count, names in ((name, 4, {"moved"}), (split, 3, {"mine", "moved"}), (move, 3, {"mine"})):
        senses = model.corrected(model.corrections.undoing(edit.id)).senses(WORD)
        assert (len(senses), {sense.label for sense in senses if sense.named}) == (count, names)


def with_three_edits(model, word, uses):
    """The fishing sense is named, the other split, and its first line moved to a sense of its own."""
    fish = uses["subject"] == "fish"
    number = int(model.uses(word)["sense"][fish].mode()[0]) - 1
    model = edited(model, renaming(model, word, number, "fish"), splitting(model, word, 1 - number))
    return edited(model, moving(model, word, keys(uses[~fish].head(1)), None, "moved"))


def check_three_edits(model, word, uses):
    labels, after, fish = (
        [sense.label for sense in model.senses(word)],
        model.uses(word)["sense"],
        uses["subject"] == "fish",
    )
    assert len(labels) == 4
    assert (labels[after[fish].mode()[0] - 1], labels[after[~fish].iloc[0] - 1]) == ("fish", "moved")


def test_edits_outlive_a_refresh(model_copy, run, uses):
    model = with_three_edits(polyseme.load(model_copy), WORD, uses)
    model.corrections.save(model_copy, model.trained.id)
    assert run("refresh", model_copy, "--encoder", "own", "--no-map")[0] == 0
    check_three_edits(polyseme.load(model_copy), WORD, uses)


def test_edits_follow_their_lines_into_other_clusters(built_model, uses, monkeypatch):
    """The query has the word's uses, but no saved senses, so they are found again with each loading."""
    query = f"{WORD}|zzzzqq"
    corrections = with_three_edits(built_model, query, uses).corrections
    monkeypatch.setattr(clustering, "FINE_CLUSTERS", 17)
    model = polyseme.load(built_model.folder)
    assert sum(len(sense.members) for sense in model.senses(query)) == 17
    check_three_edits(model.corrected(corrections), query, uses)


def test_what_cannot_be_done_says_why(built_model):
    with pytest.raises(PolysemeError, match="Choose some lines"):
        moving(built_model, WORD, [(0, 10**6)], 0)
    with pytest.raises(PolysemeError, match="two senses"):
        merging(built_model, WORD, [1, 1])
    with pytest.raises(PolysemeError, match="Only senses by uses"):
        splitting(built_model.using("topics"), WORD, 0)
