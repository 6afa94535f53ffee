"""The kept text finds what a naive scan of the documents finds."""

from bisect import bisect_right
from functools import cache, partial
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from keeping import NO_SHRINKING, TOKENISER, kept
from polyseme.corpus.new_text import NewText
from polyseme.text.query import Query
from polyseme_pipelines.build import frames
from polyseme_pipelines.build.reading import Files
from polyseme_pipelines.reading import ReadOptions
from polyseme_pipelines.reading.pieces import cut
from scripts import texts


@cache
def tokens_and_sentence_ends(text):
    return TOKENISER.tokens(text), TOKENISER.sentence_ends(TOKENISER.prepared(text))


def naive_uses(documents, query):
    """(document, start, end) of the longest alternative that starts at each word, and stays in one sentence."""
    found = []
    for number, text in enumerate(documents):
        tokens, ends = tokens_and_sentence_ends(text)
        for place in range(len(tokens)):
            runs = [tokens[place : place + length] for length in range(5, 0, -1)]
            runs = [run for run in runs if tuple(token.word for token in run) in query.alternatives]
            runs = [run for run in runs if bisect_right(ends, run[0].start) == bisect_right(ends, run[-1].start)]
            found += [(number, run[0].start, run[-1].end) for run in runs[:1]]
    return found


def assert_like_a_naive_scan(corpus, documents):
    words = [word for text in documents for word in TOKENISER.words(text)]
    pairs = sorted({tuple(words[first : first + length]) for first in range(len(words)) for length in (2, 3)})
    singles = sorted({(word,) for word in words})
    queries = [*((run,) for run in singles[::3] + pairs[::7]), tuple(singles), (*singles[::2], *pairs), (("absent",),)]
    assert len(naive_uses(documents, Query(tuple(singles)))) == len(words) > 0
    for query in map(Query, queries):
        lines = list(corpus.lines(corpus.find(query)))
        assert [line[:3] for line in lines] == naive_uses(documents, query)
        for document, start, end, before, word, after in lines:
            assert documents[document][start:end] == word
            assert documents[document][start - len(before) : end + len(after)] == before + word + after
    everything, new = Query(tuple(singles)), NewText(documents, TOKENISER)
    uses = corpus.find(everything)
    assert list(new.lines(new.find(everything))) == list(corpus.lines(uses))
    assert corpus.rows_of(corpus.keys(uses), uses).tolist() == list(range(len(words)))


@settings(max_examples=20, phases=NO_SHRINKING)
@given(st.lists(texts | st.sampled_from(["", " ", "..."]), max_size=4), st.integers(0, 4))
@example(["", "Cafe\u0301 café. 😀 CAFÉ", "", "", "café café café", ""], 0)
def test_in_any_script_and_with_blank_rows(documents, place):
    documents.insert(place, "One word.")
    assert_like_a_naive_scan(kept(frames.FrameSource.of(documents, ReadOptions())), documents)


@settings(max_examples=8, phases=NO_SHRINKING)
@given(
    st.lists(
        st.lists(st.sampled_from(["new york ", "york ", "Cafe\u0301 ", "😀 ", "new! ", "𐐷𐐷 "]), min_size=40).map(
            "".join
        ),
        min_size=1,
        max_size=2,
    )
)
@example(["new " * 37, "- " * 100 + "york new " * 20])
@example(["new york\n\n" * 30 + "- " * 70 + "york"])
def test_in_documents_that_are_cut_across_parts(documents):
    documents = [*documents, "york"]
    with mock.patch.object(frames, "cut", partial(cut, size=60)):
        corpus = kept(frames.FrameSource.of(documents, ReadOptions()))
    words = ["new", "york", "café", "𐐷𐐷"]
    for query in map(Query, [tuple((word,) for word in words), (("new", "york"), ("york",)), (("york", "new"),)]):
        lines = list(corpus.lines(corpus.find(query)))
        assert [line[:3] for line in lines] == naive_uses(documents, query)
        assert [line.word for line in lines] == [documents[number][start:end] for number, start, end, *_ in lines]


def test_a_files_blank_rows_keep_their_numbers_and_its_columns_their_types(tmp_path):
    rows = [
        "text,year,code,a.b",
        "The first bank by the mill.,1990,007,x",
        ",1991,008,y",
        "The second bank of it.,,009,z",
    ]
    (file := tmp_path / "rows.csv").write_text("\n".join(rows))
    corpus = kept(Files([file], ReadOptions()))
    documents = corpus.documents_of(corpus.find(Query.of_word("bank")).places)
    table = corpus.metadata.rows(documents)
    assert documents.tolist() == [0, 2]
    assert table.to_dict("list") | {"title": ""} == {
        "title": "",
        "year": [1990, None],
        "code": ["007", "009"],
        "a.b": ["x", "z"],
    }


def test_a_column_that_is_not_there_is_named_with_those_that_are():
    with pytest.raises(frames.PolysemeError, match=r"no column 'year'. It has no columns"):
        kept(frames.FrameSource.of(["A text."], ReadOptions())).metadata["year"]
