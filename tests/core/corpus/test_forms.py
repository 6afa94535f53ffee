import pytest

from polyseme.corpus.forms import commonest_forms, forms_by_annotation, forms_by_dictionary
from polyseme.errors import PolysemeError
from polyseme.text.tokeniser import Tokeniser

LEMMAS = [("saw", "see"), ("seen", "see"), ("saws", "saw"), ("saw", "saw")]


@pytest.mark.parametrize("word", ["raise", "raises"])
def test_the_dictionary_goes_from_any_form_to_all(word):
    assert forms_by_dictionary(word, "en", Tokeniser()) >= {"raise", "raised", "raises", "raising"}


def test_a_word_that_the_dictionary_lacks_is_its_only_form():
    assert forms_by_dictionary("zzzq", "en", Tokeniser()) == {"zzzq"}


@pytest.mark.parametrize(("language", "message"), [("", "--language"), ("xx", "no dictionary of forms for 'xx'")])
def test_a_language_with_no_dictionary_is_named(language, message):
    with pytest.raises(PolysemeError, match=message):
        forms_by_dictionary("raise", language, Tokeniser())


def test_a_lemma_has_its_own_forms_and_any_other_word_those_of_its_lemmas():
    assert forms_by_annotation("saw", LEMMAS) == {"saw", "saws"}
    assert forms_by_annotation("seen", LEMMAS) == {"see", "saw", "seen"}


def test_forms_of_one_lemma_point_to_the_commonest():
    assert commonest_forms(["saws", "bank", "saw"], LEMMAS, "") == [0, 1, 0]
