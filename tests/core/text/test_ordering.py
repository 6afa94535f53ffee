import pytest

from polyseme.text.ordering import alphabetically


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
