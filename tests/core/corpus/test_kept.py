import weakref

from polyseme.corpus.kept import Corpus
from polyseme.text.query import Query


def test_a_corpus_is_let_go_with_its_last_reference(built_contents):
    """A build's workers rely on it to unmap the files between tasks."""
    corpus = Corpus(built_contents.parts["corpus"])
    assert next(corpus.lines(corpus.find(Query.of_word("bass")))).word.lower() == "bass"
    alive = weakref.ref(corpus)
    del corpus
    assert alive() is None
