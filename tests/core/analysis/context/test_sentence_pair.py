import pytest

from polyseme.analysis.context.sentence_pair import clearly_ambiguous, words_to_ask_about

RIVER, LOAN = "I sat on the bank of the river.", "I got a loan from the bank."


@pytest.mark.parametrize(
    ("sentences", "named", "expected"),
    [
        ((RIVER, LOAN), (None, None), ["bank", "bank"]),
        ((RIVER, LOAN), ("java", None), ["bank", "bank"]),
        ((RIVER, LOAN), ("river", "loan"), ["river", "loan"]),
        ((RIVER, LOAN), ("the", None), ["the", "the"]),
        (("In October we saw Java", ""), (None, None), ["java", None]),
        ((RIVER, "The river is wide"), (None, "river"), ["river", "river"]),
        (("The power station burned coal", "The king lost his power"), (None, None), ["power", "power"]),
        (("You may sit in the garden", "The snow melts in May"), (None, None), ["may", "may"]),
        (("They threw a party", "They joined a party in Java"), (None, None), ["party", "party"]),
        (("He saw bats in the cave", "He swung the bat"), (None, None), ["bats", "bat"]),
        (("Two mice ran", "Click the mouse"), ("mouse", None), ["mice", "mouse"]),
        (("zzzzqq", "of the"), (None, "of"), [None, "of"]),
    ],
)
def test_the_word_is_the_named_one_or_else_the_shared_one(demo_contents, sentences, named, expected):
    assert words_to_ask_about(demo_contents.using("topics"), sentences, named) == expected


def test_a_sentence_is_about_one_of_its_own_content_words(demo_contents):
    first, second = words_to_ask_about(
        demo_contents.using("topics"), ("The dog began to bark", "The island of Java"), (None, None)
    )
    assert first in ("dog", "bark") and second == "java"


def test_only_known_words_with_a_firm_split_are_ambiguous(demo_contents):
    assert clearly_ambiguous(demo_contents.using("topics"), ["october", "zzzzqq", "java"]) == {"java"}
