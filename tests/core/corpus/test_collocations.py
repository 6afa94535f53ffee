import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.corpus.collocations import Phrase, adjoining, find_collocations, log_dice
from polyseme.corpus.new_text import NewText
from polyseme.text.query import Query
from polyseme.text.tokeniser import Tokeniser

PHRASES = ["in charge of", "electric charge", "free of charge", "free, of charge", "electric. Charge", "the charge"]


def collocations(text):
    """Of *charge*, where *the* is a common word and all the others are rare."""
    read = NewText([text], Tokeniser())
    counts = np.where(np.arange(len(read.lexicon)) == read.lexicon.id("the"), 200_000, 100)
    around = adjoining(read.windows(read.find(Query.of_word("charge")), 2))
    return {
        " ".join([*(read.lexicon[n] for n in before), "charge", *(read.lexicon[n] for n in after)]): uses
        for before, after, uses in find_collocations(around, counts, 1_000_000)
    }


@given(st.lists(st.sampled_from(PHRASES), max_size=40), st.randoms())
def test_counts_equal_a_naive_count(phrases, random):
    random.shuffle(phrases := [*phrases, *[PHRASES[0]] * 3])
    text = " ".join(f"w{number} {phrase}" for number, phrase in enumerate(phrases))
    found = collocations(text)
    assert found
    assert found == {phrase: len(re.findall(rf"\b{phrase}\b", text.lower())) for phrase in found}


def test_whole_phrases_are_chosen_and_common_words_are_passed_over():
    text = " ".join(f"w{number} {phrase}" for number, phrase in enumerate([*PHRASES[:3], PHRASES[5]] * 5))
    assert collocations(text) == {"in charge of": 5, "electric charge": 5, "free of charge": 5}


def test_log_dice():
    assert log_dice(Phrase((0,), (1,), 10), 100, np.array([60, 900])) == pytest.approx(14 + np.log2(20 / 160))
