import csv
import io
import json
import re
import zipfile
from xml.etree import ElementTree

import pytest

import dated
import polyseme
from generated import ONE_SENSE, TWO_SENSES
from polyseme.storage.cache import CACHE_VARIABLE


@pytest.fixture(scope="module")
def folder(made_once, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        yield dated.folder(made_once)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_command_and_the_table_hold_the_librarys_ranking(run, folder):
    expected = polyseme.load(folder).changes("year").head(3)
    status, out, said = run("changes", 3, "--by", "year", "--json", "--model", folder)
    assert status == 0 and "8 of the documents have no usable value" in said
    exported = rows_of(run("export", "--table", "changes", "--by", "year", "--top", 3, "--model", folder)[1])
    for rows in (json.loads(out), exported):
        assert [(row["word"], float(row["score"])) for row in rows] == list(
            zip(expected["word"], expected["score"], strict=True)
        )
        assert rows[0]["word"] in rows[0]["second_line"].lower()
        assert re.fullmatch(r"fish.* \d+% → \d+%; music.* \d+% → \d+%", rows[0]["moved"])


def test_the_command_ranks_the_words_that_it_is_given(run, folder):
    status, out, said = run("changes", "--by", "year", "--word", "lawab", "--word", TWO_SENSES, "--model", folder)
    assert status == 0 and "1 of 2 words differ in meaning or subject by year" in said
    row, early, late = out.splitlines()[1:4]
    assert f"{TWO_SENSES}: fish" in row and "fish" in early.lower() and "music" in late.lower()


def test_noise_is_printed_below_the_line(run, folder):
    options = "--by", "year", "--groups", "..1949", "--groups", "1950..", "--where", "subject=fish"
    assert run("changes", 2, *options, "--model", folder)[1].splitlines()[1].startswith("--- Findings end here")


def test_a_timeline_as_a_table_and_a_figure_keeps_text_as_text(run, folder):
    rows = rows_of(run("export", TWO_SENSES, "--by", "shelf", "--format", "csv", "--model", folder)[1])
    assert {row["group"] for row in rows} == {dated.SHELF, "'=low"}
    assert [int(row["uses"]) for row in rows] == polyseme.load(folder).shares(TWO_SENSES, "shelf")["uses"].tolist()
    svg = run("export", TWO_SENSES, "--by", "shelf", "--figure", "shares", "--model", folder)[1]
    assert dated.SHELF in "".join(ElementTree.fromstring(svg).itertext())


def test_a_report_holds_the_ranking_and_the_timelines(run, folder):
    report = run("export", "--by", "year", "--top", 2, "--format", "html", "--model", folder)[1]
    assert (
        "Words that differ in meaning" in report
        and f"{TWO_SENSES}: shares of the senses by year" in report
        and "(no value)" in report
    )


def test_a_phrase_has_a_report_with_whole_sentences_and_a_vector(run, folder):
    phrase = f"{ONE_SENSE} commonab"
    report = run("export", phrase, "--by", "year", "--format", "html", "--model", folder)[1]
    assert f"<mark>{phrase}</mark>" in report.lower() and "Words that differ in" not in report
    assert f"\n{ONE_SENSE}_commonab#1 " in run("export", phrase, "--format", "word2vec", "--model", folder)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["changes"], "Name a column with --by: year, sent"),
        (["changes", "--by", "sent"], "--dates day-first or --dates month-first"),
        (["changes", "--by", "year", "--where", "fish"], "COLUMN=VALUE"),
        (["changes", "--by", "subject", "--group", "fish", "--group", "cats"], "has no value 'cats'"),
        (["export", "--table", "shares"], "Name a column"),
        (["export", "--table", "topics", "--by", "year"], "go with a report"),
        (["export", "bass", "--figure", "changes", "--by", "year"], "takes no words"),
    ],
)
def test_a_mistake_is_one_line(run, folder, arguments, message):
    status, out, error = run(*arguments, "--model", folder)
    assert (status, out, error.count("\n")) == (1, "", 1) and message in error


def test_an_archive_holds_one_word_with_its_shares(run, folder, tmp_path):
    assert run("export", TWO_SENSES, "--by", "year", "--out", tmp_path / "word.zip", "--model", folder)[0] == 0
    with zipfile.ZipFile(tmp_path / "word.zip") as archive:
        assert any(name == "timeline.csv" for name in archive.namelist())
    assert "holds one word" in run("export", "--out", tmp_path / "none.zip", "--model", folder)[2]
