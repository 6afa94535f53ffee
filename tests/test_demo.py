"""What the shipped demo must show."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

PLAIN_WORDS = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "plain_words.py"))


@pytest.mark.parametrize(
    ("word", "sentences"),
    [
        ("java", ["Volcanoes cover most of Java.", "The server's code is written in Java."]),
        ("python", ["The library is written in Python.", "John Cleese wrote sketches for Monty Python."]),
        ("mercury", ["Mercury orbits closest to the Sun.", "Mercury is a toxic liquid metal."]),
        ("mouse", ["Click with the mouse.", "The mouse is a small rodent that eats seeds."]),
        ("rock", ["The band plays rock.", "Granite is an igneous rock."]),
        ("cell", ["The prisoner slept in his cell.", "The cell divides in two."]),
        ("bass", ["He plays bass in a jazz trio.", "Anglers fish the lake for trout and bass."]),
        ("apple", ["Apple sells computers.", "The apple is a sweet fruit."]),
    ],
)
def test_homonyms_have_their_meanings_apart(demo, encoder, word, sentences):
    assert len(set(demo.disambiguate_many(word, sentences).argmax(axis=1))) == 2


@pytest.mark.parametrize("word", ["October", "the", "for", "as", "an"])
def test_a_month_and_grammar_have_one_sense(demo, word):
    assert len(demo.senses(word)) == 1


@pytest.mark.parametrize(("words", "least"), [("TUNING", 0.88), ("CHECK", 0.74)])
def test_plain_words_are_whole(demo, words, least):
    """Both lists lose their trades, and must sink no further."""
    assert 1 - len(PLAIN_WORDS["split_words"](demo, PLAIN_WORDS[words])) / len(PLAIN_WORDS[words]) >= least


def test_half_of_thirty_everyday_words_are_early_in_discover_and_its_first_page_repeats_no_lemma(demo, demo_contents):
    everyday = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "everyday_words.py"))["MEANINGS"]
    ranked = demo.polysemous(1500)["word"]
    assert ranked.isin(everyday).sum() >= 15
    assert ranked[:24].map(demo_contents.senses_part.lemma).is_unique
    assert "java" not in set(demo.polysemous(10**6, names=False)["word"])


def test_a_sentence_that_lacks_the_word_gets_the_shares(demo, encoder):
    assert demo.disambiguate("java", "Nothing at all.") == pytest.approx(
        [s.share for s in demo.senses("java")], abs=0.01
    )


def test_the_demo_fits_and_holds_no_sentence(demo_contents):
    assert sum(file.stat().st_size for file in demo_contents.folder.rglob("*") if file.is_file()) <= 60e6
    assert not any(map(demo_contents.trained.examples_of_pair, range(0, len(demo_contents.trained.pair_topics), 100)))
    assert len(demo_contents.trained.shared_words) >= 3000


def test_a_first_answer_loads_no_heavy_library():
    script = (
        "import sys, polyseme; polyseme.load().senses('java')\n"
        "sys.exit(sorted({'pandas', 'scipy', 'numba', 'torch'} & sys.modules.keys()) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_part_of_the_demo_is_current(demo_contents):
    assert {"control", "wordnet", "birae", "senses", "map"} < set(demo_contents.parts)
    assert [name for name in demo_contents.parts if demo_contents.is_stale(name)] == []


@pytest.mark.parametrize(
    ("word", "unlike", "like"),
    [
        ("match", "She lit the candle with a match.", "They won the match easily."),
        ("rock", "Rock the baby gently to sleep.", "Granite is an igneous rock."),
    ],
)
def test_a_use_of_a_meaning_that_the_demo_lacks_gets_no_sense(demo, encoder, word, unlike, like):
    assert demo.tag([unlike, like], [word])["sense"].isna().tolist() == [True, False]
    refused, known = demo.disambiguate_many(word, [unlike, like]).sum(axis=1)
    assert refused < 0.5
    assert known == pytest.approx(1)
