import datetime
import json
import unicodedata
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from polyseme_pipelines.reading import ReadOptions, limits, list_columns, list_files


def test_other_columns_are_kept_as_text_in_every_piece(tmp_path, read):
    record = {"text": "Some words. " * 20_000, "title": "T", "url": "u", "year": 1990.0, "none": None, "blank": " "}
    record |= {"at": datetime.datetime(2020, 1, 2, 3, 4), "who": {"party": "Green"}, "tags": ["a", "b"], "png": b"\xff"}
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "a.parquet")
    expected = {"year": "1990", "at": "2020-01-02T03:04:00", "who.party": "Green", "tags": "a; b"}
    assert [document.metadata for document in read(tmp_path / "a.parquet")] == [expected] * 2


def test_a_column_has_one_spelling_across_files(write, read):
    write("in/a.csv", "Year,text\n1990,some words\n")
    folder = write("in/b.csv", "year,text\n1991.0,more words\n").parent
    assert [document.metadata["Year"] for document in read(folder)] == ["1990", "1991"]


def test_metadata_is_bounded_and_says_so(write, read, report):
    record = {"text": "some words", "blob": "x" * 20_000, "counts": dict.fromkeys(map(str, range(1000)), 1)}
    (document,) = read(write("a.json", json.dumps(record)))
    assert len(document.metadata) == limits.MAX_COLUMNS
    assert len(document.metadata["blob"]) == limits.MAX_METADATA_CHARACTERS
    assert [line[:8] for line in report.lines()[1:]] == ["'blob' c", "Left out"]


@pytest.mark.parametrize(
    ("column", "groups"),
    [
        ("folder", ["news", "in"]),
        ("folder 1", ["1990", "(none)"]),
        ("Folder 2", ["news", "(none)"]),
        ("file", ["a.txt", "b.csv"]),
    ],
)
def test_grouping_by_any_level_of_folders(write, read, column, groups):
    write("in/1990/news/a.txt", "some words")
    assert [
        document.group for document in read(write("in/b.csv", "text\nmore words").parent, group_by=column)
    ] == groups


def test_several_inputs_are_told_apart(write, read):
    documents = read(write("old/a.txt", "some words").parent, write("b.txt", "more words"))
    assert [document.metadata for document in documents] == [{"input": "old", "file": "a.txt"}, {"file": "b.txt"}]


def test_an_odd_date_in_parquet_costs_only_itself(tmp_path, read, report):
    never = pa.array([2**62, 0], pa.timestamp("ms"))
    columns = {"text": ["some words", "more words"], "at": never, "in": pa.StructArray.from_arrays([never], ["at"])}
    pq.write_table(pa.table(columns | {"day": pa.array([-(10**9), 1], pa.date32())}), tmp_path / "a.parquet")
    first, second = read(tmp_path / "a.parquet")
    assert (first.text, first.metadata) == ("some words", {})
    assert second.metadata == {"at": "1970-01-01", "in.at": "1970-01-01", "day": "1970-01-02"}
    assert "no usable date: a.parquet, row 1" in report.lines()[0]


@pytest.mark.parametrize(("number", "style"), [(1e12, "[h]:mm"), (-1e300, "yyyy-mm-dd")])
def test_an_odd_date_in_excel_loses_no_row(tmp_path, read, number, style):
    workbook = openpyxl.Workbook()
    for row in (
        ["text", "at"],
        ["some words", number],
        ["more words", datetime.date(2020, 1, 2)],
        ["last words", number],
    ):
        workbook.active.append([None, *row])
    workbook.active["C2"].number_format = workbook.active["C4"].number_format = style
    workbook.save(tmp_path / "a.xlsx")
    documents = read(tmp_path / "a.xlsx", text_column="2")
    assert [document.text for document in documents] == ["some words", "more words", "last words"]
    assert documents[1].metadata == {"at": "2020-01-02"}


@pytest.fixture
def folder(write):
    write(unicodedata.normalize("NFD", "texts/old/café.txt"), "First words.")
    return write("texts/new/b.md", "Second words.").parents[1]


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("file", ("café.txt", "b.md")),
        ("Doc ID", ("CAFÉ", "b")),
        ("where", ("old\\café.txt", "./texts/new/b.md")),
        ("path", ("C:\\Users\\ann\\corpus\\old\\café.txt", "/home/ann/corpus/new/b.md")),
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_a_table_is_joined_by_file_name(write, read, folder, column, names, zipped):
    table = write("meta.csv", f"year;Title;{column}\n1990;On coffee;{names[0]}\n2020;;{names[1]}\n")
    if zipped:
        with zipfile.ZipFile(folder.with_suffix(".zip"), "w") as archive:
            for path in folder.glob("*/*"):
                archive.write(path, path.relative_to(folder.parent))
    documents = read(folder.with_suffix(".zip") if zipped else folder, metadata=str(table), group_by="year")
    assert [(document.text, document.group, document.metadata["year"]) for document in documents] == [
        ("Second words.", "2020", "2020"),
        ("First words.", "1990", "1990"),
    ]
    assert documents[1].title == "On coffee"


def test_unmatched_rows_and_files_are_reported_and_the_table_is_no_text(write, read, report, folder):
    table = write("texts/meta.csv", "file,Author name\nb.md,Ann Lee\nold/b.md,Bo Roy\n")
    documents = read(folder, metadata=str(table), group_by="author name")
    assert [document.group for document in documents] == ["Ann Lee", "(none)"]
    assert "Skipped 1 (row of --metadata that matches no file): row 3, old/b.md" in report.lines()
    assert any(line.startswith("No row in --metadata: old/caf") for line in report.lines())
    options = ReadOptions(metadata=str(table))
    assert list_files([folder], options).count(table) == list_files([folder / "old"], options).count(table) == 1
    assert "Author name" in list_columns([folder], options)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("file,year\nb.md,1\nB.md,2\n", "twice, in row 2 and row 3"),
        ("n,year\n1,1990\n", "such as new/b.md"),
        ("", "no rows"),
    ],
)
def test_a_table_that_cannot_be_joined(write, refusal, folder, content, expected):
    assert expected in refusal(folder, metadata=str(write("meta.csv", content)))
