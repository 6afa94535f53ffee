from pathlib import Path

import numpy as np
import pytest

import generated
import polyseme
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
    marks = model.corpus.marks(model.corpus.find(model.query("letter")).places)
    assert np.flatnonzero(marks & REPEAT).tolist() == list(range(1, 24))
    build("--keep-repeats", corpus=corpus)
    assert "letter" in polyseme.load(build.out)
