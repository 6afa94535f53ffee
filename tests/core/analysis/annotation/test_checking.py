"""Whatever is done before, between or after checks, a figure holds the truth or is withheld."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import altered
import dated
import simulated_study
from generated import TWO_SENSES as WORD
from polyseme.analysis.annotation.accuracy import accuracy_sentence
from polyseme.analysis.annotation.answers import read_answers
from polyseme.analysis.annotation.asking import lines_to_annotate
from polyseme.analysis.annotation.checked import checked_grouping
from polyseme.analysis.annotation.drawing import recognise_checks
from polyseme.analysis.change.shares import Counts, further_checks, shares_table
from polyseme.contents import Contents, open_contents
from polyseme.corpus.grouping import Grouping
from polyseme.maths.checks import Sample
from polyseme.model import Model, contents_of
from polyseme.senses.entries.draws import draws_of
from polyseme.senses.inventory import Heading
from simulated_study import PERIODS, Study

FORMAT_3 = Path(__file__).parents[3] / "storage" / "format-3"


@pytest.fixture(scope="module")
def corpora(made_once):
    return open_contents(made_once("earlier/model", simulated_study.build_earlier)), open_contents(
        dated.folder(made_once)
    )


@pytest.fixture
def study(corpora):
    return Study(*corpora, seed=0, noise=[0.1, 0.25, 0.25])


def overall(study):
    return study.model.accuracy(WORD).iloc[-1]


def said(study):
    return accuracy_sentence(contents_of(study.model), WORD)


def places(lines):
    return set(zip(lines["document"], lines["start"], strict=True))


def test_intervals_hold_the_truth_after_random_actions(corpora):
    """`benchmarks/checking.py` has the full form, with enough studies to judge each action alone."""
    found = simulated_study.simulate(*corpora, range(10), 4)
    assert found["held"].mean() >= 0.92 and found.groupby("action")["held"].mean().quantile(0.2) >= 0.92
    assert len(found) > 300 and found["width"].median() < 0.45 and found["action"].nunique() >= 11


def test_checks_that_were_undone_with_a_merge_leave_no_figure_and_are_asked_again(corpora):
    study = Study(*corpora, seed=0, noise=[0.3] * 3)
    study.model.merge(WORD, ["fish", "music"])
    merge, lines = contents_of(study.model).word(WORD).entry.steps[-1].id, study.draw(50)
    lines = lines.assign(annotation=study.truth(lines).replace("music", "fish"))
    for row in range(50):
        study.model.annotate(WORD, lines.iloc[[row]])
    contents = contents_of(study.model)
    contents.editor().undo(contents.query(WORD), [merge], later=True)
    assert overall(study)["checked"] > 0 and np.isnan(overall(study)["precision"])
    assert said(study).startswith("There is no figure") and "nobody answered" in said(study)
    last_kept = np.flatnonzero(lines["annotation"] == "other")[-1]
    undone = lines[:last_kept].query("annotation == 'fish'")
    again = study.draw(len(undone))
    assert places(again) == places(undone)
    study.answer(again)
    assert np.isfinite(overall(study)["low"]) and "says nothing" not in said(study)


def test_new_documents_are_out_of_reach_until_further_checks_have_caught_up_with_them(study):
    study.answer(study.draw(60))
    before, old = overall(study), set(study.model.uses(WORD)["title"])
    study.rebuild()
    uses, after = study.model.uses(WORD), overall(study)
    assert before["out_of_reach"] == 0 and after["out_of_reach"] >= (~uses["title"].isin(old)).sum() > 100
    # A check of a reprint goes with the reprint.
    assert after["checked"] >= 58 and not after["high"] - after["low"] < 0.45 and "could not draw" in said(study)
    study.answer(lines := study.draw(40))
    after = overall(study)
    assert (~lines["title"].isin(old)).mean() > 0.8 and after["out_of_reach"] <= 2
    assert after["high"] - after["low"] < 0.2 and study.intervals()["held"].mean() > 0.85


def test_skipped_checks_widen_the_interval_and_come_first_but_stopping_early_skips_none(study):
    lines = study.draw(60)
    study.answer(lines[:10])
    assert "by 10 lines drawn at random and checked." in said(study) and "says nothing" not in said(study)
    hard = lines[10:-1][study.are_wrong(lines[10:-1])]
    study.answer(lines.drop(hard.index))
    skipping = overall(study)
    assert f"says nothing of {len(hard)} lines that it drew" in said(study) and study.intervals()["held"].all()
    assert places(study.draw(len(hard))) == places(hard)
    study.answer(hard)
    assert skipping["low"] < overall(study)["precision"] < skipping["precision"]
    assert overall(study)["high"] - overall(study)["low"] < skipping["high"] - skipping["low"]


@pytest.mark.parametrize("action", [Study.confirm_right_lines, Study.correct_wrong_lines])
def test_lines_that_are_chosen_and_answered_after_the_checks_bias_no_figure(corpora, action):
    found = []
    for seed in range(5):
        study = Study(*corpora, seed, noise=[0.25] * 3)
        study.answer(study.draw(100, **PERIODS))
        action(study)
        found.append(study.intervals())
    assert min(map(len, found)) >= 14 and np.mean([held for one in found for held in one["held"]]) >= 0.92


def test_further_checks_make_up_for_answers_that_were_there_at_a_draw_and_are_undone(study):
    study.confirm_right_lines()
    confirming = contents_of(study.model).word(WORD).entry.steps[-1].id
    study.answer(study.draw(30))
    contents = contents_of(study.model)
    contents.editor().undo(contents.query(WORD), [confirming])
    assert overall(study)["out_of_reach"] > 80 and not overall(study)["high"] - overall(study)["low"] < 0.4
    study.answer(study.draw(40))
    assert overall(study)["out_of_reach"] == 0 and overall(study)["high"] - overall(study)["low"] < 0.25


def test_every_sheet_has_other_lines_and_the_page_asks_none_of_them(study):
    for check in (True, False):
        sheets = [places(lines_to_annotate(contents_of(study.model), WORD, 20, check=check, sheet=True)) for _ in "ab"]
        asked = places(study.model.to_annotate(WORD, 20, check=check))
        assert len(sheets[0] | sheets[1] | asked) == 60 and asked == places(
            study.model.to_annotate(WORD, 20, check=check)
        )


def test_lines_that_nobody_drew_give_no_figure_even_if_they_are_called_checks(study):
    lines = study.model.uses(WORD).query("annotation.isna()")
    lines = lines[~study.are_wrong(lines)][:30].assign(annotation=lambda some: some["label"], asked="check")
    recognise_checks(contents := contents_of(study.model), WORD, read_answers(contents, WORD, lines, ""))
    study.model.annotate(WORD, lines)
    assert study.intervals().empty and "no record of how 30 lines" in said(study)


def test_checks_that_were_drawn_in_a_copy_of_the_model_count_when_they_come_back(study):
    visitor = Model(altered.in_memory(contents := contents_of(study.model)))
    lines = visitor.to_annotate(WORD, 30, check=True, **PERIODS).drop(index=3)
    visitor.annotate(WORD, lines := lines.assign(annotation=study.truth(lines)))
    recognise_checks(contents, WORD, read_answers(contents, WORD, lines, ""))
    study.model.annotate(WORD, lines)
    assert overall(study)["checked"] == 29 and study.model.accuracy(WORD).equals(visitor.accuracy(WORD))
    assert checked_grouping(contents_of(study.model), WORD).labels == tuple(
        visitor.shares(WORD, **PERIODS)["group"].unique()
    )


def test_doubtful_lines_are_drawn_more_often_and_reprints_no_more_than_one_document(study):
    uses, lines = study.model.uses(WORD), study.draw(60)
    reprinted = uses["title"].mode()[0]
    assert (uses["title"] == reprinted).mean() > 0.12 > 3 * (lines["title"] == reprinted).mean()
    (draw,) = (step for step in contents_of(study.model).book.draws(WORD) if step.action == "draw")
    frame = draws_of([draw])[0].frame
    sizes = [frame["size"][frame["level"] == level].max(initial=0) for level in range(3)]
    assert len(frame) == len(uses) and sizes[0] < sizes[1] < sizes[2]


def test_the_checks_that_are_advised_narrow_each_interval_as_far_as_its_documents_allow(corpora):
    study = Study(corpora[1], None, seed=1, noise=[0.1] * 3)
    for _ in range(6):
        table = study.model.shares(WORD, **PERIODS)
        if not (needed := table.query("sense == 1")["to_check"].sum()):
            break
        assert f"check about {needed} more: " in further_checks(table)
        study.answer(study.draw(needed, **PERIODS))
    assert not needed and overall(study)["checked"] < 200
    assert further_checks(table).startswith("More checks would help little. There are too few independent documents")
    assert table["to_check"].isna().equals(table["too_few_documents"])
    assert ((table["high"] - table["low"] <= 0.2) | table["too_few_documents"]).all()


def second_sense(senses, tags=None, drawn=None, **independence):
    """Its row in one group of documents with a line each. Either all are answered, or those `drawn` for a check."""
    count, sample, answered = len(senses), None, senses >= 0 if drawn is None else drawn
    if drawn is not None:
        zeros, ones, answers = np.zeros(count, int), np.ones(count), np.where(drawn, senses, -1)
        sample = Sample(4, tags, 0 * ones, tags, zeros, answers, zeros > 0, drawn, drawn.mean() * ones, ones)
    headings, classes = [Heading("a", "a"), Heading("b", "b")], np.where(answered, senses, tags if sample else 0)
    model = SimpleNamespace(corpus=SimpleNamespace(document_tokens=10 * np.arange(count + 1)))
    grouping = Grouping("year", True, ("all",), np.zeros(count, int), np.zeros(count, bool), **independence)
    return shares_table(model, Counts(headings, np.arange(count), classes, answered, None, sample), grouping).iloc[1]


def test_copies_count_as_one_in_shares_and_rates():
    """Ninety documents have one sense and ten the other, of which one is printed 101 times."""
    row = second_sense(np.repeat([0, 1], [90, 110]), originals=np.arange(200).clip(max=99))
    assert (row["uses"], row["share"], row["per_million"]) == pytest.approx((110, 0.1, 10_000))
    assert 0.04 < row["low"] < 0.1 < row["high"] < 0.2


@pytest.mark.parametrize("wrong", [0, 0.25])
def test_an_authors_documents_count_as_one_even_where_wrong_tags_hide_how_authors_differ(wrong):
    random, authors, held = np.random.default_rng(0), np.arange(1600) // 200, []
    for _ in range(100):
        senses = (random.random(1600) < random.beta(1.5, 1.5, 8)[authors]).astype(int)
        tags, drawn = senses ^ (random.random(1600) < wrong), random.permutation(1600) < 200
        rows = second_sense(senses, tags, drawn, units=200 * authors), second_sense(senses, tags, drawn)
        held.append([row["low"] <= 0.5 <= row["high"] for row in rows])
    by_authors, by_documents = np.mean(held, axis=0)
    assert by_authors >= 0.92 and by_documents < 0.7


def test_the_draw_of_format_3_is_replayed_and_saved_with_the_next(tmp_path):
    model = Model(Contents.open(shutil.copytree(FORMAT_3, tmp_path / "model")))
    before = model.accuracy(WORD)
    assert np.isfinite(before["low"].iloc[-1]) and "says nothing" not in accuracy_sentence(contents_of(model), WORD)
    lines = model.to_annotate(WORD, 5, check=True)
    assert model.accuracy(WORD).equals(before)
    model.annotate(WORD, lines.assign(annotation=lines["subject"]))
    assert model.accuracy(WORD)["checked"].iloc[-1] == 17
    contents_of(model).store.forget_groups()
    assert model.accuracy(WORD)["checked"].iloc[-1] == 17
    assert b"subject" not in contents_of(model).store.file.read_bytes()
