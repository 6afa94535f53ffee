import json
import textwrap
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme_pipelines.reading import Document, ReadOptions, read_documents
from polyseme_pipelines.reading.pieces import cut

PARAGRAPH = (
    "The river had risen through the night, and by morning the lower meadow lay under water. Nobody in the village "
    "could remember a wetter spring. They carried what they could to the church, which stood on the only hill, and "
    "waited there for the rain to stop. It went on for nine more days."
)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_named_file_is_one_document_a_line(write, read, report, end):
    path = write("a.txt", "\ufeff" + end.join(["first café", "", "second\u2028still\0second"]))
    assert read(path) == [
        Document("first café", "a.txt, line 1"),
        Document("second\u2028still\0second", "a.txt, line 3"),
    ]
    assert report.lines() == [
        "Read as one document a line (--documents file changes that): a.txt",
        "Skipped 1 (empty document): a.txt, line 2",
    ]


@pytest.mark.parametrize("width", [50, 72, 100])
def test_hard_wrapped_prose_is_one_document(write, texts, report, width):
    prose = "\n\n".join([textwrap.fill(PARAGRAPH, width)] * 5)
    assert texts(write("a.txt", prose)) == [prose]
    assert "hard-wrapped" in report.lines()[0]
    assert texts(write("a.txt", prose), documents="line") == [line for line in prose.splitlines() if line]


@pytest.mark.parametrize("line", [PARAGRAPH, "Each of these is a sentence.", "tokens of even length with no stops"])
def test_lines_of_even_length_are_not_wrapped_prose(write, texts, line):
    path = write("a.txt", f"{line}\n" * 30)
    assert texts(path) == [line] * 30
    assert len(texts(path, documents="file")) == 1


def test_gensims_corpus_is_one_document_a_line(texts):
    datapath = pytest.importorskip("gensim.test.utils", reason="gensim has no wheel for Python 3.14").datapath

    assert len(texts(datapath("head500.noblanks.cor"))) == 250


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "gb18030"])
def test_another_encoding_has_to_be_named(write, texts, refusal, name, encoding):
    content = {"a.txt": "un café noir", "a.csv": "id;text\n1;un café noir", "a.json": '["un café noir"]'}[name]
    path = write(name, content.encode(encoding))
    message = refusal(path)
    assert name in message
    assert "--encoding" in message
    assert texts(path, encoding=encoding) == ["un café noir"]


@pytest.mark.parametrize(
    "option", [{"encoding": "klingon"}, {"encoding": "hex"}, {"documents": "page"}, {"format": "x"}, {"header_row": -1}]
)
def test_bad_options(write, refusal, option):
    assert refusal(write("a.txt", "words"), **option).startswith("--" + next(iter(option)).replace("_", "-"))


@given(st.lists(st.text("ab .\n。\u0301", max_size=60), max_size=6), st.integers(2, 30))
def test_pieces_join_to_the_text_however_it_arrives(blocks, size):
    pieces = list(cut(blocks, size))
    assert "".join(pieces) == "".join(blocks)
    assert max(map(len, pieces)) <= size
    assert pieces == list(cut(["".join(blocks)], size))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("aaaaaa\n\nb. c d eeeee", "aaaaaa\n\n"),
        ("aaaaaa. b c d eeeeee", "aaaaaa. "),
        ("aaaaaaa b ccccccccc", "aaaaaaa b "),
        ("一二三四五六七。八九十一二三", "一二三四五六七。"),
        ("aaaaaaaaaaae\u0301aaaa", "aaaaaaaaaaa"),
    ],
)
def test_where_a_piece_ends(text, first):
    assert next(cut([text], 12)) == first


@pytest.mark.parametrize("unit", ["line", "file"])
def test_one_endless_line_is_streamed_and_progress_moves(write, report, unit):
    path = write("a.txt", "word " * 2_000_000)
    words, progress = 0, []
    tracemalloc.start()
    for document in read_documents([path], ReadOptions(documents=unit), report):
        words += document.text.count("word")
        progress.append(report.bytes_read)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert words == 2_000_000
    assert peak < 4_000_000
    assert progress == sorted(progress)
    assert len(set(progress)) > 20
    assert report.bytes_read == report.bytes_total == 10_000_000


def test_both_forms_of_wikiextractor_output(write, read, refusal):
    url = "https://example.org/?curid=7"
    elements = f'<doc id="7" url="{url}" title="R&amp;B "live"">\nR&B "live"\n\nRhythm &amp; blues.\n\n</doc>\n'
    record = {"id": "7", "url": url, "title": 'R&B "live"', "text": "Rhythm &amp; blues."}
    metadata = {"folder": "AA", "file": "wiki_00", "id": "7"}
    expected = [Document("Rhythm & blues.", 'R&B "live"', url, "", metadata)] * 2
    assert read(write("doc/AA/wiki_00", elements * 2).parents[1]) == expected
    assert read(write("json/AA/wiki_00", f"{json.dumps(record)}\n" * 2).parents[1]) == expected
    assert "line 7 is never closed" in refusal(write("wiki_01", elements + elements[:-8]))
