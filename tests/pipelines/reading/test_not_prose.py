"""Formats that are refused by name, and the guard against whatever else is not prose."""

import random

import pytest

import polyseme
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents

TEXTGRID = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\n'
INTERVALS = "".join(f'intervals [{at}]:\n  xmin = {at}.25\n  xmax = {at}.75\n  text = "bank"\n' for at in range(30))
NOT_PROSE = {
    "intervals": INTERVALS,
    "numbers": "\n".join(f"station {at} 12.{at} -3.5 1,020" for at in range(30)),
    "trees": "tree 1: " + "[S [NP [D the] [N bank]] [VP [V rose]]]\n" * 10,
    "markup": '<token id="1" pos="DT" form="the"/> <token id="2" pos="NN" form="bank"/>\n' * 10,
    "code": "for (int i = 0; i < n; i++) {\n  total[i] = rate(bank[i], 2);\n}\n" * 10,
    "log": "2020-01-02 10:00:01 127.0.0.1 GET /index.html 200 512\n" * 10,
    "encoded": "\n".join(random.Random(at).randbytes(30).hex() for at in range(30)),
}
PROSE = {
    "finance": "Profit rose 12% to $3.4bn in 2019 (2018: $3.0bn), and the bank paid 40p a share on 3 May. ",
    "tokenised": "the bank , they said , was `` shut '' . ",
    "tweets": "@ann @bo lol 😂😂 #mud #river https://t.co/a1b2c3 so wet!!! ",
    "chat": "[12/01/2020, 10:15] Ann: are you at the bank\n",
    "chinese": "2020年1月2日，河水（约3米）漫过了河岸。\n",
    "thai": "แม่น้ำล้นตลิ่งเมื่อปี 2563 ",
    "hindi": "नदी 2020 में किनारे से ऊपर बहने लगी। ",
    "verses": "1:1 In the beginning was the bank.\n",
    "quoted mail": "> > the bank rose\n> did it?\n",
}


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.TextGrid", TEXTGRID.encode("utf-16"), "Praat TextGrid"),
        ("a.txt", TEXTGRID + INTERVALS, "Praat TextGrid"),
        (
            "a.exb",
            '<?xml version="1.0"?>\n<!-- (c) -->\n<basic-transcription><head/></basic-transcription>',
            "EXMARaLDA",
        ),
        ("a.xml", '<mets:mets xmlns:mets="u"><mets:name>A library</mets:name></mets:mets>', "METS"),
        ("a.xml", "<PcGts><Unicode>The bank</Unicode></PcGts>", "PAGE XML"),
        ("a.bib", "% refs\n@article{lee2020,\n  title = {Banks}\n}", "BibTeX"),
        ("a.txt", "\\_sh v3.0  400  Text\n\n\\ref 1\n\\tx the bank", "Toolbox"),
        ("a.txt", "The DT O\nbank NN O\nof IN O\nNew NNP B-LOC\nYork NNP I-LOC\n", "CoNLL columns"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(write, refusal, name, content, named):
    assert named in refusal(write(name, content))


@pytest.mark.parametrize("kind", NOT_PROSE)
def test_what_is_not_prose_stops_the_reading_unless_it_is_allowed(write, refusal, texts, kind):
    path = write("a.txt", NOT_PROSE[kind])
    assert "--allow-non-prose" in refusal(path)
    assert "--allow-non-prose" in refusal(path.parent)
    assert texts(path, documents="file", allow_non_prose=True) == [NOT_PROSE[kind]]


@pytest.mark.parametrize("kind", PROSE)
def test_prose_of_any_kind_passes(write, texts, kind):
    assert texts(write("a.txt", PROSE[kind] * 50), documents="file") == [PROSE[kind] * 50]


def test_a_book_is_not_judged_by_its_first_page(write, texts):
    assert texts(write("a.txt", NOT_PROSE["numbers"] * 5 + PROSE["finance"] * 500))


def test_among_other_files_it_is_skipped_and_named(write, texts, report):
    write("in/a.txt", INTERVALS)
    assert texts(write("in/b.txt", "The bank rose.").parent) == ["The bank rose."]
    assert any("not prose" in line and line.endswith("a.txt") for line in report.lines())


def test_tags_that_are_kept_in_the_words_need_the_whitespace_tokeniser_or_the_option(write, refusal):
    path = write("a.txt", "The/DT bank/NN rose/VBD\n" * 20)
    assert "--allow-non-prose" in refusal(path, tags="keep")
    assert len(list(read_documents([path], ReadOptions().for_tokeniser("whitespace"), ReadReport()))) == 20


def test_the_library_has_the_option(write):
    assert len(polyseme.read(write("a.txt", NOT_PROSE["log"]), allow_non_prose=True)) == 10
