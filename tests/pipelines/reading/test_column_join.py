"""A table of metadata with a row for each document."""

import shutil
from pathlib import Path

import pytest

from polyseme_pipelines.reading import ReadOptions, list_columns, list_files

PARLAMINT = Path(__file__).with_name("awkward") / "parlamint"
TEXT, TABLE = PARLAMINT / "XX_2022-07-21.txt", PARLAMINT / "XX_2022-07-21-meta.tsv"
SPEECHES = "id,speaker_id,text\n1,2,The bank rose.\n2,2,It fell again.\n3,1,Did it now?\n4,9,Who am I?\n"


@pytest.mark.parametrize(("given", "table"), [(TEXT, None), (TEXT, str(TABLE)), (PARLAMINT, str(TABLE))])
def test_parlamint_with_or_without_naming_its_table(read, given, table):
    assert [speech.group for speech in read(given, metadata=table, group_by="speaker party")] == ["RED", "BLUE"]
    assert set(list_files([given], ReadOptions(metadata=table))) == {TEXT, TABLE}
    assert "Speaker_name" in list_columns([given], ReadOptions(metadata=table))


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_each_sitting_has_its_own_table(write, read, report, tmp_path, packing):
    for year in ("2021", "2022"):
        write(
            f"in/{year}/S.txt",
            f"S{year}.u1\tOrder. [[Applause]] Order!\nS{year}.u2\t[[Laughter]]\nS{year}.u3\tThank you.\n",
        )
        write(f"in/{year}/S-meta.tsv", f'ID\tTitle\tYear\nS{year}.u3\t"B" day\t{year}\nS{year}.u1\tA\t{year}\n')
        write(f"in/{year}/S-meta-en.tsv", "ID\tTitle\nS.u1\tThe same in English\n")
    given = Path(shutil.make_archive(tmp_path / "all", packing, tmp_path / "in")) if packing else tmp_path / "in"
    assert sorted((one.metadata["Year"], one.title, one.text) for one in read(given)) == [
        (year, *speech) for year in ("2021", "2022") for speech in (('"B" day', "Thank you."), ("A", "Order. Order!"))
    ]
    assert report.skipped == {"empty document": 2}


def test_many_documents_share_a_row(write, read, report):
    table = write("who.csv", "Speaker ID,party\n1,Red\n2.0,Blue\n")
    documents = read(write("a.csv", SPEECHES), metadata=str(table), group_by="party")
    assert [document.group for document in documents] == ["Blue", "Blue", "Red", "(none)"]
    assert "No row of metadata: a.csv, row 5" in report.lines()


def test_two_ways_to_join_are_a_question(write, read, refusal):
    speeches, table = write("a.csv", SPEECHES), str(write("who.csv", "id,party\n1,Red\n2,Blue\n"))
    assert "--join-column one of 'id=id', 'speaker_id=id'" in refusal(speeches, metadata=table)
    documents = read(speeches, metadata=table, join_column="speaker_id=id")
    assert [document.metadata.get("party") for document in documents] == ["Blue", "Blue", "Red", None]


def test_joins_that_cannot_be_made(write, refusal):
    speeches, table = write("a.csv", SPEECHES), str(write("who.csv", "id,party\n1,Red\n1,Blue\n"))
    assert "different rows with the same 'id'" in refusal(speeches, metadata=table, join_column="id")
    assert "no column 'who' for --join-column" in refusal(speeches, metadata=table, join_column="who")
    assert "--join-column" in refusal(speeches, metadata=table)
    assert "--metadata" in refusal(speeches, join_column="id")
