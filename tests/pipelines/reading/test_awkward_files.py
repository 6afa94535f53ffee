"""Each file in `awkward` stands for a kind that people bring."""

import gzip
import re
from pathlib import Path

import pytest

from polyseme.errors import Setting
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.reading import ReadOptions, read_documents

AWKWARD = Path(__file__).with_name("awkward")
SHORT = ["The bank raised its rate.", "We sat on the river bank.", "A spring rose behind the mill."]
SHORT += ["The court heard the case."]
LONG = [
    "The bank raised its rate again this spring and the savers were glad of it.",
    "We sat on the river bank all day and watched the boats go by the mill.",
    "A spring rose behind the mill and fed the pond through the dry summer.",
    "The court heard the case on Monday and gave its ruling before noon.",
]
RIGHT_RESULTS = {
    "treebank.conllu": ({}, ["The bank closed.\n\nRivers rise."]),
    "chat-styled-words.json": (
        {},
        ["The bank raised its rate, and the town grumbled.", "We walked to the bank at dusk."],
    ),
    "vertical.vrt": ({}, ["The bank closed."]),
    "vertical-doc-id-title.vert": ({}, ["The bank closed."]),
    "subtitles.srt": ({}, ["We should meet by the river bank. The bank is closed today."]),
    "wos-tagged.txt": ({}, ["We measure how a river bank wears away over ten wet springs."]),
    "wos-tabs.txt": ({}, SHORT),
    "records.ris": ({}, ["We measure how a river bank wears away."]),
    "tei.tei": ({}, ["The bank closed."]),
    "notes.md": ({}, ["River notes\n\nSee the bank and the old mill."]),
    "unquoted.tsv": ({}, ['"We sat on the bank and waited.', SHORT[0], SHORT[2], 'Then we all went home."', SHORT[3]]),
    "scopus-like.csv": ({}, LONG),
    "titles-and-nested.jsonl": ({}, ["\n\n".join(SHORT)] * 2),
    "gutenberg-like.txt": ({}, ["It was a _very_ steep bank, and she was very tired."]),
    "pipe-in-title.csv": ({}, LONG),
    "stray-quote.csv": ({"quote": "loose"}, [SHORT[0], 'A so-called "river bank" model is tested.', SHORT[3]]),
    "single-quoted.csv": (
        {"header_row": 0},
        ["The bank raised its rate; savers were glad.", '"Soft" ground gave way at the river bank.', SHORT[3]],
    ),
    "api-pages.jsonl": ({"sheet": "data"}, SHORT),
    "chat.jsonl": ({}, ["\n\n".join(SHORT[:2]), "\n\n".join(SHORT[2:])]),
    "tei-digital-source-date.xml": ({}, ["The mill stood on the bank."]),
    "tei-gap-in-word.xml": ({}, ["They sought the kingˍom of heaven."]),
    "tei-seg-paragraphs.xml": ({}, ["We have written to the bank\n\nHoliday pay is the next item."]),
    "pubmed-one.xml": ({}, ["We grew cells in culture and counted them daily."]),
    "alto-hyphen.xml": (
        {},
        ["The new government\nmet in the town hall on Monday.\n\nThe river rose over\nits bank during the night."],
    ),
    "article.nxml": ({}, ["We grew the cells in culture and counted them on every day of the week."]),
    "child.cha": ({}, ["more juice .", "here it is ."]),
    "captions.sbv": ({}, ["the mill stood on the river bank for many years"]),
    "tagged-slash.txt": ({}, ["The mill stood on the river bank .", "The bank raised its rate ."]),
    "nexis.txt": (
        {},
        [
            "The river rose over its bank in the night, and by the morning the lower part\n"
            "of the town stood under water, so that the market had to move up the hill to\nthe school.",
            "The bank raised its rate for the third time in a year, and said that it would\n"
            "do so again before the winter unless the price of bread and of fuel began to\nfall at last.",
        ],
    ),
    "pubmed.nbib": (
        {},
        [
            "We grew the cells in culture and counted them on every day of the week, and found that they doubled.",
            "The culture of the ward changed slowly over the years that we spent there as its nurses.",
        ],
    ),
    "voices-and-numbers.vtt": ({}, ["It happened in 1984\n\nHello there\n\nGood day 漢 end"]),
    "no-milliseconds.srt": ({}, ["Hello there. Good day."]),
    "odd-tag.ris": ({}, ["First."]),
    "same-id-twice.conllu": ({}, ["One", "Two"]),
}
RIGHT_COLUMNS = {
    "tei-digital-source-date.xml": {"date": ["1853"], "publisher": ["Lee and Sons"], "date.digitalSource": ["2000"]},
    "pubmed-one.xml": {"title": ["Cells in culture"], "year": ["2018"], "authors": ["Lee; Roy; Kay"]},
    "article.nxml": {"title": ["Cells"], "authors": ["Lee, Ann"]},
    "child.cha": {"speaker": ["CHI", "MOT"], "date": ["15-OCT-1992"] * 2},
    "nexis.txt": {
        "title": ["River floods", "Rates rise"],
        "source": ["Northtown Post"] * 2,
        "date": ["January 11, 2010", "March 5, 2012"],
        "author": ["Ann Lee"] * 2,
    },
    "pubmed.nbib": {"date": ["2019-07-24", "2018-12"], "title": ["Cells in culture.", "Wards."]},
    "parlamint": {
        "text": [
            "I ask the minister about the river bank, which has given way twice.",
            "The bank has lent the town enough money to mend it this year.",
        ],
        "Speaker_party": ["RED", "BLUE"],
        "Date": ["2022-07-21"] * 2,
    },
    "book.epub": {"text": ["The mill stood on the bank."], "title": ["The Mill"]},
    "zotero-dates.ris": {"date": ["2019/07/24/", "2018///", "2019/10//undefined"]},
    "same-id-twice.conllu": {"year": ["1990", "1991"]},
    "hidden-and-merged.xlsx": {"year": ["1990", "1990"], "email": [None, None]},
    "hyphen.pdf": {
        "text": ["The government met an Anglo-Saxon in 1990-1995, a wellknown man of the parliament there.\nEnd."]
    },
}
NOT_KNOWN_AS_TXT = (".csv", ".tsv", ".jsonl", ".md", "slash.txt")
SAVED = {
    "as it is": lambda name, content: (name, content),
    "on Windows": lambda name, content: (name.upper(), b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")),
    "with no last line break": lambda name, content: (name, content.rstrip()),
    "compressed": lambda name, content: (f"{name}.gz", gzip.compress(content)),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", RIGHT_RESULTS)
def test_the_right_result(write, texts, name, saved):
    options, expected = RIGHT_RESULTS[name]
    assert texts(write(*SAVED[saved](name, (AWKWARD / name).read_bytes())), **options) == expected


@pytest.mark.parametrize("name", RIGHT_COLUMNS)
def test_the_right_columns(read, name):
    rows = [{"text": document.text, "title": document.title} | document.metadata for document in read(AWKWARD / name)]
    assert {column: [row.get(column) for row in rows] for column in RIGHT_COLUMNS[name]} == RIGHT_COLUMNS[name]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("drop-cap.docx", "Spring came late to the valley that year."),
        ("note-number.docx", "They reached the bank 12 at dusk and rested there."),
        ("ruby-as-field.docx", "明日は銀行へ行く。"),
        (
            "arabic-from-browser.pdf",
            "ذهب الطالب إلى المكتبة في الصباح وقرأ كتابا عن تاريخ المدينة القديمة.\n"
            "قال الأستاذ إن السلام لا يأتي إلا بالعمل، وإن العين ترى ما لا يراه القلب.",
        ),
    ],
)
def test_a_typeset_file_has_every_word_once_and_in_order(texts, name, text):
    assert texts(AWKWARD / name) == [text]


def test_a_year_under_newdoc_is_every_sentences(read):
    sentences = read(AWKWARD / "year-under-newdoc.conllu", documents="line")
    assert [sentence.metadata["year"] for sentence in sentences] == ["1990", "1990"]


def test_what_a_workbook_hides_is_named(read, report):
    read(AWKWARD / "hidden-and-merged.xlsx")
    assert [line.rpartition(", ")[2] for line in report.lines() if "(hidden" in line] == ["'email'", "row 4"]


def test_the_names_in_a_message_can_be_typed(texts, refusal):
    element, column = re.search(r"--element (\S+) and --text-column (\S+)\.", refusal(AWKWARD / "talk.eaf")).groups()
    assert repr(column) in refusal(AWKWARD / "talk.eaf", text_column="speech")
    assert texts(AWKWARD / "talk.eaf", element=element, text_column=column)[1] == "was it\n\noh no\n\nwhat a pity"


@pytest.mark.parametrize("name", [name for name in RIGHT_RESULTS if not name.endswith(NOT_KNOWN_AS_TXT)])
def test_a_format_is_known_under_the_suffix_txt(write, texts, name):
    assert texts(write("in/a.txt", (AWKWARD / name).read_bytes()).parent) == RIGHT_RESULTS[name][1]


@pytest.mark.parametrize("name", RIGHT_RESULTS)
def test_utf_16_is_read_once_it_is_named(write, texts, name):
    options, expected = RIGHT_RESULTS[name]
    path = write(name, (AWKWARD / name).read_text(encoding="utf-8").encode("utf-16"))
    assert texts(path, encoding="utf-16", **options) == expected


def test_deleted_comments_are_skipped(read, report):
    assert [document.metadata["id"] for document in read(AWKWARD / "reddit-comments.jsonl")] == ["c0", "c3"]
    assert report.skipped == {"deleted or missing text": 2}


def test_a_stray_quotation_mark_is_refused_with_a_way_on(refusal):
    assert "--quote loose" in refusal(AWKWARD / "stray-quote.csv")


def test_notes_carry_their_settings_as_data(report):
    list(read_documents([AWKWARD / "vertical.vrt", AWKWARD / "chat.jsonl"], ReadOptions(), report))
    settings = {piece for message in report.messages() for piece in message if isinstance(piece, Setting)}
    assert settings == {Setting("lemma_column"), Setting("tag_column"), Setting("sheet", "messages")}


@pytest.mark.parametrize(
    ("name", "language", "counts"),
    [
        ("hyphenated.txt", "", {"government": 1, "reconsider": 1, "assembly": 1, "register": 1, "ment": 0}),
        ("turkish.txt", "tr", {"insan": 2, "ışık": 2}),
        ("greek.txt", "", {"λόγος": 1, "της": 1, "ημέρας": 1}),
        ("elision.txt", "", {"acqua": 3, "il": 3, "м'ясо": 2}),
        ("arabic-persian.txt", "", {"كتاب": 6, "bank": 2}),
        ("spelling-direction-marks.txt", "", {"الكتاب": 3}),
        ("spelling-persian-letters.txt", "fa", {"کتاب": 2}),
        ("chinese-wrapped.pdf", "", {"银行": 1}),
        ("chinese-letter-spaced.pdf", "", {"银行": 2}),
        ("gutenberg-like.txt", "", {"very": 2, "licence": 0}),
        ("reddit-comments.jsonl", "", {"it": 2} | dict.fromkeys(["gt", "amp", "39", "br", "https", "river"], 0)),
        ("tei-gap-in-word.xml", "", {"king": 0, "om": 0, "kingˍom": 1}),
        ("symbols.txt", "", {"c": 1, "c++": 1, "c#": 1, "at&t": 1}),
    ],
)
def test_the_right_words(texts, name, language, counts):
    words = Tokeniser(language=language).words("\n\n".join(texts(AWKWARD / name)))
    assert {word: words.count(word) for word in counts} == counts


def test_titles_end_no_sentence(texts):
    assert len(Tokeniser().sentences(*texts(AWKWARD / "abbreviations.txt"))) == 1
