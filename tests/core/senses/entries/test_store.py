"""The one file that holds people's work: writers at once, kills, damage, and folders that cannot be written."""

import io
import json
import pickle
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import generated
import polyseme
from polyseme.contents import Contents
from polyseme.errors import ModelWarning, PolysemeError
from polyseme.model import Model
from polyseme.senses.entries import store
from polyseme.senses.entries.steps import Step
from polyseme.storage.folder import ENTRIES

WORD = generated.TWO_SENSES
RELEASED = Path(__file__).parents[3] / "storage"
# It says each line's number once that line is saved.
WRITER = """
import sys, polyseme
model = polyseme.load(sys.argv[1])
uses = model.uses("bass")
for row in range(*map(int, sys.argv[2:])):
    model.annotate("bass", uses.iloc[[row]].assign(annotation="cannot tell"), "writer")
    print(row, flush=True)
"""


def writer(folder, first, end):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, folder, str(first), str(end)], stdout=subprocess.PIPE, text=True
    )


def annotated_rows(folder):
    return set(polyseme.load(folder).uses(WORD)["annotation"].dropna().index)


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_two_writers_lose_nothing_and_start_one_entry(model_copy):
    with writer(model_copy, 0, 25) as one, writer(model_copy, 25, 50) as other:
        assert [len(process.communicate()[0].split()) for process in (one, other)] == [25, 25]
    assert annotated_rows(model_copy) == set(range(50))
    assert [step.action for step in Contents.open(model_copy).book.steps] == ["start"] + ["annotate"] * 50


def test_kills_lose_no_answer_that_was_said_to_be_saved(model_copy):
    saved, pauses = set(), random.Random(0)
    for turn in range(3):
        with writer(model_copy, 200 * turn, 200 * turn + 200) as process:
            first = process.stdout.readline()
            time.sleep(pauses.random() / 10)
            process.kill()
            saved |= set(map(int, [first, *process.stdout]))
        assert saved <= annotated_rows(model_copy)
    assert len(annotated_rows(model_copy)) <= len(saved) + 3


def test_a_change_that_a_kill_left_half_written_is_rolled_back(model_copy, tmp_path):
    polyseme.load(model_copy).rename(WORD, 1, "mine")
    with closing(sqlite3.connect(model_copy / ENTRIES, isolation_level=None)) as connection:
        connection.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE steps SET body = zeroblob(1000000);")
        killed = shutil.copytree(model_copy, tmp_path / "killed")
    assert (killed / f"{ENTRIES}-journal").stat().st_size and polyseme.load(killed).senses(WORD)[0].label == "mine"


def journal_of_a_kill(folder, statement):
    """A copy of the folder as a writer would leave it, if it were killed with this statement half saved."""
    with closing(sqlite3.connect(folder / ENTRIES, isolation_level=None)) as connection:
        filling = "INSERT INTO readings VALUES ('', '', zeroblob(1000000))"
        connection.executescript(f"PRAGMA cache_size = 1; BEGIN; {statement}; {filling};")
        return shutil.copytree(folder, folder.with_name("killed"))


def store_with(folder, names, body="{}"):
    folder.mkdir()
    with (saved := store.Store(folder)).writing() as transaction:
        transaction.append([Step(WORD, "uses", "annotate", body, id=name) for name in names])
    return saved


def steps_in(saved):
    return "".join(step.id for step in saved.book().steps if step.id not in saved.book().undone)


def test_a_stale_journal_leaves_a_store_that_was_copied_in_alone(tmp_path):
    killed = journal_of_a_kill(store_with(tmp_path / "old", "ab").file.parent, "UPDATE steps SET undone = 1")
    assert steps_in(store.Store(shutil.copytree(killed, tmp_path / "own"))) == "ab"
    shutil.copy(store_with(tmp_path / "new", "xyz").file, killed)
    assert steps_in(store.Store(killed)) == "xyz" and [file.name for file in killed.glob(f"{ENTRIES}*")] == [ENTRIES]


@pytest.mark.parametrize("setting", ["", "PRAGMA journal_mode = WAL", "PRAGMA page_size = 1024; VACUUM"])
def test_a_store_is_copied_whatever_another_program_made_of_it_and_without_serialize(tmp_path, monkeypatch, setting):
    class OldConnection(sqlite3.Connection):
        serialize = deserialize = None

    monkeypatch.setattr(store.sqlite3, "connect", partial(sqlite3.connect, factory=OldConnection))
    saved = store_with(tmp_path / "model", "ab")
    with closing(sqlite3.connect(saved.file, isolation_level=None)) as other:
        other.executescript(f"{setting}; SELECT * FROM steps")
        with saved.writing() as transaction:
            transaction.append([Step(WORD, "uses", "annotate", "{}", id="c")])
        saved.copy(tmp_path).secure()
        in_memory = pickle.loads(pickle.dumps(saved.copy()))
    with in_memory.writing() as transaction:
        transaction.append([Step(WORD, "uses", "annotate", "{}", id="d")])
    assert (steps_in(store.Store(tmp_path)), steps_in(in_memory)) == ("abc", "abcd")


def test_forgotten_groups_leave_no_trace_even_in_undone_steps(tmp_path):
    line = [None, "sense", "check", '{"by": "town", "groups": ["Secretville"]}', "AB", ""]
    saved = store_with(tmp_path / "model", "ab", json.dumps({"lines": [line] * 200}))
    with saved.writing() as transaction:
        transaction.undo(transaction.book.steps[1:])
    assert steps_in(other := store.Store(saved.file.parent)) == "a"
    saved.forget_groups()
    assert b"Secretville" not in saved.file.read_bytes() and steps_in(other) == "a"
    assert other.book().steps[0].data["lines"][0][1:] == ["sense", "check", "(removed)", "AB", ""]


def test_files_that_a_kill_left_staged_are_swept_up(model_copy):
    (left := model_copy / f".polyseme-staging-{ENTRIES}-0123abcd").write_bytes(b"half")
    polyseme.load(model_copy).rename(WORD, 1, "mine")
    assert not left.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"not a database" * 100,
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b'"name": "mine"', b'"name": "mind"'),
    ],
    ids=["empty", "other", "cut", "one letter"],
)
def test_a_damaged_store_is_named_and_never_written(model_copy, run, damage):
    polyseme.load(model_copy).rename(WORD, 1, "mine")
    (model_copy / ENTRIES).write_bytes(damaged := damage((model_copy / ENTRIES).read_bytes()))
    with pytest.warns(ModelWarning, match=f"{ENTRIES} is damaged"):
        model = polyseme.load(model_copy)
    assert len(model.senses(WORD)) == 2
    with pytest.raises(PolysemeError, match=f"{ENTRIES} is damaged"):
        model.rename(WORD, 2, "other")
    assert run("annotations", "--model", model_copy)[0] == 1
    assert (model_copy / ENTRIES).read_bytes() == damaged


def test_a_flipped_bit_is_named_or_does_no_harm(tmp_path):
    saved, steps = store.Store(tmp_path), [Step(WORD, "uses", "start", "{}", time="", id=name) for name in "abc"]
    np.savez_compressed(arrays := io.BytesIO(), one=np.arange(9), other=np.ones(3))
    with saved.writing() as transaction:
        transaction.append(steps)
        transaction.keep_readings(WORD, "encoder", arrays.getvalue())
    content, draw, refused = saved.file.read_bytes(), random.Random(0), 0
    for place in draw.sample([place for place, byte in enumerate(content) if byte], 400):
        saved.file.write_bytes(
            content[:place] + bytes([content[place] ^ 1 << draw.randrange(8)]) + content[place + 1 :]
        )
        try:
            opened = store.Store(tmp_path)
            assert [step.id for step in opened.book().steps] == ["a", "b", "c"]
            assert np.load(io.BytesIO(opened.readings(WORD, "encoder")))["other"].tolist() == [1, 1, 1]
        except PolysemeError as error:
            refused += ENTRIES in str(error)
    assert refused > 200


def test_a_store_of_a_newer_version_asks_for_an_upgrade(model_copy):
    polyseme.load(model_copy).rename(WORD, 1, "mine")
    with closing(sqlite3.connect(model_copy / ENTRIES)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.warns(ModelWarning, match="upgrade Polyseme"):
        polyseme.load(model_copy)


def test_the_store_holds_no_word_of_the_text(model_copy, uses):
    model = polyseme.load(model_copy)
    model.define(WORD, {"one": "the first"})
    model.annotate(WORD, uses.head(50).assign(annotation="one"))
    content = (model_copy / ENTRIES).read_bytes().decode("latin-1")
    labels = {word for sense in uses["label"].dropna().unique() for word in sense.split(", ")}
    assert not [
        word
        for word in set(" ".join(uses["after"].head(50)).split()) - labels - {WORD}
        if len(word) > 5 and word in content
    ]


@pytest.mark.parametrize(("name", "named"), [("format-1", "named sense"), ("format-2", "named sense")])
def test_opening_an_earlier_format_writes_nothing_and_the_first_change_keeps_its_corrections(tmp_path, name, named):
    folder = shutil.copytree(RELEASED / name, tmp_path / name)
    before, model = files_of(folder), Model(Contents.open(folder))
    first, second = model.senses(WORD)
    assert first.label == named and files_of(folder) == before
    model.rename(WORD, second, "another")
    again = Model(Contents.open(folder))
    assert [(one.id, one.label) for one in again.senses(WORD)] == [(first.id, named), (second.id, "another")]
    assert {file: content for file, content in files_of(folder).items() if file in before} == before
    assert len(again.annotations()) == (name == "format-2")


def test_a_folder_that_cannot_be_written_opens_and_says_why_a_change_fails(model_copy, monkeypatch, uses):
    """The tests may run as root, whom permissions do not stop, so SQLite is given the file as it would find it."""
    polyseme.load(model_copy).move(WORD, uses.head(2), name="mine")
    connect, before = sqlite3.connect, files_of(model_copy)
    monkeypatch.setattr(
        store.sqlite3,
        "connect",
        lambda file, *more, **options: connect(f"{Path(file).as_uri()}?mode=ro", *more, uri=True, **options),
    )
    model = polyseme.load(model_copy)
    assert model.uses(WORD)["annotation"].count() == 2 and len(model.to_annotate(WORD, 5, check=True)) == 5
    with pytest.raises(PolysemeError, match="readonly"):
        model.rename(WORD, 1, "other")
    assert files_of(model_copy) == before
