import json

import pytest

from polyseme.alignment.word_lists import read_word_list

WORDS = ("river", "don't", "1990", "café", "stone", "word", "bank_(money)", "walk")
RANKED = list(enumerate(WORDS, 1))

PASTED = {
    "spaces": " ".join(WORDS),
    "windows lines": "\ufeff" + "\r\n\r\n".join(WORDS),
    "single quotes": ", ".join(f"'{word}'" for word in WORDS),
    "curly quotes": " ".join(f"‘{word}’" for word in WORDS),
    "curly double quotes": "\n".join(f"“{word}”," for word in WORDS),
    "python": repr(list(WORDS)),
    "json": json.dumps(WORDS, indent=1, ensure_ascii=False),
    "r": "c(" + ", ".join(f'"{word}"' for word in WORDS) + ")",
    "bullets": "\n".join(f"- {word}" for word in WORDS),
    "ranks": "\n".join(f"{rank}\t{word}" for rank, word in RANKED),
    "numbered": "\n".join(f"{rank}. {word}" for rank, word in RANKED),
    "counts": "\n".join(f"  {word}   {900 - rank:,}" for rank, word in RANKED),
    "thousands": "\n".join(f"{word}\t{rank},200\tNOUN" for rank, word in RANKED),
    "our own download": "Strategy,Word,Topics\r\n" + "".join(f'"Paper, scaled",{word},32\r\n' for word in WORDS),
    "semicolons": "Rang;Wort\n" + "\n".join(f"{rank};{word}" for rank, word in RANKED),
    "markdown": "| # | word |\n|---|---|\n" + "\n".join(f"| {rank} | {word} |" for rank, word in RANKED),
}


@pytest.mark.parametrize("kind", PASTED)
def test_a_list_as_people_paste_it_gives_its_words(kind):
    assert read_word_list(PASTED[kind]).words == WORDS


@pytest.mark.parametrize("text", ["1. a 2. b 3. c 4. d 5. e", repr([(word, 9) for word in "abcde"])])
def test_ranks_and_counts_on_one_line_are_no_words(text):
    assert read_word_list(text).words == tuple("abcde")


def test_what_is_dropped_is_named():
    _, dropped = read_word_list("rank,word\n1,a\n2,b\n3,a")
    assert [entry for entry, _ in dropped] == ["rank", "word", "1", "2", "3", "a"]
    assert [reason for _, reason in dropped[1::2]] == ["a heading", "a rank or count", "repeated"]


def test_rows_of_words_are_no_table():
    assert read_word_list("a b\nc d\ne f\ng h").words == tuple("abcdefgh")
