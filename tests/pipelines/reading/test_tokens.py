"""Each word's lemma and tag, with its place in the text."""

import random
from itertools import pairwise

import pytest

import polyseme
from polyseme_pipelines.build.frames import FrameSource
from polyseme_pipelines.reading import ReadOptions, ReadReport
from polyseme_pipelines.reading.tokens import TaggedWord, located

WORDS = [("Banks", "bank", "NNS"), ("closed", "close", "VBD"), ("the", "the", "DT"), ("locks", "lock", "NNS")]


def words_of(documents):
    return [word for document in documents for word in document.tokens.words(document.text)]


def conllu(sentences):
    lines = "{}\t{}\t{}\t_\t{}\t_\t_\t_\t_\t_\n"
    return "\n".join("".join(lines.format(n, *word) for n, word in enumerate(words, 1)) for words in sentences)


def each(word, sentence, whole="{}"):
    return lambda sentences: whole.format(
        "".join(sentence.format("".join(word.format(*one) for one in words)) for words in sentences)
    )


ELEMENT = '\n  <w lemma="{1}" pos="{2}">{0}</w>'
FORMATS = {
    "a.conllu": conllu,
    "a.vrt": each("{0}\t{2}\t{1}\n", "<s>\n{}</s>\n", "<text>\n{}</text>\n"),
    "b.vrt": each("{0}\t7\t{1}\t{2}\n", "{}\n"),
    "a.tei": each(ELEMENT, "<s>{}</s>", "<TEI><text>{}</text></TEI>"),
    "a.xml": each(ELEMENT, "<s>{}</s>", "<book>{}</book>"),
    "a.txt": each("{0}_{2}_{1} ", "{}\n"),
    "b.txt": each("{0}|{1}|{2} ", "{}"),
    "a.csv": each("{0}/{2}/{1} ", "7,{}\n", "id,text\n{}"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_word_keeps_its_lemma_and_tag_when_a_text_is_cut(write, read, name):
    chance = random.Random(1)
    long = [(f"{form}{'x' * 50}", lemma, tag) for form, lemma, tag in WORDS]
    sentences = [chance.choices(WORDS + long, k=chance.randint(1, 20)) for _ in range(800)]
    pieces = read(write(name, FORMATS[name](sentences)), documents="file")
    assert len(pieces) > 1
    assert words_of(pieces) == [word for words in sentences for word in words]
    for before, piece in pairwise(pieces):
        assert piece.offset in (0, before.offset + len(before.text))


def test_contractions_and_the_tag_column_of_conllu(write, read):
    rows = [
        "1-2 don't _ _ _",
        "1 do do AUX VBP",
        "2 n't not PART RB",
        "3-4 du _ _ _",
        "3 de de ADP IN",
        "4 le le DET DT",
    ]
    path = write("a.conllu", "# text = don't du\n" + "".join("\t".join(row.split()) + "\t_" * 5 + "\n" for row in rows))
    assert words_of(read(path)) == [("do", "do", "AUX"), ("n't", "not", "PART"), ("du", "de", "ADP")]
    assert [word.tag for word in words_of(read(path, tag_column=5))] == ["VBP", "RB", "IN"]


def test_only_the_marked_words_of_tei_are_tokens(write, read):
    body = """<head>bank</head><p><w lemma="bank" msd="UPosTag=NOUN|Number=Sing">bank</w><note><w pos="X">a</w></note>
    <w>del<w norm="de" lemma="de" pos="ADP"/><w norm="el" lemma="el"/></w>
    <w hw="go" c5="VVD" pos="VERB">went </w></p>"""
    (document,) = read(write("a.xml", f"<TEI><text>{body}</text></TEI>"))
    assert document.text == "bank\n\nbank del went\n\na"
    assert list(document.tokens) == [
        (6, 10, "bank", "NOUN"),
        (11, 14, "de", "ADP"),
        (15, 19, "go", "VVD"),
        (21, 22, "", "X"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "He and/or she paid 1/2 of it on 1/2/2020, in km/h.",
        "\n".join(f"photos/holiday{number} letters/to{number}" for number in range(30)),
        "The bank_nn rose and the plane_nn fell near the tip_vb",
    ],
)
def test_other_text_with_slashes_or_underscores_is_left_alone(write, texts, text):
    assert texts(write("a.txt", text), documents="file", allow_non_prose=True) == [text]


def test_the_whitespace_tokeniser_keeps_tags_in_the_words(write, read):
    path = write("a.txt", "The_DT bank_NN rose_VBD 1_2_CD ._.")
    (document,) = read(path)
    assert (document.text, document.tokens.tags) == ("The bank rose 1_2 .", ("DT", "NN", "VBD", "CD", "."))
    assert read(path, tags="keep")[0].text == path.read_text()
    assert ReadOptions().for_tokeniser("whitespace").tags == "keep"
    assert ReadOptions(tags="apart").for_tokeniser("whitespace").tags == "apart"


def test_a_data_frame_carries_the_tags_through_filtering_and_editing(write):
    frame = polyseme.read(write("a.conllu", conllu([WORDS[:2], WORDS, WORDS[2:]])), documents="line").iloc[[2, 1]]
    frame["text"] = "Look: " + frame["text"]
    documents = list(FrameSource.of(frame, ReadOptions()).documents(ReadReport()))
    assert words_of(documents) == WORDS[2:] + WORDS
    assert "tagged" not in documents[0].metadata
    (document,) = FrameSource.of(["The/DT bank/NN rose/VBD"], ReadOptions()).documents(ReadReport())
    assert (document.text, document.tokens.tags) == ("The bank rose", ("DT", "NN", "VBD"))


def test_a_taggers_placeholders_are_no_lemmas(write, read):
    words = [("It", "-PRON-", "PP"), ("cost", "cost", "VVD"), ("12", "@card@", "CD"), ("zlots", "<unknown>", "NNS")]
    for name in ("a.conllu", "a.vrt"):
        assert read(write(name, FORMATS[name]([words])), lemma_column=3)[0].tokens.lemmas == ("", "cost", "", "")


def test_a_word_that_the_text_lacks_takes_no_later_place():
    words = [TaggedWord(form, form) for form in ["``", "a", "cat", "saw", "a", "dog"]]
    assert [span[:2] for span in located(words, '"cat saw a dog')] == [(1, 4), (5, 8), (9, 10), (11, 14)]
