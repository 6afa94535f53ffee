from pathlib import Path

import numpy as np
import pytest

import generated
import polyseme
from polyseme.contents import open_contents
from polyseme.model import contents_of
from polyseme.text.tokenised import REPEAT
from polyseme_pipelines.build import repeats

AWKWARD = Path(__file__).parents[1] / "reading" / "awkward"
FOOTER = " Sign up for our letter. Thank you."


@pytest.mark.parametrize(
    ("name", "note", "refusal"),
    [
        ("footer.jsonl", "9 sentences are copies", "needs at least 2,000"),
        ("repeated.txt", "399 documents are copies", "outside copies: add other text, or give --keep-repeats"),
    ],
)
def test_copies_are_reported(build, run, name, note, refusal):
    *said, error = run(*build.arguments(corpus=AWKWARD / name))[2].splitlines()
    (warning,) = [line for line in said if line.startswith(f"Warning: {note}")]
    assert "learnt from once, unless you give --keep-repeats" in warning
    assert refusal in error


def test_a_footer_is_learnt_from_once_unless_asked_and_keeps_all_its_lines(build, write_documents, monkeypatch):
    monkeypatch.setattr(repeats, "_HASHES_AT_ONCE", 500)
    corpus = write_documents([one | {"text": one["text"] + FOOTER} for one in generated.documents(24)])
    assert "23 sentences are copies" in build(corpus=corpus)
    model = polyseme.load(build.out)
    assert "letter" not in model
    assert "thank" in model
    assert len(model.uses("letter")) == model.senses("letter")[0].count == 24
    opened = contents_of(model)
    marks = opened.corpus.marks(opened.corpus.find(opened.query("letter")).places)
    assert np.flatnonzero(marks & REPEAT).tolist() == list(range(1, 24))
    build("--keep-repeats", corpus=corpus)
    assert "letter" in polyseme.load(build.out)


def test_near_copies_are_reported_and_learnt_from_once_and_what_they_add_is_learnt_too(build, write_documents):
    """Every sentence of a version differs from its original's, and the versions lie in several parts."""
    documents, random = list(generated.documents(24)), np.random.default_rng(0)

    def version(text):
        words = np.array(text.split(), object)
        words[np.arange(50) * 12 + random.integers(1, 11, 50)] = "misprint"
        return " ".join(words)

    versions = [one | {"text": version(one["text"])} for one in documents[::2] * 2]
    for number, one in enumerate(versions):
        one["text"] += " Postscript " + " ".join(f"added{number}x{word}" for word in range(30)) + "."
    said = build(corpus=write_documents(documents + versions))
    model = open_contents(build.out)
    assert "Warning: 24 documents are near copies of earlier ones" in said
    assert "misprint" not in model.vocabulary and model.count("misprint") == 1200
    assert "postscript" in model.vocabulary
    assert model.corpus.originals.tolist() == [*range(24), *range(0, 24, 2), *range(0, 24, 2)]
