"""A simulated annotator, who knows that *bass* is a fish in the documents about fish."""

import numpy as np
import pandas as pd
import pytest

import altered
import dated
import generated
from polyseme.analysis.annotation.definitions import read_definitions
from polyseme.analysis.annotation.progress import teaching_of
from polyseme.analysis.change.comparison import compare
from polyseme.analysis.word.method import method_of
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError
from polyseme.model import Model, contents_of
from polyseme_pipelines.export.study import Study, Timelines

WORD = generated.TWO_SENSES
SENSES = {"fish": "it swims", "music": "it is low"}


@pytest.fixture(scope="module")
def contents(made_once):
    return open_contents(dated.folder(made_once))


@pytest.fixture
def model(contents):
    model = Model(altered.in_memory(contents))
    model.define(WORD, SENSES)
    return model


def answer(model, lines, annotator="AB", **more):
    return model.annotate(WORD, lines.assign(annotation=lines["subject"]), annotator, **more)


def teach(model, rounds=(10, 5, 5)):
    for count in rounds:
        answer(model, model.to_annotate(WORD, count))


def mislead(model):
    """Teaches it that every line is about fish."""
    model.annotate(WORD, model.to_annotate(WORD, 10).assign(annotation="fish"))


def overall(model):
    return model.accuracy(WORD).set_index("label").loc["all"]


def test_defined_senses_have_no_line_until_they_are_taught(model):
    assert [(one.label, one.definition, one.count) for one in model.senses(WORD)] == [
        (*one, 0) for one in SENSES.items()
    ]
    assert model.uses(WORD)["sense"].isna().all() and model.disambiguate(WORD, "bass").tolist() == [0.5, 0.5]
    assert model.shares(WORD, "year")["share"].isna().all()
    teach(model)
    uses = model.uses(WORD)
    assert (uses["label"] == uses["subject"]).mean() > 0.95 and uses["annotation"].count() == 20
    assert model.tag([generated.sentence_about("music")], WORD)["label"].tolist() == ["music"]


def test_the_first_lines_cover_the_senses_and_later_ones_are_in_doubt(model):
    first = model.to_annotate(WORD, 10)
    assert set(first["subject"]) == set(SENSES) and first.equals(model.to_annotate(WORD, 10))
    answer(model, first)
    later = model.to_annotate(WORD, 5)
    assert later["probability"].mean() < model.uses(WORD)["probability"].quantile(0.1)
    assert len(model.to_annotate(WORD, 5000).drop_duplicates(["document", "start"])) == len(model.uses(WORD)) - 10


def test_while_all_answers_are_one_sense_it_looks_elsewhere(model):
    uses = model.uses(WORD)
    model.annotate(WORD, uses[uses["subject"] == "fish"].head(12).assign(annotation="fish", asked="teach"))
    assert "music" in set(model.to_annotate(WORD, 2)["subject"])


def test_it_says_when_more_lines_stop_helping(model):
    teach(model, [1] * 10)
    assert not teaching_of(contents_of(model), WORD).settled
    teach(model, [5] * 4)
    teaching, uses = teaching_of(contents_of(model), WORD), model.uses(WORD)
    assert teaching.settled and teaching.lines.tolist() == [*range(1, 11), 15, 20, 25, 30]
    assert teaching.shares[-1] == pytest.approx(uses["sense"].value_counts(normalize=True).sort_index(), abs=1e-3)


def test_a_second_opinion_teaches_nothing_and_so_does_not_show_that_teaching_has_settled(model):
    teach(model, (10, 10))
    before = teaching_of(contents_of(model), WORD)
    answer(model, model.to_annotate(WORD, 20, again_for="CD"), "CD")
    model.annotate(WORD, model.to_annotate(WORD, 15).assign(annotation="cannot tell"))
    after = teaching_of(contents_of(model), WORD)
    assert after.lines.tolist() == [10, 20] and (after.moving, after.settled) == (before.moving, before.settled)


def test_an_annotated_line_never_changes_by_itself(model):
    uses = model.uses(WORD)
    model.annotate(WORD, wrong := uses[uses["subject"] == "fish"].head(1).assign(annotation="music"))
    teach(model, (10, 30))
    model.add_sense(WORD, "third")
    model.find_senses(WORD, senses=3)
    assert model.uses(WORD).loc[wrong.index, ["label", "probability"]].to_numpy().tolist() == [["music", 1]]


def test_none_of_these_is_learnt_and_cannot_tell_is_not(model):
    lines = model.to_annotate(WORD, 20)
    model.annotate(WORD, lines.assign(annotation=lines["subject"].replace("music", "Cannot tell")))
    assert model.uses(WORD)["sense"].isna().sum() == (lines["subject"] == "music").sum()
    model.annotate(WORD, lines.assign(annotation=lines["subject"].replace("music", "none of these")))
    uses = model.uses(WORD)
    assert (uses["sense"].isna() == (uses["subject"] == "music")).mean() > 0.9


def test_defining_again_keeps_the_lines_of_the_names_that_stay(model):
    teach(model)
    fish = next(one for one in model.senses(WORD) if one.label == "fish")
    model.define(WORD, {"Fish": "with fins", "other": ""})
    assert (model.senses(WORD)[0].id, model.senses(WORD)[0].annotated) == (fish.id, fish.annotated)
    assert set(model.annotations(WORD).query("status == 'sense replaced'")["annotation"]) == {"music"}


def test_a_check_hides_the_tag_is_even_over_periods_and_teaches_nothing(model):
    teach(model)
    before, lines = model.uses(WORD), model.to_annotate(WORD, 40, check=True, by="year", bins="25 years")
    assert not {"sense", "label", "probability"} & set(lines) and lines["annotation"].isna().all()
    assert (lines["year"] // 25).value_counts().min() >= 8 and not lines.merge(
        before.dropna(subset="annotation"), on=["document", "start"]
    ).size
    # With the three columns alone, it is still known that these lines were drawn.
    change = model.annotate(WORD, lines[["document", "start"]].assign(annotation="music"))
    after = model.uses(WORD)
    assert change.other_lines == 0 and set(model.annotations(WORD)["asked"]) == {"teach", "check"}
    pd.testing.assert_frame_equal(*(one[after["annotation"].isna()] for one in (before, after)))
    model.move(WORD, lines.head(15), "fish")
    assert model.history(WORD)["other_lines"].iloc[-1] == 0


def test_accuracy_comes_from_the_checks_alone_and_follows_later_teaching(model):
    mislead(model)
    assert overall(model)["checked"] == 0 and np.isnan(overall(model)["precision"])
    answer(model, lines := model.to_annotate(WORD, 60, check=True))
    fish, table = (lines["subject"] == "fish").sum(), model.accuracy(WORD).set_index("label")
    assert table.loc["all", ["checked", "precision"]].tolist() == pytest.approx([60, fish / 60])
    assert table["recall"].tolist()[:2] == [1, 0] and table.loc["all", "low"] < fish / 60 < table.loc["all", "high"]
    assert model.confusion(WORD).to_numpy().tolist() == [[fish, 0], [60 - fish, 0]]
    answer(
        model,
        model.annotations(WORD).query("asked == 'teach'").merge(model.uses(WORD)[["document", "start", "subject"]]),
        "",
    )
    teach(model)
    assert overall(model)["checked"] == 60 and overall(model)["precision"] > 0.9
    assert "teach" not in set(model.annotations(WORD).merge(lines[["document", "start"]])["asked"])


def test_checks_drawn_unevenly_are_weighted_by_their_groups_sizes(model):
    mislead(model)
    answer(model, model.to_annotate(WORD, 10, check=True, by="subject"))
    answer(model, model.to_annotate(WORD, 50, check=True, by="subject", where={"subject": "music"}))
    uses = model.uses(WORD).drop(
        model.uses(WORD)
        .merge(model.annotations(WORD).query("asked == 'teach'")[["document", "start", "asked"]], how="left")
        .dropna(subset="asked")
        .index
    )
    assert overall(model)["precision"] == pytest.approx((uses["subject"] == "fish").mean())


def test_checked_lines_correct_a_wrong_timeline_and_its_intervals_hold_the_truth(model):
    mislead(model)
    uses = model.uses(WORD).dropna(subset="year")
    truth = (uses["subject"] == "music").groupby(uses["year"] // 25).mean().to_numpy()

    def music():
        return model.shares(WORD, "year", bins="25 years").query("label == 'music'").head(4)

    assert set(music()["basis"]) == {"unchecked tags"} and not music()["checked"].any()
    assert not music()["share"].any() and music()[["low", "high", "per_million_low"]].isna().all(axis=None)
    answer(model, model.to_annotate(WORD, 100, check=True, by="year", bins="25 years"))
    table = music()
    assert table["uses"].tolist() == model.uses(WORD)["label"].eq("music").groupby(uses["year"] // 25).sum().tolist()
    assert set(table["basis"]) == {"corrected by checks"} and table["checked"].min() >= 20
    assert ((table["low"] <= truth) & (truth <= table["high"])).all() and np.abs(table["share"] - truth).max() < 0.25
    assert (table["per_million_low"] < table["per_million"]).all() and (table["high"] - table["low"]).max() < 0.7


def test_a_period_that_was_not_checked_is_not_vouched_for(model):
    teach(model)
    answer(model, model.to_annotate(WORD, 40, check=True, by="year", where={"year": "1900..1924"}))
    table = model.shares(WORD, "year", bins="25 years").query("sense == 1")
    widths = (table["high"] - table["low"]).to_numpy()
    assert table["checked"].tolist()[:4] == [40, 0, 0, 0] and widths[0] < 0.4 and np.isnan(widths[1:4]).all()
    assert table["basis"].tolist()[:4] == ["corrected by checks", *["unchecked tags"] * 3]
    assert table["to_check"][1:4].min() > 0 and np.isnan(overall(model)["precision"])
    study = Study(contents := contents_of(model), compare(contents, "year", bins="25 years"))
    assert "No line is checked in 1925–1949, 1950–1974, " in Timelines.of(study, [WORD]).basis
    assert "says nothing of" in method_of(contents_of(model), WORD)


def test_a_second_annotator_changes_no_line_until_it_is_settled(model):
    answer(model, model.to_annotate(WORD, 20))
    lines = model.to_annotate(WORD, 100, again_for="CD")
    assert len(lines) == 20 and lines["annotation"].isna().all() and "label" not in lines
    theirs = lines["subject"].mask(lines.index < 3, lines["subject"].map({"fish": "music", "music": "fish"}))
    assert (
        model.annotate(WORD, lines.assign(annotation=theirs.mask(lines.index == 19, "cannot tell")), "CD").other_lines
        == 0
    )
    (row,) = model.agreement(WORD).itertuples()
    assert (row.first, row.second, row.lines, row.agreed) == ("AB", "CD", 19, 16 / 19) and 0.5 < row.kappa < 0.8
    disputed = model.side_by_side(WORD).query("disputed")
    assert len(disputed) == 3 and (disputed["annotation"] == disputed["AB"]).all()
    model.annotate(WORD, disputed.assign(annotation=disputed["CD"]), "AB", settle=True)
    settled = model.side_by_side(WORD).merge(disputed[["document", "start"]])
    assert not settled["disputed"].any() and (settled["annotation"] == settled["CD"]).all()
    assert model.agreement(WORD)["agreed"].tolist() == [16 / 19] and model.to_annotate(WORD, again_for="CD").empty


def test_every_fault_is_reported_and_nothing_is_saved(model):
    lines = model.to_annotate(WORD, 4).assign(annotation=["fish", "fsh", "music", "music"])
    lines.loc[2, ["start", "before", "after"]] = lines.loc[2, "start"] + 1, "", ""
    lines.loc[3, ["before", "after"]] = "words of another corpus"
    lines = pd.concat([lines, lines.head(1).assign(annotation="music")])
    with pytest.raises(PolysemeError, match=r"“fsh”.*match no line: document \d+ at \d+, document.*two different"):
        model.annotate(WORD, lines)
    assert model.annotations().empty


def test_answers_may_be_numbers_unless_senses_are_named_by_numbers(model):
    lines = model.to_annotate(WORD, 2)
    model.annotate(WORD, lines.assign(annotation=[2.0, np.nan]))
    assert model.annotations(WORD)["annotation"].tolist() == ["music"]
    model.define(WORD, ["2", "1"])
    model.annotate(WORD, lines.assign(annotation=[1, 1]))
    assert model.uses(WORD)["annotation"].dropna().tolist() == ["1", "1"]


def test_the_method_speaks_of_one_check_in_the_singular(model):
    answer(model, model.to_annotate(WORD, 1, check=True))
    assert "1 was drawn at random" in method_of(contents_of(model), WORD)


def test_the_method_says_what_people_did_and_gives_the_encoder_version_and_seed(model, contents):
    assert "no labels" in method_of(contents, WORD) and "have not been checked" in method_of(contents, WORD)
    teach(model)
    answer(model, model.to_annotate(WORD, 30, check=True))
    said = method_of(contents_of(model), WORD)
    assert "no labels" not in said
    for part in (
        "defined by a person",
        "50 lines were annotated by AB",
        contents.senses_part.encoder_id,
        "Polyseme 0.",
        "seed 0",
    ):
        assert part in said


@pytest.mark.parametrize(
    ("typed", "senses"),
    [
        ("money: it lends\n\n river : land: low", [("money", "it lends"), ("river", "land: low")]),
        ("1. money – it lends\r\n2) well-being\tgood", [("money", "it lends"), ("well-being", "good")]),
        ("- money\n• river:land", [("money", ""), ("river", "land")]),
        (
            long := "an institution that takes deposits, and lends money",
            [("an institution that takes deposits, and", long)],
        ),
    ],
)
def test_senses_are_read_as_people_paste_them(typed, senses):
    assert read_definitions(typed) == senses


def check(model, count=20):
    lines = model.to_annotate(WORD, count, check=True)
    answer(model, lines)
    return lines


def places(lines):
    return set(zip(lines["document"], lines["start"], strict=True))


def test_checks_whose_sense_was_replaced_give_no_figure_until_they_are_answered_again(model):
    teach(model)
    lines = check(model)
    model.define(WORD, ["fish", "sound"])
    lost = lines[lines["subject"] == "music"]
    assert not model.accuracy(WORD)["checked"].any() and set(model.shares(WORD, "year")["basis"]) == {"unchecked tags"}
    assert f"{len(lost)} checked lines were answered before" in method_of(contents_of(model), WORD)
    assert not places(model.to_annotate(WORD, 200)) & places(lost)
    again = model.to_annotate(WORD, len(lost), check=True)
    assert places(again) == places(lost)

    taught = teaching_of(contents_of(model), WORD).taught
    model.annotate(WORD, again.assign(annotation="sound", asked="chosen"), "CD")
    assert teaching_of(contents_of(model), WORD).taught == taught
    assert model.accuracy(WORD)["checked"].iloc[-1] == len(lines)


def test_checks_are_asked_again_if_a_new_sense_could_have_been_their_answer(contents):
    model = Model(altered.in_memory(contents))
    first = model.senses(WORD)[0]
    lines = model.to_annotate(WORD, 12, check=True)
    model.annotate(WORD, lines.assign(annotation=[first.id] * 5 + [2] * 5 + ["none of these"] * 2), "AB")
    for change, outdated in [
        (lambda: model.rename(WORD, first, "fish"), lines[:0]),
        (lambda: model.add_sense(WORD, "beer"), lines[10:]),
        (lambda: model.split(WORD, first), lines.drop(lines.index[5:10])),
        (lambda: model.move(WORD, model.to_annotate(WORD, 3)), lines),
    ]:
        change()
        assert places(model.annotations(WORD).query("status == 'outdated'")) == places(outdated)
        assert model.accuracy(WORD)["checked"].any() == outdated.empty
        model.undo(WORD)
    model.split(WORD, first)
    model.annotate(WORD, model.to_annotate(WORD, 7, check=True).assign(annotation=first.id), "AB")
    assert model.accuracy(WORD)["checked"].iloc[-1] == 12


def test_senses_keep_their_numbers_as_their_shares_move(model):
    model.annotate(WORD, model.to_annotate(WORD, 10).assign(annotation=[1] + [2] * 9))
    fish, music = model.senses(WORD)
    assert (fish.label, music.label) == ("fish", "music") and fish.count < music.count


def test_one_person_is_never_taken_for_two(model):
    lines = model.to_annotate(WORD, 10)
    answer(model, lines, "Zo\u00eb")
    for name in ("zo\u00eb", "Zoe\u0308", ""):
        assert answer(model, lines, name).told == "Nothing was new"
    assert model.agreement(WORD).empty and model.to_annotate(WORD, 5, again_for="ZO\u00cb").empty
    other = lines[lines["subject"] == "fish"][:1].assign(annotation="music")
    assert "on 1, another's answer differs" in model.annotate(WORD, other).told


def test_accuracy_says_how_many_lines_no_check_could_reach(model):
    teach(model)
    uses = model.uses(WORD)
    year = int(uses["year"].median())
    answer(model, model.to_annotate(WORD, 10, check=True, by="year", bins=2, where={"year": f"{year}.."}))
    unreached = ((uses["year"] < year).fillna(True) & uses["annotation"].isna()).sum()
    assert set(model.accuracy(WORD)["out_of_reach"]) == {unreached} != {0}
    check(model, 1)
    assert set(model.accuracy(WORD)["out_of_reach"]) == {0}


def test_a_number_of_lines_is_whole(model):
    with pytest.raises(PolysemeError, match="whole number"):
        model.to_annotate(WORD, 2.5)
