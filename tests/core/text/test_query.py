import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.errors import PolysemeError
from polyseme.text.query import Query
from polyseme.text.tokeniser import Tokeniser


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Raised | raise|RAISE", "raise|raised"), ("raised|Raise|", "raise|raised"), ("E-mail", "e mail"), ("?", "")],
)
def test_a_query_goes_through_the_tokeniser(typed, name):
    assert Query.parse(typed, Tokeniser()).name == name


def test_a_phrase_is_not_the_word_that_its_letters_spell():
    assert Query.parse("take off", Tokeniser(), {"takeoff"}).alternatives == (("take", "off"),)


def test_a_tagged_word_keeps_its_bar():
    known, tokeniser = {"bank|noun", "bank|verb"}, Tokeniser("whitespace")
    assert Query.parse("bank|NOUN", tokeniser, known).is_word
    assert Query.parse("bank|VERB | bank|NOUN", tokeniser, known).single_words == sorted(known)


@given(st.lists(st.sampled_from(["Java's", "New York", "C++", "北京大学", "e-mail", "_é_", ""]), max_size=4))
def test_its_name_is_the_same_query(alternatives):
    query = Query.parse("|".join(alternatives), Tokeniser())
    assert Query.parse(query.name, Tokeniser()) == query


@pytest.mark.parametrize(
    ("typed", "limit"),
    [("a b c d e f", "5 words"), ("|".join(map(str, range(201))), "200 alternatives"), ("a" * 12_001, "characters")],
    ids=len,
)
def test_limits(typed, limit):
    with pytest.raises(PolysemeError, match=limit):
        Query.parse(typed, Tokeniser())
