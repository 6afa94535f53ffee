"""`--encoder`."""

import shutil

import numpy as np
import pytest

import polyseme
from polyseme.contents import open_contents
from polyseme.corpus.lexicon import Lexicon
from polyseme_pipelines.build.lending import choose_reader


def lender_of(folder):
    return open_contents(folder).parts["senses"].info["reader"]["borrowed_from"]


@pytest.mark.parametrize(
    ("words", "encoder", "language", "borrowed", "found"),
    [
        (["bank", "the"], None, "", True, "en"),
        (["bank", "the"], "own", "", False, "en"),
        (["bank", "the"], None, "de", False, "de"),
        (["bank", "zzzq"], None, "", False, ""),
        (["bank", "zzzq"], "demo", "", True, ""),
    ],
)
def test_english_borrows_the_demos_encoder_unless_told_otherwise(words, encoder, language, borrowed, found):
    reader, known = choose_reader(encoder, Lexicon.of(words, np.array([5, 5])), language)
    assert (reader is not None, known) == (borrowed, found)


def test_a_borrowed_encoder_outlives_its_lender_and_a_rereading(build, model_copy, run):
    assert "borrowed from model, which knows 100%" in build("--encoder", model_copy)
    uses = polyseme.load(build.out).uses("bass")
    shutil.rmtree(model_copy)
    assert run("reread", build.corpus, "--model", build.out)[0] == 0
    assert lender_of(build.out) == "model"
    assert polyseme.load(build.out).uses("bass").equals(uses)
    assert run("refresh", build.out, "--encoder", "own")[0] == 0
    assert lender_of(build.out) == ""
