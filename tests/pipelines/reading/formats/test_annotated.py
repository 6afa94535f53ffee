"""CoNLL-U, vertical files and Leipzig's sentences."""

import pytest

from polyseme_pipelines.reading.pieces import PIECE_CHARACTERS


def word(position, form, lemma="_", misc="_"):
    return f"{position}\t{form}\t{lemma}\tX\t_\t_\t_\t_\t_\t{misc}\n"


FRENCH = word(1, "Il", "il") + word("2-3", "du") + word(2, "de", "de") + word(3, "le", "le")
FRENCH += word("3.1", "est", "être") + word(4, "pain", "pain", "SpaceAfter=No") + word(5, "!") + "\n"


def test_conllu_without_its_text_is_put_together_as_written(write, read):
    (document,) = read(write("a.conllu", FRENCH * 2))
    assert document.text == "Il du pain!\n\nIl du pain!"
    assert document.lemmas == {("Il", "il"), ("du", "de"), ("pain", "pain")}


def test_conllu_keeps_what_is_true_of_a_whole_document(write, read):
    first = "# newdoc id = a\n# meta::genre = news\n# year = 1990\n# sent_id = 1\n# speaker = Ann\n" + FRENCH
    path = write("a.conllu", first + "# speaker = Bo\n" + FRENCH + "# newdoc\n# meta::genre = blog\n" + FRENCH)
    assert [document.metadata for document in read(path)] == [
        {"id": "a", "genre": "news", "year": "1990"},
        {"genre": "blog"},
    ]
    assert [document.group for document in read(path, documents="line", group_by="speaker")] == ["Ann", "Bo", "(none)"]
    assert [document.group for document in read(path, documents="line", group_by="genre")] == ["news", "news", "blog"]


def test_conllu_plus_declares_its_columns(write, read):
    (document,) = read(write("a.conllup", "# global.columns = ID LEMMA FORM\n1\tbank\tbanks\n\n1\trise\trose\n"))
    assert (document.text, document.lemmas) == ("banks\n\nrose", {("banks", "bank"), ("rose", "rise")})


def test_a_long_treebank_comes_in_pieces_of_whole_sentences(write, read):
    sentence = "word " * 2000 + "end"
    pieces = read(write("a.conllu", f"# text = {sentence}\n{word(1, 'word')}\n" * 50))
    lengths = [len(piece.text) for piece in pieces]
    assert max(lengths) <= PIECE_CHARACTERS
    assert [piece.offset for piece in pieces] == [0, lengths[0], lengths[0] + lengths[1]]
    assert "".join(piece.text for piece in pieces) == "\n\n".join([sentence] * 50)


@pytest.mark.parametrize("end", ["1\tcut\tsh", "plain words", "x\t" + word(1, "a")])
def test_a_broken_treebank_is_refused_by_line(write, refusal, end):
    assert "line 9 is cut short or is not CoNLL-U" in refusal(write("a.conllu", FRENCH + end))


@pytest.mark.parametrize(
    "line", ["{form}\t{tag}\t{lemma}", "{form}\t{lemma}\t{tag}", "{form}\t{lower}\t{tag}\t{lemma}-n\t{lemma}"]
)
def test_the_lemmas_of_a_vertical_file_are_found_in_any_column(write, read, line):
    words = [("Banks", "NNS", "bank"), ("were", "VBD", "be"), ("closing", "VBG", "close")]
    lines = [line.format(form=form, lower=form.lower(), tag=tag, lemma=lemma) for form, tag, lemma in words]
    (document,) = read(write("a.vert", "\n".join(lines)))
    assert document.text == "Banks were closing"
    assert document.lemmas == {(form, lemma) for form, _, lemma in words}


def test_lemmas_with_a_part_of_speech_or_none(write, read):
    assert read(write("a.vert", "Banks\tNNS\tbank-n\nrose\tVBD\trise-v\n"))[0].lemmas == {
        ("Banks", "bank"),
        ("rose", "rise"),
    }
    assert read(write("a.vert", "Banks\tNNS\nrose\tVBD\n"))[0].lemmas == set()
    assert read(write("a.vert", "went\tgo\n"), lemma_column=2)[0].lemmas == {("went", "go")}


VERTICAL = """<corpus name="demo">
<text id="1" title="R&amp;B" year='1990'>
<p who="Ann">
<s n="1">
AT&T\tNP\tAT&T
&lt;\tSYM\t<unknown>
<hi>
rose\tVVD\trise
</hi>
</s>
<s>
Yes\tUH\tyes
</s>
</p>
</text>
<text id="2">
<p who="Bo">
No\tUH\tno
</p>
</text>
</corpus>
"""


@pytest.mark.parametrize("name", ["a.vrt", "a.xml", "a"])
def test_a_vertical_files_structure(write, read, name):
    first, second = read(write(name, VERTICAL))
    assert (first.text, first.title, second.text) == ("AT&T < rose\n\nYes", "R&B", "No")
    assert first.metadata == {"corpus.name": "demo", "id": "1", "year": "1990"}
    assert [
        document.metadata["text.id"] + document.group
        for document in read(write(name, VERTICAL), element="p", group_by="who")
    ] == ["1Ann", "2Bo"]


def test_bad_vertical_files(write, refusal):
    assert "<text> at line 16 is never closed" in refusal(write("a.vrt", VERTICAL[:-25]))
    assert "'corpus', 'text', 'p'" in refusal(write("a.vrt", VERTICAL), element="speech")


def test_a_leipzig_archive_gives_only_its_sentences(write, read, texts, report):
    path = write("in/eng_news_2020_10K-sentences.txt", '1\t"We sat on the bank.\n2\tIt rained."\n')
    write("in/eng_news_2020_10K-words.txt", "1\tbank\t1\n")
    write("in/eng_news_2020_10K-sources.txt", "1\thttps://example.org\t2020-01-01\n")
    assert [(document.metadata["id"], document.text) for document in read(path.parent)] == [
        ("1", '"We sat on the bank.'),
        ("2", 'It rained."'),
    ]
    assert sum(report.skipped.values()) == 2
    assert texts(path, documents="file") == ['"We sat on the bank.\n\nIt rained."']
    assert texts(path, format="text")[1] == '2\tIt rained."'
