import csv
import datetime
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from polyseme_pipelines.reading import Document, ReadOptions, limits, list_columns

TEXTS = [
    "The bank of the river, steep and muddy, gave way.",
    'She said "the bank is shut"; then she left the café.',
    "A key opens the door.\nAnother starts the song.",
    "春天的泉水涨得很高，流过了整个山谷。",
]
GROUPS = ["Green", "Blue", "Green", "Red"]
ROWS = [[number, group, text] for number, (group, text) in enumerate(zip(GROUPS, TEXTS, strict=True), 1)]
ONE_LINE_TEXTS = [TEXTS[0], "Short, plain words here.", "A third remark, which is the last."]


def as_csv(rows, delimiter=",", end="\n", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(saved)
    return saved.getvalue()


LAYOUTS = {
    "clean": lambda header: [header, *ROWS],
    "upper case": lambda header: [[name.upper() for name in header], *ROWS],
    "padded header": lambda header: [[f" {name} " for name in header], *ROWS],
    "blank rows": lambda header: [[], header, ["", "", ""], *ROWS[:2], [], *ROWS[2:], []],
    "title": lambda header: [["Speeches, 2020"], ["Exported", "2021-01-01"], [], header, *ROWS],
    "padded title": lambda header: [["Text", "", ""], header, *ROWS],
    "repeated header": lambda header: [header, *ROWS[:2], header, *ROWS[2:]],
    "unnamed index": lambda header: [["", *header[1:]], *ROWS],
    "empty first column": lambda header: [["", *row] for row in (header, *ROWS)],
}
SAVERS = {
    "commas.csv": as_csv,
    "semicolons.csv": lambda rows: as_csv(rows, ";"),
    "windows.CSV": lambda rows: "\ufeff" + as_csv(rows).replace("\n", "\r\n"),
    "old_mac.csv": lambda rows: as_csv(rows).replace("\n", "\r"),
    "quoted.csv": lambda rows: as_csv(rows, "|", quoting=csv.QUOTE_ALL),
    "tabs.tsv": lambda rows: as_csv(rows, "\t"),
    "book.xlsx": lambda rows: as_workbook(Data=rows, Empty=[]),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("text_name", ["text", "Rede"])
def test_a_table_reads_like_its_clean_twin(write, read, name, layout, text_name):
    path = write(name, SAVERS[name](LAYOUTS[layout](["id", "party", text_name])))
    assert [[document.group, document.text] for document in read(path, group_by="party")] == [row[1:] for row in ROWS]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('ab é,;\t|"\n', max_size=20), min_size=1, max_size=8), st.sampled_from(",;\t|"))
def test_any_cell_survives_a_round_trip(write, texts, endings, delimiter):
    cells = [f"some words {ending}".strip() for ending in endings]
    assert texts(write("a.csv", as_csv([["id", "text"], *enumerate(cells)], delimiter))) == cells


@pytest.mark.parametrize("above", ["", "sep=,\n", "# Source: a survey\n", "Survey of 2020\nFirst wave\n\n"])
@pytest.mark.parametrize("header", ["text", "comment"])
def test_one_column_under_a_title(write, texts, above, header):
    path = write("a.csv", above + as_csv([[header], *([text] for text in ONE_LINE_TEXTS)]))
    assert texts(path) == ONE_LINE_TEXTS


@pytest.mark.parametrize("top", ["Source,Parliament\n\nwho,speech\n", "Exported,2020\nwho,speech,note\n"])
def test_a_title_as_wide_as_the_rows(write, texts, top):
    assert texts(write("a.csv", top + as_csv(zip("ABCD", TEXTS, strict=True)))) == TEXTS


def test_a_short_text_after_a_blank_row_is_not_taken_for_the_header(write, texts, refusal):
    path = write("a.csv", "who,speech\n\nEve,I agree\n" + as_csv(zip("ABCD", TEXTS, strict=True)))
    assert "row 1 or in row 3" in refusal(path)
    assert texts(path, header_row=1) == ["I agree", *TEXTS]


def test_one_column_keeps_unquoted_commas(write, texts):
    assert texts(write("a.csv", "\n".join(["text", *ONE_LINE_TEXTS]))) == ONE_LINE_TEXTS


def test_one_column_with_two_possible_headers(write, texts, refusal):
    path = write("a.csv", as_csv([["Survey"], ["comment"], *([text] for text in ONE_LINE_TEXTS)]))
    assert "--header-row" in refusal(path)
    assert texts(path, header_row=2) == ONE_LINE_TEXTS


def test_a_megabyte_cell_comes_in_pieces_with_nothing_lost(write, texts):
    cell = "One sentence, then another.\n" * 40_000
    pieces = texts(write("a.csv", as_csv([["id", "speech"], [1, cell], [2, "The end."]])))
    assert len(pieces) == 7
    assert " ".join(pieces).split() == [*cell.split(), "The", "end."]


def test_pieces_and_skipped_rows_say_where_a_text_is_in_the_users_table(write, read):
    cells = [" Padded words\r\n", "", "[deleted]", "First words." + " " * 500_000 + "Last words."]
    documents = read(write("a.json", json.dumps([{"text": cell, "title": "T"} for cell in cells])))
    assert [(document.skipped_before, document.title) for document in documents] == [
        (0, "T"),
        (2, "T"),
        *[(0, "T")] * 2,
    ]
    assert [document.offset for document in documents] == [0, 0, 200_000, 400_000]
    assert "".join(document.text for document in documents) == cells[0] + cells[3]
    table = write("a.csv", ",\nid,text\n,\n1,first words\n\n2,\n,\n3,last words\n")
    assert [document.skipped_before for document in read(table)] == [1, 2]


def test_unquoted_tsv_keeps_its_quotation_marks(write, texts):
    cells = ['"Stop," he said.', '"An open quote runs on', 'and 5" of rain fell', '"Never closed at all']
    assert texts(write("a.tsv", "id\ttext\n" + "".join(f"7\t{cell}\n" for cell in cells))) == cells


@pytest.mark.parametrize("rows", [ROWS, [row[1:] for row in ROWS], [[text] for text in TEXTS]])
def test_a_missing_header_is_not_guessed(write, texts, refusal, rows):
    path = write("a.csv", as_csv(rows))
    assert "--header-row 0" in refusal(path)
    assert texts(path, header_row=0) == TEXTS


def test_the_label_text_is_not_a_header(write, texts, refusal):
    rows = [["text", text] for text in TEXTS]
    assert "--header-row 0" in refusal(write("a.csv", as_csv(rows)))
    assert texts(write("b.csv", as_csv([["kind", "message"], *rows]))) == TEXTS


@pytest.mark.parametrize("header", [["question", "answer"], ["text", "body"], ["text", "text"], ["text", "TEXT"]])
def test_two_likely_text_columns(write, texts, refusal, header):
    path = write("a.csv", as_csv([header, *zip(reversed(TEXTS), TEXTS, strict=True)]))
    assert "--text-column" in refusal(path)
    assert texts(path, text_column="2") == TEXTS


def test_a_column_called_text_that_holds_identifiers(write, refusal):
    assert "'text', 'sentence'" in refusal(write("a.csv", as_csv([["text", "sentence"], *enumerate(TEXTS)])))


def test_titles_urls_and_groups(write, read, report):
    rows = [["Title", "URL", "Year", "Body"], ["Rivers", "https://example.org/1", 1990.0, TEXTS[0]]]
    rows += [
        [None, None, None, TEXTS[1]],
        ["Empty", None, 1990, " "],
        ["Keys", "", datetime.date(2020, 1, 2), "A key."],
    ]
    assert read(write("a.xlsx", as_workbook(Data=rows)), group_by="year") == [
        Document(TEXTS[0], "Rivers", "https://example.org/1", "1990", {"Year": "1990"}),
        Document(TEXTS[1], "a.xlsx, row 3", "", "(none)"),
        Document("A key.", "Keys", "", "2020-01-02", {"Year": "2020-01-02"}, skipped_before=1),
    ]
    assert "Skipped 1 (empty document): a.xlsx, row 4" in report.lines()


def test_spellings_of_a_group_are_one_group(write, read, report):
    path = write(
        "a.csv", as_csv([["party", "text"], *zip(["Green", "green", "Ｇreen", " Green."], TEXTS, strict=True)])
    )
    assert {document.group for document in read(path, group_by="party")} == {"Green"}
    assert any("'green' as 'Green'" in line for line in report.lines())


@pytest.mark.parametrize("option", ["text_column", "title_column", "url_column", "group_by"])
def test_an_unknown_column_is_answered_with_the_known_ones(write, refusal, option):
    message = refusal(write("a.csv", as_csv([["id", "party", "text"], *ROWS])), **{option: "nope"})
    assert "--" + option.replace("_", "-") in message
    assert "'id', 'party', 'text'" in message


def test_several_sheets(write, texts, refusal, report):
    path = write("a.xlsx", as_workbook(Notes=[["Read me first."]], Data=[["id", "party", "text"], *ROWS]))
    assert "'Notes', 'Data'. Choose one with --sheet" in refusal(path)
    assert "no sheet 'x'" in refusal(path, sheet="x")
    assert texts(path, sheet="data") == TEXTS
    assert report.skipped == {"sheet not chosen, hidden or empty": 1}


def test_a_stray_cell_cannot_exhaust_the_memory(tmp_path, refusal):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "text", "stray"
    workbook.save(tmp_path / "a.xlsx")
    assert "1,048,576 rows by 16,384 columns" in refusal(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", 'id,text\n1,fine words\n2,"cut sh', "line 3: a quotation mark is never closed"),
        ("a.tsv", 'id\ttext\n1\tfine words\n2\t"cut sh', "line 3: a quotation mark is never closed"),
        ("a.csv", 'id,text\n1,"he said "no" twice"\n', "line 2: a quotation mark inside"),
        ("a.csv", "id,text\n1,fine words\n2,one, two\n", "row 3 has 3 cells for 2 columns"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "id,year\n1,1990\n", "no column of text"),
        ("a.jsonl", '{"text": "a b"}\n\n{"text": "c\n', "line 3 is cut short"),
        ("a.json", '[\n{"text": "a b"},\n{"text":', "line 3 is cut short"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "[]", "no rows"),
        ("a.json", "7", "no column of text"),
        ("a.json", '{"train": [{"text": "a b"}], "test": [{"text": "c d"}]}', "--sheet"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.parquet", "PAR1 and no more", "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tables(write, refusal, name, content, expected):
    message = refusal(write(name, content))
    assert name in message
    assert expected in message


FRAME = pd.DataFrame(ROWS, columns=["id", "party", "speech"])
RECORDS = FRAME.to_dict("records")
JSON_SHAPES = {
    **{orient: FRAME.to_json(orient=orient) for orient in ("records", "columns", "index", "split", "table")},
    "lines": FRAME.to_json(orient="records", lines=True),
    "lines from Windows": "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "indented": json.dumps(RECORDS, indent=2),
    "concatenated": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "lists by column": json.dumps(FRAME.to_dict("list")),
    "rows under a header": json.dumps([list(FRAME), *ROWS]),
    "wrapped": json.dumps({"title": "All speeches", "response": {"tags": ["a"], "docs": RECORDS}}),
    "keyed": json.dumps({f"doc{record['id']}": record for record in RECORDS}),
    "a page a line": json.dumps(RECORDS[:2]) + "\n" + json.dumps(RECORDS[2:]),
    "mixed case": json.dumps([{key.upper(): cell for key, cell in RECORDS[0].items()}, *RECORDS[1:]]),
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_shapes(write, read, shape, name):
    documents = read(write(name, JSON_SHAPES[shape]), group_by="party")
    assert [[document.group, document.text] for document in documents] == [row[1:] for row in ROWS]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (TEXTS, TEXTS),
        ({"documents": TEXTS, "version": 2}, TEXTS),
        (dict(zip("abcd", TEXTS, strict=True)), TEXTS),
        ({"title": "Rivers", "text": TEXTS[0], "tags": ["two words"]}, TEXTS[:1]),
        ({"title": "Rivers", "paragraphs": TEXTS[:2]}, ["\n".join(TEXTS[:2])]),
        ([["river", "bank"], ["a", "door", "key"]], ["river bank", "a door key"]),
        ([{"text": "half an emoji \ud83d"}, None, {"text": None}], ["half an emoji \ufffd"]),
    ],
)
def test_json_without_a_table(write, texts, value, expected):
    assert texts(write("a.json", json.dumps(value))) == expected


def test_parquet_and_nested_fields(tmp_path, read):
    frame = pd.DataFrame({"speech": TEXTS, "speaker": [{"party": group} for group in GROUPS]})
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=3)
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    for name in ("a.parquet", "a.jsonl"):
        documents = read(tmp_path / name, group_by="speaker.party")
        assert [[document.group, document.text] for document in documents] == [row[1:] for row in ROWS]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n1," + "ab " * 50),
        ("a.jsonl", '"a b"\n' + json.dumps("ab " * 50)),
        ("a.json", json.dumps(["ab " * 50])),
        ("wiki_00", '<doc id="1" url="u" title="T">\n' + "ab\n" * 50),
    ],
)
def test_the_limit_on_one_record(write, refusal, monkeypatch, name, content):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 100)
    assert "longer than 100 characters" in refusal(write(name, content))


def test_only_json_that_cannot_be_streamed_has_to_fit_in_memory(write, texts, refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES_IN_MEMORY", 200)
    assert "JSON Lines" in refusal(write("a.json", JSON_SHAPES["indented"]))
    assert texts(write("b.json", JSON_SHAPES["lines"])) == TEXTS


def test_columns_are_listed_even_when_the_text_column_is_in_doubt(write):
    table = write("in/b.csv", as_csv([["Interviews"], ["question", "answer"], TEXTS[:2], TEXTS[2:]], ";"))
    text = write("in/a.txt", "Read me.")
    assert list_columns([table.parent], ReadOptions()) == ["question", "answer"]
    assert list_columns([text], ReadOptions()) == []
