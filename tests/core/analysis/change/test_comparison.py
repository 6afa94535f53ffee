"""What counts as one in a comparison: near copies, authors and passages."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import generated
import polyseme
from in_process import take_over_builds
from polyseme.analysis.change import changes
from polyseme.analysis.change.comparison import compare
from polyseme.analysis.change.design import Design, design_of
from polyseme.analysis.change.word_change import MEANING, SUBJECT, ReadUses, measure_change
from polyseme.contents import open_contents
from polyseme.corpus.grouping import group_documents
from polyseme.corpus.stream import Uses
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import unit
from polyseme.model import contents_of
from polyseme.senses.drafts import survey

TEXTS, VERSIONS = 80, 4


def table():
    """Each text is in four versions, one after the other, with a word changed in every sentence."""
    random, rows = np.random.default_rng(0), []
    for one in generated.documents(TEXTS):
        for _ in range(VERSIONS):
            words = np.array(one["text"].split()[:240], object)
            words[np.arange(20) * 12 + random.integers(1, 11, 20)] = "misprint"
            rows.append({"text": " ".join(words), "subject": one["subject"]})
    number, text = np.arange(len(rows)), np.arange(len(rows)) // VERSIONS
    columns = {f"deal {seed}": random.permutation(number) % 2 for seed in range(10)}
    columns |= {"half": text // 40, "Author": text // 10, "shelf": [f"s{one}" for one in text // 20]}
    # Each author has a career of two decades, which overlaps with the next one's.
    columns |= {"author_age": text // 20, "year": 1900 + text // 10 * 10 + text % 10 * 2}
    columns |= {"reprinted": 2000 - number % VERSIONS, "stripe": text % 2, "first": text < 10}
    return pd.DataFrame(rows).assign(**columns)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """It marks no copies, as a model of an earlier format would not."""
    pytest.importorskip("numba")
    with pytest.MonkeyPatch.context() as patch:
        take_over_builds(patch)
        options = {"dim": 16, "epochs": 3, "map": False, "workers": 1, "keep_repeats": True}
        return polyseme.build(table(), tmp_path_factory.mktemp("versions") / "model", group_by="subject", **options)


def test_near_copies_dealt_at_random_seldom_yield_a_finding(model, monkeypatch):
    monkeypatch.setattr(survey, "MOST_WORDS", 150)
    tables = [model.changes(f"deal {seed}", explain=0) for seed in range(10)]
    assert sum(changes.count_findings(one) > 0 for one in tables) <= 2
    assert "near copies (240 of the documents) count as one" in tables[0].attrs["independence"]


def test_a_model_that_did_not_record_its_near_copies_finds_them(model):
    earlier = open_contents(model.folder)
    recorded = earlier.parts["corpus"].arrays.pop("originals")
    assert (
        earlier.corpus.originals.tolist()
        == recorded.tolist()
        == np.repeat(np.arange(TEXTS) * VERSIONS, VERSIONS).tolist()
    )


def test_one_version_is_counted_in_the_earliest_period_or_any_category(model):
    contents = contents_of(model)
    assert design_of(contents.corpus, compare(contents, "reprinted")).sizes.tolist() == [TEXTS, 0, 0, 0]
    sizes = design_of(contents.corpus, compare(contents, "reprinted", dates="categories")).sizes
    assert sizes.sum() == TEXTS and sizes.min() > 10


@pytest.mark.parametrize(
    ("by", "given", "taken"),
    [
        ("half", None, "Author"),
        ("half", "documents", None),
        ("half", "shelf", "shelf"),
        ("year", None, "Author"),
        ("stripe", None, None),
        ("reprinted", None, None),
        ("Author", None, None),
    ],
)
def test_a_column_of_people_who_go_with_the_groups_counts_by_default(model, by, given, taken):
    grouping = compare(contents_of(model), by, independent=given)
    assert grouping.independent == taken == compare(contents_of(model), **grouping.arguments).independent
    assert len(set(grouping.units)) == {"Author": 8, "shelf": 4, None: TEXTS}[taken]
    assert (f"same {taken} count as one" in grouping.independence) == bool(taken)


def test_careers_count_however_short_the_periods(example_folder):
    example = open_contents(example_folder)
    assert {compare(example, "year", bins=bins).independent for bins in (2, None, "decade", "year")} == {"president"}


def test_one_author_is_not_compared_as_many_unless_asked(model):
    with pytest.raises(PolysemeError, match=r"two values of 'Author' each.*--independent documents"):
        model.changes("first")
    assert len(model.changes("first", independent="documents", explain=1))
    with pytest.raises(PolysemeError, match="no column 'autor'"):
        model.changes("first", independent="autor")


def test_shuffles_move_whole_units_and_keep_each_groups_size(model):
    contents = contents_of(model)
    grouping = group_documents(contents.corpus.metadata, "stripe")
    # The first twenty units each lie in both groups, and the others in one.
    units = np.where(np.arange(320) < 160, np.arange(320) // 8 * 8, np.arange(320) // 4 * 4)
    design = design_of(contents.corpus, replace(grouping, units=units))
    cells = np.unique(design.cells)
    deals = design.deals(cells)
    assert len(cells) == 80 and (deals.sum(axis=1) == 40).all() and len(np.unique(deals, axis=0)) == 60
    assert (deals[:, 0:40:2] != deals[:, 1:40:2]).all()
    assert 0.4 < (deals[1:] == deals[0]).mean() < 0.6


def test_a_reprinted_story_is_one_witness_in_the_ranking(tmp_path, executor, monkeypatch):
    """Both years have *bass* mostly of fish, and the later one reprints a story of music a hundred times."""
    monkeypatch.setattr(survey, "MOST_WORDS", 150)
    rows = pd.DataFrame(generated.documents(80)).assign(year=1900 + np.arange(80) // 40)
    rows = rows[(rows["subject"] != "music") | (rows.index % 40 < 8)]
    rows = pd.concat([rows, *[rows[rows["subject"] == "music"].tail(1)] * 100], ignore_index=True)
    model = polyseme.build(rows, tmp_path / "model", group_by="subject", dim=16, epochs=3, map=False, workers=1)
    contents = contents_of(model)
    grouping = compare(contents, "year")
    ranking = changes.changes_table(contents, changes.find_changes(contents, grouping, words=["bass"]), grouping)
    assert ranking["second_uses"].item() > 5 * ranking["first_uses"].item()
    assert ranking["score"].item() < 0.1 and not changes.count_findings(ranking)


def test_a_word_needs_enough_uses_on_each_side_and_both_counts_are_shown(model):
    ranking = model.changes("subject", groups=("fish", "law"), independent="documents", explain=1).set_index("word")
    assert ranking[["first_uses", "second_uses"]].min(axis=None) >= 10
    word = ranking.index[0]
    lines = model.uses(word)["subject"].value_counts()
    assert ranking.loc[word, ["first_uses", "second_uses"]].tolist() == [lines["fish"], lines["law"]]


def test_two_lines_in_one_group_rank_no_word(tmp_path, executor, monkeypatch):
    rows = pd.DataFrame(generated.documents(48))
    rows = rows[rows["subject"].isin(["fish", "law"])].reset_index(drop=True)
    rows.loc[rows["subject"] == "fish", "text"] += [
        " " + " ".join(one["text"].replace(" ", " stray ").split()[:20]) for one in generated.documents(12, seed=1)
    ]
    rows.loc[[1, 3], "text"] += [" Lawab lawac stray lawad lawae.", " Lawac lawab stray lawae lawad."]
    model = polyseme.build(rows, tmp_path / "model", group_by="subject", dim=8, epochs=2, map=False, workers=1)
    assert model.uses("stray")["subject"].value_counts().tolist() == [120, 2]
    monkeypatch.setattr(survey, "LEAST_USES", changes.MIN_USES)
    assert "stray" not in set(model.changes("subject", explain=1)["word"])


def test_two_books_are_compared_by_their_passages(tmp_path, executor, monkeypatch):
    """They are alike, but that *bass* has one sense in each."""
    texts = [one["text"] for one in generated.documents(128)]
    books = [
        " ".join(text.replace("bass", "x") if n % 4 == lacking else text for n, text in enumerate(half))
        for lacking, half in enumerate([texts[:64], texts[64:]])
    ]
    options = {"dim": 24, "epochs": 5, "sample": 0, "topics": 4, "passage_words": 300, "map": False, "workers": 1}
    model = polyseme.build(pd.DataFrame({"title": ["One", "Two"], "text": books}), tmp_path / "model", **options)
    monkeypatch.setattr(survey, "LEAST_USES", changes.MIN_USES)
    ranking = model.changes("title", explain=2)
    assert set(ranking["word"].head(changes.count_findings(ranking))) == {generated.TWO_SENSES, "x"}
    assert "passages of about 2,000 words" in ranking.attrs["independence"]


def measured(other_sense, groups, *, subject=0, neighbour=-1, capital=0, seed=0):
    """Each use is a document, whose reading has 32 numbers for its meaning, 8 for its subject, and a capital's mark."""
    every, count = np.arange(len(groups)), len(groups)
    design = Design(False, every, groups, every, every, groups < 0, np.bincount(groups))
    vectors = np.random.default_rng(seed).normal(scale=0.04, size=(count, 41))
    vectors[every, other_sense.astype(int)] += 1
    vectors[every, 32 + subject * groups] += 0.4
    neighbours = np.column_stack([np.where(other_sense, neighbour, -1), np.full(count, -1)])
    read = ReadUses(Uses(every, every), every, unit(vectors), other_sense * capital, neighbours, every, 32, 0.4)
    return measure_change(read, design)


def test_the_score_rises_neither_with_rarity_nor_with_unequal_groups():
    def mean_score(sizes):
        groups, chances = np.repeat([0, 1], sizes), np.random.default_rng(0).random((30, sum(sizes)))
        return np.mean([measured(row < 0.2 + 0.4 * groups, groups).distances[MEANING, 0] for row in chances])

    plenty = mean_score((100, 100))
    assert plenty == pytest.approx(0.4, abs=0.04)
    assert max(mean_score((10, 10)), mean_score((190, 10)), mean_score((40, 10))) < plenty + 0.02


def test_a_new_subject_is_no_new_meaning_and_a_fixed_phrase_or_a_name_counts_less():
    groups = np.repeat([0, 1], 60)
    moved = measured(groups < 0, groups, subject=1)
    assert moved.distances[SUBJECT, 0] > 0.8 and max(moved.distances[MEANING, 0], moved.whole) < changes.SAME_MEANING
    free, phrase, name = (measured(groups > 0, groups, **one) for one in ({}, {"neighbour": 7}, {"capital": 1}))
    assert free.distances[MEANING, 0] == pytest.approx(1, abs=0.02) and free.distances[SUBJECT, 0] < 0.1
    assert [one.distances[MEANING, 0] for one in (phrase, name)] == pytest.approx([0.625**0.5] * 2, abs=0.02)
    assert phrase.whole == pytest.approx(1, abs=0.02)


def test_the_table_sets_meaning_subject_and_slight_changes_apart(model, monkeypatch):
    monkeypatch.setattr(changes, "parts_meaning", lambda encoder: True)
    contents, groups, place = contents_of(model), np.repeat([0, 1], 150), np.arange(300) % 10
    rows = {
        "slight": measured(place < groups, groups),
        "topical": measured(groups < 0, groups, subject=1),
        "still": measured(groups < 0, groups),
        "half": measured(place < 5 * groups, groups, subject=1),
        "whole": measured(groups > 0, groups),
    }
    fields = map(np.array, zip(*rows.values(), strict=True))
    found, grouping = changes.Changes(np.array(list(rows)), np.ones((5, 2, 2), int), *fields), compare(contents, "half")
    ranking = changes.changes_table(contents, found, grouping)
    assert ranking["word"].tolist()[:3] == ["whole", "half", "slight"] and changes.count_findings(ranking) == 2
    kinds = dict(zip(ranking["word"], ranking["kind"], strict=True))
    assert kinds == {"whole": "meaning", "half": "meaning", "slight": "", "topical": "subject", "still": ""}
    subjects = changes.changes_table(contents, found, grouping, subjects=True)
    assert subjects["word"].tolist() == ["topical", "still"] and changes.count_findings(subjects) == 1
