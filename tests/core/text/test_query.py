import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.errors import PolysemeError
from polyseme.text.context import Context
from polyseme.text.syntax import Parser
from polyseme.text.tokeniser import Tokeniser

PLAIN = Parser(Tokeniser())
TAGGED = Parser(Tokeniser(), {"snake_case", "c++", "noun", "bank_noun"}, ["NOUN", "CASE", "pp$", "$("])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Raised | raise|RAISE", "raise|raised"),
        ("raised|Raise|", "raise|raised"),
        ("E-mail", "e mail"),
        ("U.S. bank, “rock”", "u.s bank rock"),
        ("Secur**|*NESS|wom?n", "*ness|secur*|wom?n"),
        ("“secur*”", "secur*"),
        ("北京*", "北京*"),
        ("’tis well-kn*", "tis well kn*"),
        ("take *+ off", "take + * off"),
        ("{Schloß}_noun", "{schloß}_NOUN"),
        ("{e-mail}", "{e} {mail}"),
        ("bank_N*", "bank_N*"),
        ("big _NOUN", "big _NOUN"),
        ("C++ code|C#", "c#|c++ code"),
        ("snake_case|New_York", "new_york|snake_case"),
        (r"snake\_c*", r"snake\_c*"),
        ("\u202bbank\u202c", "bank"),
        ("x|(take|took) * (off|up)|y", "take * off|take * up|took * off|took * up|x|y"),
        ("x|colo[u,]r|y", "color|colour|x|y"),
        ("(a|b)_[N,V]*", "a_N*|a_V*|b_N*|b_V*"),
        ("secur* -Securities -securit?", "secur* -securit? -securities"),
        ("take + off -take it off", "take + off -take it off"),
        ("1914 - 18", "1914 18"),
    ],
)
def test_a_query_has_one_name_however_it_is_typed(typed, name):
    assert PLAIN.query(typed).name == name


@pytest.mark.parametrize(
    ("typed", "name", "is_word"),
    [
        ("Snake_Case", "snake_case", True),
        ("C++", "c++", True),
        ("bank_noun", "bank_noun", True),
        ("bank_NOUN", "bank_NOUN", False),
        ("_NOUN", "_NOUN", False),
        ("its_pp$", "its_PP$", False),
        ("x_$(", r"x_$\(", False),
        ("snake_case_NOUN", r"snake\_case_NOUN", False),
    ],
)
def test_in_a_tagged_corpus_a_word_keeps_its_underscore(typed, name, is_word):
    query = TAGGED.query(typed)
    assert (query.name, query.is_word) == (name, is_word)


def test_a_phrase_is_not_the_word_that_its_letters_spell():
    assert Parser(Tokeniser(), {"takeoff"}).query("take off").alternatives == (("take", "off"),)


def test_text_that_was_tokenised_already_keeps_every_sign_in_its_words():
    known = {"bank|noun", "bank|verb", "bank_nn", "f*ck", "-lrb-", "(s)he", "[a,b]"}
    parser = Parser(Tokeniser("whitespace"), known)
    assert all(parser.query(word.upper()).single_words == [word] for word in known)
    assert parser.query(" | ".join(known)).single_words == sorted(known)
    assert parser.query("bank_NN -LRB- [a,b] bank|NOUN").alternatives == (("bank_nn", "-lrb-", "[a,b]", "bank|noun"),)


@settings(max_examples=300)
@given(
    st.sampled_from([PLAIN, TAGGED, Parser(Tokeniser("whitespace"), {"a*", "a_n"})]),
    st.lists(st.sampled_from([*"aé北Σ   **?+|{}_-\\()[],.'", "_N", "{a}", "C++", "Java's", "snake_case"]), max_size=7),
)
def test_its_name_is_the_same_query(parser, pieces):
    try:
        query = parser.query("".join(pieces))
    except PolysemeError:
        return
    assert parser.query(query.name) == query


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("a b c d e f", "5 words"),
        ("a " + "* " * 11 + "b", "10 gaps"),
        ("|".join(map(str, range(201))), "200 alternatives"),
        ("[a,b]" * 50, "200 alternatives"),
        ("[,]" * 50, "200 alternatives"),
        ("|".join(f"*{n}" for n in range(21)), "20 words with wildcards"),
        ("*a" * 5, "4 stars"),
        ("a" * 12_001, "characters"),
        ("*", "every word"),
        ("secure *", "between two words"),
        ("secur+", r"write \?\*"),
        ("{leave", "between braces"),
        ("{}", "names no lemma"),
        ("{leave/V}", "after an underscore"),
        ('[lemma="leave"]', "Square brackets"),
        ("colo(u)r", "Round brackets"),
        ("(a|b)? c", "Round brackets"),
        ("bank <<3>> river", "no part of the syntax"),
        ("^bank", "no part of the syntax"),
        ("-bank", "A minus"),
        (",_PUNCT", "only words"),
        *(
            (typed, "only words")
            for typed in ["#bank", r"\#bank", "@bank", "$5", "5%", "fire 🔥", "a & b", ".net", "..."]
        ),
        *((typed, "only words") for typed in ["bank ,", "pre-", r"1\+1", "#ban*", ".*ness", "www.bank.org", "\ud800"]),
        ("nation's", "Search for nation"),
        ("l'eau de vie", "Search for eau"),
        ("{light/v}", "after an underscore"),
        ("fiancee:d", "accents"),
        ("*-like", "write \\+"),
        ("anti-*", "write \\+"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_cannot_be_understood_gets_a_message(typed, message):
    with pytest.raises(PolysemeError, match=message):
        PLAIN.query(typed)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("take * off", ["Take off", "take it off"]),
        ("tak* -taken", ["Take", "take", "take"]),
        ("λογος*", ["ΛΟΓΟΣ", "λογοσα"]),
    ],
)
def test_a_context_has_each_match_as_one_token(typed, found):
    text = "Take off, take it off, take it all off: taken. ΛΟΓΟΣ λογοσα"
    context = Context.find(PLAIN.query(typed), text, Tokeniser())
    assert [text[context.tokens[place].start : context.tokens[place].end] for place in context.positions] == found
