import weakref

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.new_text import NewText
from polyseme.text.query import Query
from polyseme.text.tokeniser import Tokeniser


def test_a_corpus_is_let_go_with_its_last_reference(built_contents):
    """A build's workers rely on it to unmap the files between tasks."""
    corpus = Corpus(built_contents.parts["corpus"])
    assert next(corpus.lines(corpus.find(Query.of_word("bass")))).word.lower() == "bass"
    alive = weakref.ref(corpus)
    del corpus
    assert alive() is None


def test_new_text_finds_a_tokens_document_past_those_with_no_words():
    text = NewText(["", "one two", "…", "", "three", "!"], Tokeniser())
    assert text.documents_of(np.arange(3)).tolist() == [1, 1, 4]
