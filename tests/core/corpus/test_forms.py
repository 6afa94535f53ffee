import pytest

from polyseme.corpus.forms import Paradigms, commonest_forms, dictionary
from polyseme.errors import PolysemeError
from polyseme.text.tokeniser import Tokeniser

LEMMAS = [("saw", "see"), ("seen", "see"), ("saws", "saw"), ("saw", "saw")]


def inflections(word, language="en"):
    return dictionary(language, Tokeniser()).inflections(word)


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("raise", "raise raised raises raising"),
        ("raises", "raise raised raises raising"),
        ("leave", "left leaves leaving"),
        ("feel", "felt"),
        ("go", "gone went"),
        ("leaves", "leaf leave left"),
        ("find", "found"),
        ("have", "had hath"),
        ("we", "us"),
    ],
)
def test_the_dictionary_goes_from_any_form_to_all(word, forms):
    assert inflections(word) >= set(forms.split())


@pytest.mark.parametrize(("word", "others"), [("be", "m ai isn"), ("us", "u"), ("do", "don"), ("gone", "gan")])
def test_initials_and_pieces_of_contractions_are_no_forms(word, others):
    assert not inflections(word) & set(others.split())


def test_a_form_that_is_also_another_word_is_known_as_both():
    english = dictionary("en", Tokeniser())
    assert [english.words_spelt(form) for form in ("left", "leaves", "went")] == [
        {"leave", "left"},
        {"leave", "leaf"},
        {"go"},
    ]


def test_forms_that_are_listed_under_another_lemma_are_found_by_analogy():
    assert inflections("porter", "fr") >= {"porte", "portes", "portait"}
    assert inflections("maison", "fr") == {"maison", "maisons"}


def test_a_word_that_the_dictionary_lacks_is_its_only_form():
    assert inflections("zzzq") == {"zzzq"}


@pytest.mark.parametrize(("language", "word", "form"), [("no", "hus", "huset"), ("hr", "kuća", "kuće")])
def test_a_dictionary_is_found_under_another_code(language, word, form):
    assert form in inflections(word, language)


@pytest.mark.parametrize(("language", "message"), [("", "--language"), ("xx", "no dictionary of forms for 'xx'")])
def test_a_language_with_no_dictionary_is_named(language, message):
    with pytest.raises(PolysemeError, match=message):
        inflections("raise", language)


def test_a_lemma_has_its_own_forms_and_any_other_word_those_of_its_lemmas():
    assert Paradigms(LEMMAS).inflections("saw") == {"saw", "saws"}
    assert Paradigms(LEMMAS).inflections("seen") == {"see", "saw", "seen"}


def test_forms_of_one_lemma_point_to_the_commonest():
    assert commonest_forms(["saws", "bank", "saw"], LEMMAS, "") == [0, 1, 0]
