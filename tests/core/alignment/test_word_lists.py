import json

import pytest

from polyseme.alignment.word_lists import read_word_list
from polyseme.text.tokeniser import Tokeniser

WORDS = ("river", "don't", "mp3", "café", "stone", "word", "bank", "walk")
RANKED = list(enumerate(WORDS, 1))

PASTED = {
    "spaces": " ".join(WORDS),
    "windows lines": "\ufeff" + "\r\n\r\n".join(WORDS),
    "single quotes": ", ".join(f"'{word}'" for word in WORDS),
    "curly quotes": " ".join(f"‘{word}’" for word in WORDS),
    "curly double quotes": "\n".join(f"“{word}”," for word in WORDS),
    "python": repr(list(WORDS)),
    "pairs": repr([(word, 9) for word in WORDS]),
    "json": json.dumps(WORDS, indent=1, ensure_ascii=False),
    "r": "c(" + ", ".join(f'"{word}"' for word in WORDS) + ")",
    "r's console": "\n".join(f' [{n + 1}] "{WORDS[n]}"  "{WORDS[n + 1]}"' for n in range(0, 8, 2)),
    "bullets": "\n".join(f"- {word}" for word in WORDS),
    "tight bullets": "\n".join(f"-{word}" for word in WORDS),
    "bold": "\n".join(f"**{word}**" for word in WORDS),
    "ranks": "\n".join(f"{rank}\t{word}" for rank, word in RANKED),
    "numbered": "\n".join(f"{rank}. {word}" for rank, word in RANKED),
    "tightly numbered": "\n".join(f"{rank}.{word}" for rank, word in RANKED),
    "numbered on one line": " ".join(f"{rank}. {word}" for rank, word in RANKED),
    "two ranked columns": "\n".join(f"{n + 1}\t{WORDS[n]}\t{n + 5}\t{WORDS[n + 4]}" for n in range(4)),
    "counts": "\n".join(f"  {word}   {9000 - rank:,}" for rank, word in RANKED),
    "counts after colons": "\n".join(f"{word}: {9 - rank}" for rank, word in RANKED),
    "scores": "\n".join(f"{word}\t{rank}e-05" for rank, word in RANKED),
    "our own download": "Strategy,Word,Topics\r\n" + "".join(f'"Paper, scaled",{word},32\r\n' for word in WORDS),
    "markdown": "| # | word |\n|---|---|\n" + "\n".join(f"| {rank} | {word} |" for rank, word in RANKED),
}


@pytest.mark.parametrize("kind", PASTED)
def test_a_list_as_people_paste_it_gives_its_words(kind):
    assert read_word_list(PASTED[kind], Tokeniser()).words == WORDS


def test_tokens_stay_whole_for_a_model_of_tokenised_text():
    listed = read_word_list("'bank_(money)', \"c++\", well-known 12", Tokeniser("whitespace"))
    assert listed.words == ("bank_(money)", "c++", "well-known")


def test_what_is_dropped_is_named():
    dropped = read_word_list("a 9\nb 8\na 7", Tokeniser()).dropped
    assert dropped == [("9", "a number"), ("8", "a number"), ("a", "repeated"), ("7", "a number")]


def test_every_column_is_taken_until_one_is_unticked():
    text = "\n".join(f"{word}\t{rank},200\tNOUN" for rank, word in RANKED)
    listed = read_word_list(text, Tokeniser())
    assert set(listed.words) == {*WORDS, "noun"} and listed.taken == (0, 2)
    assert read_word_list(text, Tokeniser(), [0]).words == WORDS


@pytest.mark.parametrize("text", ["", " ,;\n", "1\n2\n3", "|\n|\n|", '"\n"\n"'])
def test_no_words_are_no_list(text):
    assert read_word_list(text, Tokeniser()).words == ()
