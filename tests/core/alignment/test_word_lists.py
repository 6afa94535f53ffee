import json

import numpy as np
import pandas as pd
import pytest

from polyseme.alignment.word_lists import read_word_list
from polyseme.text.tokeniser import Tokeniser

WORDS = ("river", "don't", "mp3", "café", "stone", "word", "bank", "walk")
RANKED = list(enumerate(WORDS, 1))
FRAME = pd.DataFrame({"pos": "NOUN", "word": WORDS, "count": range(900, 908)})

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
    "markdown with an index": "|  | pos | word |\n|-:|:-|:-|\n" + "\n".join(f"| {n} | X | {w} |" for n, w in RANKED),
    "a pandas frame": str(FRAME[["word", "count"]]),
    "a pandas frame of one column": str(FRAME[["word"]]),
    "a pandas frame with tags first": FRAME.to_string(show_dimensions=True),
    "a pandas frame with other headings": str(FRAME[["word", "count"]].set_axis(["token", "n"], axis=1)),
    "a pandas frame as CSV": FRAME.to_csv(),
    "a pandas series": str(FRAME["word"]),
    "a pandas index": str(pd.Index(FRAME["word"])),
    "a numpy array": repr(np.array(WORDS)),
    "an r frame": "   word freq\r\n" + "\r\n".join(f"{rank} {word:>6} 12" for rank, word in RANKED),
    "r's write.table": '"pos" "word"\n' + "\n".join(f'"{rank}" "NOUN" "{word}"' for rank, word in RANKED),
    "an r factor": f"[1] {' '.join(WORDS)}\n8 Levels: bank ... word",
    "a tibble": "# A tibble: 400 × 2\n  word      n\n  <chr> <int>\n"
    + "".join(f"{rank} {word} 12\n" for rank, word in RANKED)
    + "# ℹ 392 more rows\n# ℹ Use `print(n = ...)` to see more rows",
    "counts before words": "word count\n" + "\n".join(f"  {rank}0 {word}" for rank, word in RANKED),
    **{
        f"{title!r} over {bullet!r}": f"{title}\n\n" + "\n".join(bullet + word for word in WORDS)
        for title in ("Word list", "Words", "My list of anchors:")
        for bullet in ("- ", "•\t", "1. ")
    },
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


def test_a_heading_is_named_among_what_is_dropped():
    listed = read_word_list("Word list\n- river\n- stone", Tokeniser())
    assert listed.dropped == [("word", "a heading"), ("list", "a heading")]


def test_every_column_is_taken_until_one_is_unticked():
    text = "\n".join(f"{word}\t{rank},200\tNOUN" for rank, word in RANKED)
    listed = read_word_list(text, Tokeniser())
    assert set(listed.words) == {*WORDS, "noun"} and listed.taken == (0, 2)
    assert read_word_list(text, Tokeniser(), [0]).words == WORDS


@pytest.mark.parametrize("text", ["", " ,;\n", "1\n2\n3", "|\n|\n|", '"\n"\n"'])
def test_no_words_are_no_list(text):
    assert read_word_list(text, Tokeniser()).words == ()
