import pytest

from polyseme.text.ordering import ICU_LIBRARY, alphabetical_ranks, alphabetically


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("", "čaj dog eagle élan Fig zoo"),
        ("xx", "čaj cukr"),
        ("cs", "cukr čaj hrad chata"),
        ("de", "ära öl zoo"),
        ("sv", "zoo ära öl"),
        ("is", "zoo öl"),
        ("ru", "еда ёж жар"),
        ("en", ""),
    ],
)
def test_words_sort_as_their_language_does(language, words):
    assert alphabetically(words.split()[::-1], language) == words.split()


def test_long_words_are_compared_to_their_ends():
    words = ["é" * 500 + end for end in ("", "a", "ä", "b", "😀z")]
    assert alphabetically(words[::-1], "de") == [words[0], words[4], *words[1:4]]


@pytest.mark.parametrize("language", ["x" * 300, "čeština", "cs@collation=", "en\0cs"])
def test_a_malformed_language_still_sorts(language):
    assert alphabetically(["b", "A", "", "a"], language) == ["", "a", "A", "b"]


def test_equal_words_keep_their_order():
    assert alphabetical_ranks(["b", "a", "b", "a"], "en").tolist() == [2, 0, 3, 1]
    assert not len(alphabetical_ranks([], "en"))


def test_the_collators_library_is_known_by_its_name_on_every_system():
    collators = ["libicui18n-27b40375.so.78.3", "libicui18n.78.3.dylib", "icuin78-1b8ca781.dll"]
    others = ["libicuio.78.3.dylib", "libicuuc-55b0ea0a.so.78.3", "icudt78-f639e311.dll", "icuuc78-6cd930a0.dll"]
    assert list(filter(ICU_LIBRARY.match, others + collators)) == collators
