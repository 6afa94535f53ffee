"""The build's tokens are the ones that a query gets."""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from polyseme.storage.arrays import ArrayFolder, unpack_lines
from polyseme.text.tokenised import CAPITALISED, INSIDE, MARK_BITS
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.corpus_part import select_for_training
from polyseme_pipelines.build.reading import numbered, write_part
from polyseme_pipelines.build.tasks import Task, read_info
from polyseme_pipelines.build.tokenising import MAX_SENTENCE_WORDS, tokenise_part
from polyseme_pipelines.reading import Document
from scripts import texts


def tokenised(documents, name="icu"):
    """The part's arrays and info, and each sentence's words."""
    with tempfile.TemporaryDirectory() as work:
        text, tokens = Path(work) / "text", Path(work) / "tokens"
        Task(text, write_part, (list(numbered(map(Document, documents))),)).run()
        Task(tokens, tokenise_part, (text, Tokeniser(name))).run()
        part, info = {key: array.copy() for key, array in ArrayFolder(tokens).items()}, read_info(tokens)
    words = unpack_lines(part["words"])
    sentences = [[words[token] for token in part["tokens"][start:end]] for start, end in pairwise(part["offsets"])]
    return part, info, sentences


@pytest.mark.parametrize("name", ["icu", "whitespace"])
@settings(max_examples=100)
@given(documents=st.lists(texts | st.text(), min_size=1, max_size=4))
@example(documents=["बी.जे.पी. ने कहा", "10\u202f000 mots", "...", "l'qu'on"])
def test_the_build_sees_what_a_query_sees(name, documents):
    tokeniser = Tokeniser(name)
    part, info, sentences = tokenised(documents, name)
    for number, document in enumerate(documents):
        own = [sentence for sentence, owner in zip(sentences, part["documents"], strict=True) if owner == number]
        assert [word for sentence in own for word in sentence] == tokeniser.words(document)
    assert list(map(tokeniser.fold, words := unpack_lines(part["words"]))) == words
    assert info["wordless_documents"] == sum(not tokeniser.words(document) for document in documents)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Cafe\u0301 CAFÉ. Java's l'eau!", [["café", "café"], ["java", "eau"]]),
        ("Ёлка стоит. Мои\u0306 дом", [["ёлка", "стоит"], ["мой", "дом"]]),
        ("हिन्दी किताब। बी.जे.पी ने कहा", [["हिन्दी", "किताब"], ["बी.जे.पी", "ने", "कहा"]]),
        ("我们喜欢音乐。他们学习。", [["我们", "喜欢", "音乐"], ["他们", "学习"]]),
        ("東京て\u3099す。", [["東京", "です"]]),
        ("A wrapped\nline\n\nHeading", [["a", "wrapped", "line"], ["heading"]]),
    ],
)
def test_sentences_in_several_scripts(text, sentences):
    assert tokenised([text])[2] == sentences


def test_tokenised_text_is_taken_as_it_is():
    sentences = tokenised(["New_York be|VERB e-mail . C++ java's\n北京大学 生"], "whitespace")[2]
    assert sentences == [["new_york", "be|verb", "e-mail", "c++", "java's"], ["北京大学", "生"]]


def test_text_with_no_punctuation_is_cut_and_loses_nothing():
    words = [f"w{number}" for number in range(25_001)]
    _, _, sentences = tokenised([" ".join(words)])
    assert max(map(len, sentences)) == MAX_SENTENCE_WORDS
    assert [word for sentence in sentences for word in sentence] == words


def test_a_capital_counts_only_inside_a_sentence(tmp_path):
    part = tokenised(["Java is Java. “Java”"])[0]
    Task(
        tmp_path / "all",
        lambda out: out.save(**part | {"tokens": part["tokens"] << MARK_BITS | part["marks"]}, ids=np.arange(2)),
    ).run()
    Task(tmp_path / "ids", select_for_training, (tmp_path / "all",) * 3).run()
    assert ArrayFolder(tmp_path / "ids")["cases"].tolist() == [0, INSIDE, CAPITALISED, 0]
