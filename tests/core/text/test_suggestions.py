import numpy as np
import pytest

from polyseme.text.tokeniser import Tokeniser
from polyseme.text.vocabulary import Vocabulary

WORDS = ["the", "back", "bank", "security", "secure", "nak", "bak", "bna", "élan"]
VOCABULARY = Vocabulary(WORDS, np.arange(len(WORDS), 0, -1), Tokeniser())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("bnak", "bank nak bak bna back"),
        ("teh", "the"),
        ("elan", "élan"),
        ("secur*", "security secure"),
        ("{bank}_N*", "bank"),
        ("the bank", "the bank"),
        ("{bank", "bank"),
        ("zzzzzz", ""),
        ("", ""),
    ],
)
def test_the_fewest_slips_come_first_and_then_the_commonest(typed, offered):
    assert VOCABULARY.close_spellings(typed) == offered.split()


@pytest.mark.parametrize("typed", ["secure*", "secure *", "secure +", "{ secure }", "_BANK", "<b>bank"])
def test_a_query_is_not_taken_for_a_word_that_it_holds(typed):
    assert typed not in VOCABULARY
