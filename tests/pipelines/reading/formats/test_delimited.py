import csv
import io
import random

import pytest

SENTENCES = ["The bank raised its rate.", "We sat on the river bank.", "A spring rose behind the mill."]


@pytest.mark.parametrize("line", ["{number}\t{text}", "{text}\t{number}", "pos\t{text}\tnews"])
@pytest.mark.parametrize("share", [0.01, 0.1, 0.6])
def test_no_rows_fuse_in_unquoted_tsv(write, texts, line, share):
    generator = random.Random(0)
    marked = ['"{}', '{}"', '"Well," {}', 'so "{}"']
    cells = [
        (generator.choice(marked) if generator.random() < share else "{}").format(generator.choice(SENTENCES))
        for _ in range(1000)
    ]
    rows = [line.format(number=number, text=text) for number, text in [("id", "text"), *enumerate(cells)]]
    assert (
        texts(write("a.tsv", "\n".join([rows[0].replace("pos", "label").replace("news", "kind"), *rows[1:]]))) == cells
    )


@pytest.mark.parametrize("dialect", ["excel", "excel-tab"])
@pytest.mark.parametrize("columns", ["text", "id text", "text year", "id text year", "who text year", "who year text"])
def test_what_pythons_module_wrote_is_read_in_silence(write, texts, report, dialect, columns):
    draw = random.Random(0)
    lines = [*SENTENCES, "Well, it rose.", "No, no, it fell.", 'They said "no".']
    cells = ["\n".join(draw.choices(lines, k=draw.choice([1, 2, 3, 25]))) for _ in range(150)]
    writer = csv.DictWriter(saved := io.StringIO(), columns.split(), extrasaction="ignore", dialect=dialect)
    writer.writeheader()
    writer.writerows({"id": number, "who": "Ann", "year": 1990, "text": cell} for number, cell in enumerate(cells))
    assert texts(write("a.csv" if dialect == "excel" else "a.tsv", saved.getvalue())) == cells
    assert [line.partition(":")[0] for line in report.lines()] == ["Text taken from column 'text'"]


def test_quoted_tsv_keeps_its_line_breaks(write, texts):
    assert texts(write("a.tsv", 'id\ttext\n1\t"One line.\nAnd a ""second""."\n')) == ['One line.\nAnd a "second".']


def test_the_quotation_mark_can_be_named(write, texts):
    path = write("a.tsv", 'id\ttext\n1\t"First words\n2\tlast words"\n')
    assert texts(path, quote="double") == ["First words\n2\tlast words"]
    assert texts(path, quote="none") == ['"First words', 'last words"']
    assert texts(write("a.csv", "id,text\n1,~One, two words~\n"), quote="~") == ["One, two words"]


def test_apostrophes_are_not_quotation_marks(write, texts):
    assert texts(write("a.csv", "id,text\n1,'Tis the bank\n2,of the Joneses'\n")) == [
        "'Tis the bank",
        "of the Joneses'",
    ]


@pytest.mark.parametrize("mark", ["|", ";", "\t"])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_mark_in_every_row_is_not_the_delimiter(write, texts, mark, quote):
    rows = "".join(f"{number},{text},{quote}A{mark} B{quote}\n" for number, text in enumerate(SENTENCES))
    assert texts(write("a.csv", "id,speech,who\n" + rows)) == SENTENCES


def test_the_delimiter_can_be_fixed(write, texts):
    cells = ["one, two and three", "four, five and six"]
    path = write("a.csv", "\n".join(cells))
    assert texts(path, format="tsv", header_row=0) == texts(path, delimiter="none", header_row=0) == cells
    assert texts(write("a.csv", "id^text\n1^a, b; c d\n"), delimiter="^") == ["a, b; c d"]


@pytest.mark.parametrize(
    ("cell", "title"),
    [
        ('"A 5" nail"', 'A 5" nail'),
        ('"Say "no", then go"', 'Say "no", then go'),
        ('"Say \\"no\\""', 'Say "no"'),
        ('"A "b"\nc"', 'A "b" c'),
    ],
)
def test_stray_marks_in_an_unused_column(write, read, refusal, cell, title):
    path = write("a.csv", f'title,text,year\n{cell},"{SENTENCES[0]}",1990\nPlain,{SENTENCES[1]},1991\n')
    assert "--quote loose" in refusal(path)
    documents = read(path, quote="loose")
    assert [(document.title, document.text) for document in documents] == [
        (title, SENTENCES[0]),
        ("Plain", SENTENCES[1]),
    ]


@pytest.mark.parametrize("options", [{"delimiter": "ab"}, {"quote": "\n"}, {"quote": ",", "delimiter": "comma"}])
def test_impossible_marks(write, refusal, options):
    assert refusal(write("a.csv", "text\nsome words"), **options).startswith("--" + next(iter(options)))


def test_a_table_that_excel_saved_as_txt(write, read):
    (document,) = read(write("a.txt", 'Year\tText\r\n1990\t"The bank, they said, rose."\r\n'))
    assert (document.text, document.metadata) == ("The bank, they said, rose.", {"Year": "1990"})
