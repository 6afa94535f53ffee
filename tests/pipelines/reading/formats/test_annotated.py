"""CoNLL-U, vertical files, trees, CHAT and Leipzig's sentences."""

import pytest

from polyseme_pipelines.reading.pieces import PIECE_CHARACTERS


def word(position, form, lemma="_", misc="_"):
    return f"{position}\t{form}\t{lemma}\tX\t_\t_\t_\t_\t_\t{misc}\n"


FRENCH = word(1, "Il", "il") + word("2-3", "du") + word(2, "de", "de") + word(3, "le", "le")
FRENCH += word("3.1", "est", "être") + word(4, "pain", "pain", "SpaceAfter=No") + word(5, "!") + "\n"


def test_conllu_without_its_text_is_put_together_as_written(write, read, lemmas):
    (document,) = read(write("a.conllu", FRENCH * 2))
    assert document.text == "Il du pain!\n\nIl du pain!"
    assert lemmas(document) == {("Il", "il"), ("du", "de"), ("pain", "pain")}


def test_conllu_keeps_what_is_true_of_a_whole_document(write, read):
    first = "# newdoc id = a\n# meta::genre = news\n# year = 1990\n# sent_id = 1\n# speaker = Ann\n" + FRENCH
    path = write("a.conllu", first + "# speaker = Bo\n" + FRENCH + "# newdoc\n# meta::genre = blog\n" + FRENCH)
    assert [document.metadata for document in read(path)] == [
        {"id": "a", "genre": "news", "year": "1990"},
        {"genre": "blog"},
    ]
    assert [document.group for document in read(path, documents="line", group_by="speaker")] == ["Ann", "Bo", "(none)"]
    assert [document.group for document in read(path, documents="line", group_by="genre")] == ["news", "news", "blog"]


def test_conllu_plus_declares_its_columns(write, read, lemmas):
    (document,) = read(write("a.conllup", "# global.columns = ID LEMMA FORM\n1\tbank\tbanks\n\n1\trise\trose\n"))
    assert (document.text, lemmas(document)) == ("banks\n\nrose", {("banks", "bank"), ("rose", "rise")})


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
def test_the_lemmas_of_a_vertical_file_are_found_in_any_column(write, read, line, lemmas):
    words = [("Banks", "NNS", "bank"), ("were", "VBD", "be"), ("closing", "VBG", "close")]
    lines = [line.format(form=form, lower=form.lower(), tag=tag, lemma=lemma) for form, tag, lemma in words]
    (document,) = read(write("a.vert", "\n".join(lines)))
    assert document.text == "Banks were closing"
    assert lemmas(document) == {(form, lemma) for form, _, lemma in words}


def test_lemmas_with_a_part_of_speech_or_none(write, read, lemmas):
    assert lemmas(read(write("a.vert", "Banks\tNNS\tbank-n\nrose\tVBD\trise-v\n"))[0]) == {
        ("Banks", "bank"),
        ("rose", "rise"),
    }
    assert lemmas(read(write("a.vert", "Banks\tNNS\nrose\tVBD\n"))[0]) == set()
    assert lemmas(read(write("a.vert", "went\tgo\n"), lemma_column=2)[0]) == {("went", "go")}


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


def test_a_taggers_output_is_known_without_any_markup(write, read):
    (document,) = read(write("a.txt", "The\tDT\tthe\nbanks\tNNS\tbank\nrose\tVVD\trise\n.\tSENT\t.\n"))
    assert (document.text, document.tokens.tags) == ("The banks rose .", ("DT", "NNS", "VVD", "SENT"))


def test_sentences_beside_words_and_tags_are_no_vertical_file(write, texts):
    assert texts(write("a.txt", "bank\tN\tThe bank rose.\n" * 9))[0].endswith("The bank rose.")


def test_parlamints_vertical_file_has_a_respelling_before_the_lemma(write, read):
    words = ["Banks Banks bank NOUN - 1", "closd closed close VERB - 2", "gates gates gate NOUN - 3"]
    speech = '<speech id="u1">\n' + "\n".join(words).replace(" ", "\t") + "\n</speech>\n"
    _, second = read(write("a.vert", speech * 2))
    assert second.tokens.words(second.text)[1] == ("closd", "close", "VERB")


TREES = """( (S (NP-SBJ-1 (DT The) (NN bank) )
    (VP (VBD said) (SBAR (-NONE- 0) (-NONE- *T*-1)) (-LRB- -LRB-) (CD 1\\/2) (-RRB- -RRB-)) (. .) ))
( (IP-MAT (CODE <P_2>) (NP-SBJ *con*) (VBD rose) (. .)) (ID MILL,2.1))
"""


@pytest.mark.parametrize(("name", "header"), [("a.mrg", "*x* Copyright (C) 1990 *x*\n\n"), ("a.txt", "")])
def test_bracketed_trees(write, read, texts, refusal, name, header):
    (document,) = read(write(name, header + TREES))
    assert document.text == "The bank said ( 1/2 ) .\n\nrose ."
    assert document.tokens.tags[:3] == ("DT", "NN", "VBD")
    assert len(texts(write(name, TREES), documents="line")) == 2
    assert "tree at line 3 is never closed" in refusal(write(name, TREES[:-3]))


def test_chat_gives_the_words_without_their_codes(write, read):
    transcript = """@UTF8
@PID:\t11312/c-1
@Begin
@ID:\teng|Mill|CHI|2;03.04|female|||Target_Child|||
*CHI:\t&-um <I want> [/] I wanna [: want to] (..) 0the ice+cream (be)cause
\tit's yum:my@c [* p] +... \x151200_3400\x15
%com:\tpoints at the
\tfreezer
*MOT:\txxx [=! laughs] .
*MOT:\t+< &=coughs no_way !
@End
"""
    first, second = read(write("a.cha", transcript))
    assert (first.text, second.text) == ("I want I want to ice cream because it's yummy .", "no way !")
    assert (first.metadata["age"], first.metadata["role"], second.metadata) == (
        "2;03.04",
        "Target_Child",
        {"speaker": "MOT"},
    )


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
