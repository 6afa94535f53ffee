import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import generated
from polyseme.analysis.lines import concordance
from polyseme.analysis.lines.concordance import UNSURE, View, find_lines, lines_table, spell_lines
from polyseme.analysis.lines.conditions import Condition, choices_of
from polyseme.analysis.word.queries import known_form
from polyseme.analysis.word.use_picture import level_of, picture_uses
from polyseme.senses.by_uses.method import UseInventory

WORD = generated.TWO_SENSES


@pytest.fixture(scope="module")
def uses(built_model):
    return built_model.uses(WORD)


def words(text):
    return re.findall(r"\w+", text.lower())


def same(table, expected):
    assert len(expected)
    pd.testing.assert_frame_equal(table, expected.reset_index(drop=True), atol=2e-4)


def test_filters_keep_exactly_the_rows_that_a_scan_does(built_contents, uses):
    def near(row):
        left, right = words(row.before.split(".")[-1])[-5:], words(row.after.split(".")[0])[:5]
        return bool({"fishab", "musicab"} & {*left, *right})

    view = View(near="fishab|Musicab", conditions=(Condition("subject", ("fish", "law")),))
    same(
        lines_table(built_contents, WORD, view),
        uses[np.array(list(map(near, uses.itertuples()))) & (uses["subject"] == "fish")],
    )
    same(lines_table(built_contents, WORD, View(sense=1)), uses[uses["sense"].eq(2).fillna(False)])
    assert find_lines(built_contents, WORD, View(sense=UNSURE)).total == uses["sense"].isna().sum()
    assert choices_of(built_contents, "subject") == (sorted(generated.SUBJECTS), None)


def test_a_cards_counts_are_those_of_its_lines(built_contents):
    senses = built_contents.senses(WORD)
    assert all(sense.phrases and not sense.estimated for sense in senses)
    for number, sense in enumerate(senses):
        assert find_lines(built_contents, WORD, View(sense=number)).total == sense.count
        for phrase in sense.phrases[:3]:
            view = View(sense=number, before=phrase.before, after=phrase.after)
            assert find_lines(built_contents, WORD, view).total == phrase.uses


@pytest.mark.parametrize(
    ("view", "key"),
    [
        (View(sort="left"), lambda row: words(row.before)[::-1][:3]),
        (View(sort="right"), lambda row: words(row.after)[:3]),
        (View(sort="column", column="title"), lambda row: row.title),
    ],
)
def test_sorts_agree_with_pythons(built_contents, uses, view, key):
    same(lines_table(built_contents, WORD, view), uses.loc[[row.Index for row in sorted(uses.itertuples(), key=key)]])


def test_a_seed_fixes_a_shuffle(built_contents, uses):
    one, again, other = (
        find_lines(built_contents, WORD, View(sort="random", seed=seed)).uses.places for seed in (1, 1, 2)
    )
    assert one.tolist() == again.tolist() != other.tolist() and len(set(one)) == len(uses)


def test_typical_lines_come_first_and_none_is_lost_beyond_the_limit(built_contents, uses, monkeypatch):
    monkeypatch.setattr(concordance, "MOST_RANKED", 100)
    found = find_lines(built_contents, WORD, View(sort="typical")).uses
    typicality = built_contents.inventory(WORD).tag(built_contents.corpus, found).typicality
    assert (np.diff(typicality[:100]) <= 1e-5).all() and len(set(found.places)) == len(uses)


def test_a_first_page_tags_no_more_than_it_needs(built_contents, monkeypatch):
    whole, tagged, tag = find_lines(built_contents, WORD, View(sense=0)), [], UseInventory.tag

    def counting(inventory, text, uses, **options):
        tagged.append(uses.size)
        return tag(inventory, text, uses, **options)

    monkeypatch.setattr(UseInventory, "tag", counting)
    monkeypatch.setattr(concordance, "_USES_TAGGED_AT_ONCE", 300)
    spell_lines(built_contents, WORD, find_lines(built_contents, WORD, View(), 10).uses.take(slice(10)), 5)
    assert tagged == [10]
    first = find_lines(built_contents, WORD, View(sense=0), 10)
    assert first.estimated and 10 <= first.uses.size < whole.total
    assert first.total == pytest.approx(whole.total, rel=0.1)
    assert first.uses.places.tolist() == whole.uses.places[: first.uses.size].tolist()


def test_a_range_includes_both_ends_and_reversing_keeps_missing_values_last(built_contents, uses, monkeypatch):
    years = pd.Series([None if number % 7 == 0 else 1900 + number % 50 for number in range(400)], dtype="Int64")
    monkeypatch.setitem(built_contents.corpus.metadata._read, "subject", years.rename("subject"))
    of_uses = years[uses["document"]].astype(float).to_numpy()
    view = View(conditions=(Condition("subject", low="1904", high="1920"),))
    assert find_lines(built_contents, WORD, view).total == ((of_uses >= 1904) & (of_uses <= 1920)).sum() > 0
    table = lines_table(
        built_contents, WORD, replace(view, conditions=(), sort="column", column="subject", reverse=True)
    )
    np.testing.assert_array_equal(table["subject"].astype(float), -np.sort(-of_uses))


def test_queries_are_spelt_one_way(built_contents):
    assert known_form(built_contents, "Fishab|BASS") == "bass|fishab"
    assert (
        known_form(built_contents, "fishab musicab")
        is known_form(built_contents.using("topics"), "bass|fishab")
        is None
    )


def test_the_picture_parts_the_senses_and_finer_groups_nest_in_coarser(built_contents):
    picture = picture_uses(built_contents, WORD)
    first, second = (picture.places[picture.senses == sense, 0] for sense in range(2))
    assert abs(first.mean() - second.mean()) > 2 * (first.std() + second.std())
    coarse, fine = (level_of(built_contents, WORD, count) for count in (2, picture.finest))
    assert len(set(zip(coarse.groups, fine.groups, strict=True))) == picture.finest == len(fine.words)
    assert sorted(own[0][:4] for own in coarse.words) == ["fish", "musi"]
