"""`--encoder`."""

import re
import shutil

import numpy as np
import pytest

import polyseme
from polyseme.contents import open_contents
from polyseme.corpus.lexicon import Lexicon
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme_pipelines.build.lending import choose_encoders
from pretrained import cut_off_the_hub


def lender_of(folder):
    return open_contents(folder).parts["senses"].info["reader"]["borrowed_from"]


@pytest.mark.parametrize(
    ("words", "named", "language", "chosen"),
    [
        (["bank", "the"], None, "", (False, "en", ENGLISH)),
        (["bank", "zzzq"], None, "en", (False, "en", ENGLISH)),
        (["bank", "the"], "demo", "", (True, "en", None)),
        (["bank", "the"], "own", "", (False, "en", None)),
        (["bank", "the"], None, "de", (False, "de", None)),
        (["bank", "zzzq"], None, "", (False, "", None)),
        (["bank", "zzzq"], "demo", "", (True, "", None)),
    ],
)
def test_english_gets_the_pretrained_encoder_unless_told_otherwise(encoder, words, named, language, chosen):
    borrowed, *rest = choose_encoders(named, Lexicon.of(words, np.array([5, 5])), language)
    assert (borrowed is not None, *rest) == chosen


def test_with_no_network_english_gets_birae_and_is_told_how_to_change_it(monkeypatch, tmp_path, capsys):
    cut_off_the_hub(monkeypatch, tmp_path)
    borrowed, _, pretrained = choose_encoders(None, Lexicon.of(["bank", "the"], np.array([5, 5])), "")
    assert (borrowed.info["reader"]["kind"], pretrained) == ("Bi-RAE", None)
    assert re.search("polyseme download.*polyseme refresh MODEL --encoder pretrained", capsys.readouterr().err)


def test_a_borrowed_encoder_outlives_its_lender_and_a_rereading(build, model_copy, run):
    assert "borrowed from model, which knows 100%" in build("--encoder", model_copy)
    uses = polyseme.load(build.out).uses("bass")
    shutil.rmtree(model_copy)
    assert run("reread", build.corpus, "--model", build.out)[0] == 0
    assert lender_of(build.out) == "model"
    assert polyseme.load(build.out).uses("bass").equals(uses)
    assert run("refresh", build.out, "--encoder", "own")[0] == 0
    assert lender_of(build.out) == ""
