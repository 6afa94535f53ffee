"""Entries through real builds, rereads and changes of encoder."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import generated
import polyseme
from polyseme.contents import Contents
from polyseme.model import Model

WORD = generated.TWO_SENSES
OPTIONS = (*generated.BUILD_OPTIONS, "--no-map", "--workers", "1")
DOCUMENTS = list(generated.documents(100))
RELEASED = Path(__file__).parents[2] / "storage"
NEW_TEXT = [one["text"] for one in generated.documents(80, seed=1)]


def written(file, documents):
    file.write_text("".join(json.dumps(document) + "\n" for document in documents), encoding="utf-8")
    return file


@pytest.fixture
def corrected(made_once, tmp_path, executor, run):
    """A model in which the fishing sense is named, the other split, and the first 20 lines moved to a new sense."""

    def build(folder):
        assert run("build", written(tmp_path / "first.jsonl", DOCUMENTS), "--out", folder, *OPTIONS)[0] == 0
        model = polyseme.load(folder)
        model.find_senses(WORD, senses=2)
        uses = model.uses(WORD)
        fish = int(uses["sense"][uses["subject"] == "fish"].mode()[0])
        model.rename(WORD, fish, "fish")
        model.split(WORD, 3 - fish)
        model.move(WORD, uses[uses["subject"] == "fish"].head(20), name="moved")

    return polyseme.load(shutil.copytree(made_once("corrected/model", build), tmp_path / "model"))


def work_in(model):
    lines = model.uses(WORD).dropna(subset="annotation")
    return {sense.id: sense.label for sense in model.senses(WORD)}, lines[["title", "after", "label"]].map(
        lambda cell: " ".join(cell.split())
    ).to_numpy().tolist()


def agreement(first, second):
    return (first["label"].fillna("") == second["label"].fillna("")).mean()


def test_a_build_into_the_same_folder_keeps_the_entries_and_lists_what_is_lost(corrected, run, tmp_path):
    senses, lines = work_in(corrected)
    kept = [line for line in lines if line[0] != lines[0][0]]
    file = written(tmp_path / "fewer.jsonl", [one for one in DOCUMENTS if one["title"] != lines[0][0]])
    status, _, said = run("build", file, "--out", corrected.folder, *OPTIONS, "--seed", "5")
    model, said = polyseme.load(corrected.folder), " ".join(said.split())
    assert status == 0 and f"{20 - len(kept)} of the 20 annotated lines of “bass” could not be found" in said
    assert work_in(model) == (senses, kept)
    assert model.annotations()["status"].value_counts().to_dict() == {"stands": len(kept), "unplaced": 20 - len(kept)}
    assert model.entries().to_numpy().tolist() == [[WORD, "uses", True, 20, 20 - len(kept)]]
    uses = model.uses(WORD)
    assert (uses["subject"][uses["label"] == "fish"] == "fish").mean() > 0.95


@pytest.mark.parametrize(
    "changed",
    [
        [{"title": "new", "subject": "fish", "text": DOCUMENTS[0]["text"][::-1][:300] + f" {WORD}"}, *DOCUMENTS],
        [DOCUMENTS[0] | {"text": DOCUMENTS[0]["text"].replace(" ", "  ", 1)}, *DOCUMENTS[1:]],
    ],
    ids=["a document in front", "a space"],
)
def test_a_reread_loses_no_line(corrected, run, tmp_path, changed):
    before = work_in(corrected)
    status, _, said = run("reread", written(tmp_path / "changed.jsonl", changed), "--model", corrected.folder)
    assert status == 0 and "1 of your 1 entries follow, with 20 annotated lines" in said
    assert work_in(polyseme.load(corrected.folder)) == before


def test_names_senses_and_tags_stay_under_another_encoder(corrected, run):
    before, tags = work_in(corrected), corrected.tag(NEW_TEXT, WORD)
    assert run("refresh", corrected.folder, "--encoder", RELEASED / "format-1", "--no-map")[0] == 0
    model = polyseme.load(corrected.folder)
    assert work_in(model) == before
    # Nothing sets the moved lines apart from the other fishing lines, so each encoder draws that border its own way.
    assert agreement(*(one.replace({"label": {"moved": "fish"}}) for one in (model.tag(NEW_TEXT, WORD), tags))) > 0.8


def test_without_its_text_a_model_tags_new_text_as_before_and_can_still_be_changed(
    corrected, run, tmp_path, few_drafts
):
    few_drafts(190)
    senses, tags = corrected.senses(WORD), corrected.tag(NEW_TEXT, WORD)
    file = written(tmp_path / "same.jsonl", DOCUMENTS)
    assert run("reread", file, "--model", corrected.folder, "--no-text")[0] == 0
    model = polyseme.load(corrected.folder)
    described = [[(one.id, one.label, one.count, one.phrases) for one in own] for own in (senses, model.senses(WORD))]
    assert described[0] == described[1] and len(model.annotations(WORD)) == 20
    pd.testing.assert_frame_equal(model.tag(NEW_TEXT, WORD), tags, atol=1e-3)
    model.merge(WORD, ["fish", "moved"])
    assert {one.label: one.count for one in model.senses(WORD)}["fish"] == sum(one.count for one in senses if one.named)
    assert run("reread", file, "--model", corrected.folder)[0] == 0
    assert polyseme.load(corrected.folder).uses(WORD)["annotation"].value_counts().to_dict() == {"fish": 20}


def test_the_corrections_of_format_2_outlive_a_build_over_them(executor, run, tmp_path):
    folder = shutil.copytree(RELEASED / "format-2", tmp_path / "model")
    corpus = Contents.open(folder).corpus
    texts = [corpus.characters(*corpus.document_starts[number : number + 2]) for number in range(60)]
    file = written(tmp_path / "reversed.jsonl", [{"text": text} for text in texts[::-1]])
    assert run("build", file, "--out", folder, *OPTIONS)[0] == 0
    moved = Model(Contents.open(folder)).uses(WORD).dropna(subset="annotation")
    assert moved[["document", "start", "label"]].to_numpy().tolist() == [[59, 655, "named sense"]]
