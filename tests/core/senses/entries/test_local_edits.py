"""An edit moves the lines that it is about, and no others."""

import shutil
from random import Random

import pandas as pd
import pytest

import altered
import generated
import polyseme
from polyseme.analysis.annotation.progress import teaching_of
from polyseme.analysis.word.forms import found_forms
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError
from polyseme.model import Model, contents_of
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.verdicts import LocatedEntry
from polyseme.storage.cache import CACHE_VARIABLE

WORD = generated.TWO_SENSES
KEY = ["document", "start"]


@pytest.fixture
def example(read_example_folder):
    return Model(altered.in_memory(open_contents(read_example_folder)))


def tags(model, word):
    """Each line's sense by its id, or ""."""
    ids = dict(enumerate((sense.id for sense in model.senses(word)), start=1))
    return model.uses(word)["sense"].map(ids).fillna("")


@pytest.mark.parametrize("doubt", ["min", "median", "max"])
def test_confirming_a_right_line_changes_no_other(example, doubt):
    uses, before = example.uses("welfare").dropna(subset="sense"), tags(example, "welfare")
    line = uses.loc[[(uses["probability"] - uses["probability"].agg(doubt)).abs().idxmin()]]
    assert before.nunique() > 1
    assert example.annotate("welfare", line.assign(annotation=line["label"])).other_lines == 0
    assert tags(example, "welfare").equals(before)


def test_a_merge_takes_no_line_from_another_sense(example):
    example.find_senses("interest", senses=4)
    before, (*others, first, second) = tags(example, "interest"), [sense.id for sense in example.senses("interest")]
    example.merge("interest", [first, second])
    assert others and tags(example, "interest").equals(before.replace(second, first))


def test_names_that_stay_keep_their_lines_and_one_answer_does_not_take_them_all(model, uses):
    before = tags(model, WORD)
    first, second = model.define(WORD, {sense.label: "as before" for sense in model.senses(WORD)})
    assert tags(model, WORD).equals(before)
    model.annotate(WORD, uses[before == second.id].head(1).assign(annotation=first.id))
    assert (tags(model, WORD)[before == second.id] == second.id).mean() > 0.7


def test_the_tags_do_not_depend_on_the_cache(read_example_folder, tmp_path, monkeypatch):
    folder = shutil.copytree(read_example_folder, tmp_path / "model")
    model = polyseme.load(folder)
    model.move("afford", model.uses("afford").head(3), name="moved")
    before = model.uses("afford")
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "empty"))
    pd.testing.assert_frame_equal(polyseme.load(folder).uses("afford"), before, atol=0.01)
    assert list((tmp_path / "empty").rglob("*.sqlite"))


def test_a_sentences_tag_depends_on_the_sentence(example):
    sentences = ["We cannot afford it.", "The law affords no relief.", "Forts afford some protection to trade."]
    alone = pd.concat([example.tag([sentence], "{afford}") for sentence in sentences], ignore_index=True)
    together = example.tag([*sentences, *[f"They afford {number}." for number in range(498)]], "{afford}")
    assert len(together) == 501
    pd.testing.assert_frame_equal(together[["sense", "probability"]][:3], alone[["sense", "probability"]], atol=0.01)


@pytest.mark.parametrize("written", [True, False])
def test_reading_closely_twice_is_the_same_as_once(example_folder, encoder, written):
    model = Model(altered.in_memory(open_contents(example_folder)))
    if written:
        model.define("afford", {"provide": "to give or supply", "spare": "to have enough money for"})
    once = [sense.id for sense in model.find_senses("afford", encoder="pretrained")]
    model.annotate("afford", model.to_annotate("afford", 5, check=True).assign(annotation=once[0]))
    steps, before = len(model.history("afford")), model.accuracy("afford")
    assert [sense.id for sense in model.find_senses("afford", encoder="pretrained")] == once
    assert len(model.history("afford")) == steps and model.accuracy("afford").equals(before)
    assert before["checked"].iloc[-1] == 5 and (len(once) == 2 or not written)


def test_answers_that_are_redone_after_a_merge_come_back_under_the_merged_sense(model, uses):
    first, second = model.senses(WORD)
    model.rename(WORD, first, "both")
    model.annotate(WORD, uses.head(15).assign(annotation=second.id))
    model.undo(WORD)
    model.merge(WORD, [first, second])
    model.redo(WORD)
    assert model.annotations(WORD)["annotation"].tolist() == ["both"] * 15


def test_teaching_shows_the_present_shares_after_a_merge_or_an_undoing(model, uses):
    def shares_agree():
        shown = teaching_of(contents_of(model), WORD).shares[-1]
        return shown == pytest.approx([sense.share for sense in model.senses(WORD)], abs=1e-3)

    first, _ = model.senses(WORD)
    model.move(WORD, uses[uses["sense"] == 1][::4], name="moved")
    model.annotate(WORD, uses[uses["sense"] == 2].head(2).assign(annotation=first.id))
    model.split(WORD, first)
    assert shares_agree()
    model.merge(WORD, [2, 3])
    assert shares_agree()
    model.undo(WORD, model.history(WORD)["step"][0], later=True)
    assert shares_agree()


@pytest.mark.parametrize("wide", ["fisha*", "fishab|fishac|fishad", "fishab|fishac"])
def test_a_narrower_query_takes_the_entry_along(model, wide):
    model.move(wide, model.uses(wide)[::9], name="moved")
    narrow = found_forms(contents_of(model), wide, 1)[0][0].without
    lines = model.uses(narrow).merge(model.uses(wide), on=KEY)
    assert 0 < len(lines) < len(model.uses(wide))
    assert lines["label_x"].equals(lines["label_y"]) and "moved" in set(lines["label_x"])


def test_a_renaming_with_a_merge_is_saved_whole_or_not_at_all(model):
    contents, (first, second) = contents_of(model), (sense.id for sense in model.senses(WORD))
    with pytest.raises(PolysemeError, match="two senses"):
        contents.editor().rename_and_merge(contents.query(WORD), {first: ("mine", None)}, [first])
    assert model.entries().empty
    contents.editor().rename_and_merge(contents.query(WORD), {first: ("mine", None)}, [first, second])
    assert [sense.label for sense in model.senses(WORD)] == ["mine"]


@pytest.mark.parametrize("seed", range(6))
def test_each_of_some_random_edits_moves_only_what_it_should(model, seed):
    random, word = Random(seed), "bass|lawab|starab"
    model.find_senses(word, senses=4)
    lines = model.uses(word)
    for turn in range(14):
        before, senses = tags(model, word), [sense for sense in model.senses(word) if sense.count]
        one, other = random.choice(senses), random.choice(senses)
        free = lines[model.uses(word)["annotation"].isna() & (before == one.id)]
        some = free.sample(min(3, len(free)), random_state=turn)
        edit = random.choice(["rename", "merge", "split", "confirm", "check", "add", "define", "move"])
        expected = before
        if edit == "rename":
            model.rename(word, one, f"name {turn}")
        elif edit == "merge" and one.id != other.id:
            model.merge(word, [one, other])
            expected = before.replace(other.id, one.id)
        elif edit == "split" and one.count > 60:
            model.split(word, one)
            (new,) = set(after := tags(model, word)) - set(before)
            expected = before.mask((after == new) & (before == one.id), new)
        elif edit == "confirm" and len(some):
            model.annotate(word, some.head(1).assign(annotation=one.id))
            assert (tags(model, word) != before).mean() <= 0.01
            continue
        elif edit == "check":
            checks = model.to_annotate(word, 3, check=True)
            model.annotate(word, checks.assign(annotation=other.id))
            expected = before.mask(lines.set_index(KEY).index.isin(checks.set_index(KEY).index), other.id)
        elif edit == "add":
            model.add_sense(word, f"added {turn}", "with no lines")
        elif edit == "define":
            model.define(word, [*(sense.label for sense in model.senses(word)), f"defined {turn}"])
        elif edit == "move" and len(some) and one.id != other.id:
            model.move(word, some, other)
            after = tags(model, word)
            assert (after[some.index] == other.id).all() and (after[before == other.id] == other.id).mean() > 0.97
            model.undo(word)
            assert tags(model, word).equals(before)
            model.redo(word)
            expected = after
        assert tags(model, word).equals(expected), edit


@pytest.mark.parametrize("seed", range(4))
def test_an_entry_that_goes_on_from_the_last_is_as_one_made_afresh(model, seed):
    random, lines = Random(seed), model.uses(WORD).head(12)
    model.define(WORD, ["a", "b"])
    for turn in range(30):
        labels = [sense.label for sense in model.senses(WORD)]
        edit = random.choice(["answer"] * 5 + ["check", "settle", "add", "define", "undo"])
        if edit == "add":
            model.add_sense(WORD, f"added {turn}")
        elif edit == "define":
            model.define(WORD, [labels[0], f"defined {turn}"])
        elif edit == "undo" and len(contents_of(model).word(WORD).entry.steps) > 2:
            model.undo(WORD)
        else:
            some = model.to_annotate(WORD, 2, check=True) if edit == "check" else lines.sample(2, random_state=turn)
            answered = some.assign(annotation=random.choice([*labels, "cannot tell"]))
            model.annotate(WORD, answered, random.choice("AB"), settle=edit == "settle")
        located = contents_of(model).word(WORD).located
        entry = Entry.of(located.entry.steps)
        afresh = LocatedEntry(entry, {key.id: key.code for key in entry.keys})
        assert (located.entry.senses, located.entry.annotations) == (entry.senses, entry.annotations)
        assert (located.codes, located.to_check_again) == (afresh.codes, afresh.to_check_again)
        assert list(located.verdicts.items()) == list(afresh.verdicts.items())
