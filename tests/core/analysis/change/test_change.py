import re
import shutil

import numpy as np
import pandas as pd
import pytest

import altered
import dated
import polyseme
from generated import ONE_SENSE, TWO_SENSES
from polyseme.analysis.change import changes
from polyseme.analysis.change.comparison import comparable_columns, compare, date_column
from polyseme.analysis.change.design import Sides, design_of
from polyseme.analysis.change.evidence import gather_evidence, middle_group, shifting_phrases, with_evidence
from polyseme.analysis.change.word_change import draw_uses, sample_rows
from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import open_contents
from polyseme.corpus.columns import NO_VALUE
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.errors import PolysemeError, UnknownWordError
from polyseme.model import Model, contents_of
from polyseme.senses.drafts import survey
from polyseme.storage.cache import CACHE_VARIABLE


@pytest.fixture(scope="module")
def model(made_once):
    return polyseme.load(dated.folder(made_once))


@pytest.fixture(scope="module")
def contents(model):
    return contents_of(model)


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_planted_shares_are_recovered(model):
    uses = model.uses(TWO_SENSES)
    music = uses.loc[uses["subject"] == "music", "sense"].mode()[0]
    rows = model.shares(TWO_SENSES, "year", bins="25 years").query(f"sense == {music}").head(4)
    assert rows["share"].tolist() == pytest.approx(dated.MUSIC, abs=0.12)
    checked = Model(altered.in_memory(contents_of(model)))
    lines = checked.to_annotate(TWO_SENSES, 100, check=True, by="year", bins="25 years")
    checked.annotate(TWO_SENSES, lines.assign(annotation=np.where(lines["subject"] == "music", music, 3 - music)))
    label = model.senses(TWO_SENSES)[music - 1].label
    rows = checked.shares(TWO_SENSES, "year", bins="25 years").query("label == @label", local_dict={"label": label})[:4]
    assert (rows["low"].le(list(dated.MUSIC)) & rows["high"].ge(list(dated.MUSIC))).sum() >= 3


def test_shares_count_exactly_the_lines_and_show_documents_with_no_value(model):
    uses, table = model.uses(TWO_SENSES), model.shares(TWO_SENSES, by="year", bins=[1950])
    periods = uses["year"].ge(1950).astype("Int64").fillna(2)
    assert table["uses"].tolist() == uses.groupby([periods, "sense"]).size().tolist()
    assert list(table)[:6] == ["group", "sense", "uses", "share", "low", "high"]
    assert table.iloc[-1][["group", "documents"]].tolist() == [NO_VALUE, 8]
    assert table["per_million"].tolist() == pytest.approx(1e6 * table["uses"] / (600 * table["documents"]))
    assert table["uses"].sum() + table["unsure"][::2].sum() == len(uses)


def test_a_group_with_few_uses_is_thin_and_one_with_none_has_no_share(model):
    table = model.shares(TWO_SENSES, "subject").groupby("group").first()
    assert table["thin"].to_dict() == {"fish": False, "music": False, "law": True, "star": True}
    assert np.isnan(table.loc["law", "share"]) and table.loc["law", "per_million_high"] > 0


def test_shares_follow_a_merge_and_serve_a_phrase(model, contents):
    merged = Model(altered.edited(contents, altered.senses_merged(contents, TWO_SENSES)))
    assert merged.shares(TWO_SENSES, "shelf")["share"].tolist() == [1, 1]
    phrase = f"{ONE_SENSE} commonab"
    assert model.shares(phrase, "shelf")["uses"].sum() == model.uses(phrase)["sense"].count() > 0


def test_the_word_whose_sense_changed_leads_and_says_how(contents):
    grouping = group_documents(contents.corpus.metadata, "year", bins="25 years")
    table = changes.changes_table(contents, changes.find_changes(contents, grouping), grouping)
    assert table.iloc[0][["word", "first", "second"]].tolist() == [TWO_SENSES, "before 1950", "from 1950"]
    assert table["false_discovery_rate"].iloc[0] <= 0.05 and table["false_discovery_rate"].is_monotonic_increasing
    (evidence,) = gather_evidence(contents, grouping, table.head(1))
    assert evidence.course[:, 1].tolist() == pytest.approx(dated.MUSIC, abs=0.15)
    fell, rose = evidence.moves
    assert {fell.sense, rose.sense} == {0, 1} and fell.label.startswith("fish") and rose.label.startswith("music")
    assert [*fell.shares, *rose.shares] == pytest.approx([0.8, 0.2, 0.2, 0.8], abs=0.1)
    for (sentence, document, span), subject in zip(evidence.examples, ("fish", "music"), strict=True):
        assert sentence[slice(*span)].lower() == TWO_SENSES and subject in document.title


def test_what_moved_has_the_names_and_definitions_that_people_gave(model, tmp_path):
    own = polyseme.load(shutil.copytree(model.folder, tmp_path / "model"))
    for sense in own.senses(TWO_SENSES):
        name = "perch" if sense.label.startswith("fish") else "low voice"
        own.rename(TWO_SENSES, sense, name, definition=f"a {name}")
    contents = contents_of(own)
    grouping = group_documents(contents.corpus.metadata, "year")
    table = changes.changes_table(contents, changes.find_changes(contents, grouping, words=[TWO_SENSES]), grouping)
    (row,) = with_evidence(table, gather_evidence(contents, grouping, table)).itertuples()
    assert re.fullmatch(r"perch \d+% → \d+%; low voice \d+% → \d+%", row.moved)
    assert (row.first_definition, row.second_definition) == ("a perch", "a low voice")


def test_a_word_of_one_sense_says_what_it_stands_near(contents):
    merged = altered.edited(contents, altered.senses_merged(contents, TWO_SENSES))
    grouping = group_documents(contents.corpus.metadata, "subject", groups=("fish", "music"))
    table = changes.changes_table(merged, changes.find_changes(merged, grouping, words=[TWO_SENSES]), grouping)
    ((fell, rose),) = (one.moves for one in gather_evidence(merged, grouping, table))
    assert fell.sense is None and fell.label.startswith("near fish") and rose.label.startswith("near music")
    assert fell.shares[0] > 0.3 > 0.05 > fell.shares[1] and rose.shares[1] > 0.3 > 0.05 > rose.shares[0]


def test_the_library_explains_its_first_rows(model):
    table = model.changes("year", words=[ONE_SENSE, TWO_SENSES], explain=1)
    assert table["word"].tolist() == [TWO_SENSES, ONE_SENSE] and table.index.tolist() == [0, 1]
    assert "→" in table["moved"][0] and "music" in table["second_line"][0].lower() and table["moved"][1] == ""


def test_any_queries_can_be_ranked(contents):
    grouping, either = group_documents(contents.corpus.metadata, "year"), f"{TWO_SENSES}|{ONE_SENSE}"
    found = changes.find_changes(contents, grouping, words=[ONE_SENSE, either, TWO_SENSES.upper(), TWO_SENSES])
    ranked = changes.changes_table(contents, found, grouping)["word"].tolist()
    assert ranked == [TWO_SENSES, contents.query(either).name, ONE_SENSE]
    assert changes.cached_changes(contents, grouping) is None
    with pytest.raises(UnknownWordError, match="Did you mean bass"):
        changes.find_changes(contents, grouping, words=["basss"])
    with pytest.raises(PolysemeError, match="Only the default English encoder"):
        changes.changes_table(contents, found, grouping, subjects=True)


def test_the_commonest_words_are_shown_first_and_no_sentence_is_read_twice(contents, monkeypatch):
    monkeypatch.setattr(survey, "MOST_WORDS", 150)
    grouping, corpus = group_documents(contents.corpus.metadata, "year"), contents.corpus
    heads, rounds = [], []
    found = changes.find_changes(contents, grouping, head=lambda so_far, left: heads.append((so_far.words, left)))
    (first, left), *_ = heads
    assert first.tolist() == found.words[: len(first)].tolist() and 0 < len(first) < left / 4
    assert (np.diff(contents.vocabulary.ids(found.words.tolist())) > 0).all()

    drafter, design = contents.senses_part.drafter(), design_of(corpus, grouping)
    drawn = [draw_uses(drafter, query, design) for query in changes.common_queries(contents, grouping)]
    monkeypatch.setattr(drafter.encoder, "slow", True)
    monkeypatch.setattr(changes, "read_ahead", lambda encoder, corpus, uses: rounds.append(uses))
    for words in changes.in_rounds(contents, drawn):
        read = np.concatenate([uses.codes for uses in rounds])
        assert all(np.isin(word.uses.codes, read).all() for word in words)
    sentences = np.concatenate([np.unique(corpus.sentences_of(uses.places)) for uses in rounds])
    assert len(rounds) > 2 and len(sentences) == len(np.unique(sentences))


def test_a_column_that_means_nothing_or_a_fixed_subject_leaves_no_finding(model):
    assert changes.count_findings(model.changes("shelf", explain=1)) == 0
    of_fish = model.changes("year", groups=("..1949", "1950.."), where={"subject": "fish"}, explain=1)
    assert changes.count_findings(of_fish) == 0


def test_collocations_that_rose_and_fell_and_names(example_folder, monkeypatch):
    example = open_contents(example_folder)
    years = group_documents(example.corpus.metadata, "year")
    fell, rose = shifting_phrases(example, "welfare", years, Sides.at(years, middle_group(example, "welfare", years)))
    assert "general welfare" in [shift.phrase for shift in fell] and "welfare reform" in [
        shift.phrase for shift in rose
    ]
    monkeypatch.setattr(survey, "MOST_WORDS", 150)
    every, common = (set(Model(example).changes("year", names=names, explain=1)["word"]) for names in (True, False))
    assert {"america", "american"} <= every - common and "power" in common


def test_the_english_encoder_tells_a_new_meaning_from_a_new_subject(example_folder, encoder):
    example = open_contents(example_folder)
    example.senses_part.part.info["encoder"] = ENGLISH.id
    years = compare(example, "year")
    found = changes.find_changes(example, years, words=["mortgage", "{afford}"])
    ranking = changes.changes_table(example, found, years)
    assert ranking[["word", "kind"]].to_numpy().tolist() == [["{afford}", "meaning"], ["mortgage", "subject"]]
    assert years.independent == "president"


def test_a_small_group_keeps_its_documents_in_the_sample(contents):
    corpus, uses = contents.corpus, find_uses(contents, ONE_SENSE)
    having = np.unique(corpus.documents_of(uses.places))
    groups = np.isin(np.arange(corpus.documents), having[:5]).astype(int)
    design = design_of(corpus, Grouping("", False, ("large", "small"), groups, groups < 0))
    sample = uses.take(sample_rows(design.stretches_of(uses), design, 40))
    assert np.bincount(groups[corpus.documents_of(sample.places)]).tolist() == [35, 5]


def test_a_ranking_is_cached_by_what_it_was_made_from_and_never_in_the_model(model, cache, monkeypatch):
    def computed(**options):
        model.changes("shelf", where={"subject": "fish"} | options, explain=1, progress=(shares := []).append)
        return shares[-1:] == [1]

    before = {file: file.stat().st_mtime_ns for file in model.folder.rglob("*")}
    assert [computed(), computed(), computed(year="..1949")] == [True, False, True]
    for file in cache.rglob("*.npz"):
        file.write_bytes(file.read_bytes()[:100])
    assert [computed(), computed()] == [True, False]
    monkeypatch.setenv(CACHE_VARIABLE, str(file / "not a folder"))
    assert [computed(), computed()] == [True, False]
    assert before == {file: file.stat().st_mtime_ns for file in model.folder.rglob("*")}


def test_what_cannot_be_compared_says_why(model, contents, demo):
    assert comparable_columns(contents) == ["year", "sent", "shelf", "subject"]
    for ask in (lambda: demo.changes("year"), lambda: demo.shares("java", "year")):
        with pytest.raises(PolysemeError, match="does not keep its corpus's text"):
            ask()
    with pytest.raises(PolysemeError, match="two documents or passages each"):
        model.changes("subject", where={"subject": "fish"})
    with pytest.raises(PolysemeError, match="no column 'yaer'"):
        model.shares(TWO_SENSES, "yaer")
    with pytest.raises(UnknownWordError, match="Did you mean bass"):
        model.shares("basss", "year")


def test_lines_are_not_dated_by_a_column_that_reads_in_two_ways_unless_it_is_named(model, contents):
    assert date_column(contents).name == "year"
    only_sent = open_contents(model.folder)
    years = only_sent.corpus.metadata["year"]
    years[:] = pd.NA
    assert comparable_columns(only_sent)[0] == "sent" and date_column(only_sent) is None
    with pytest.raises(PolysemeError, match="can be read in two ways"):
        date_column(only_sent, "sent")
