"""A marker in a corpus and its metadata is sought on disk after each way of making a model without text."""

import io
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing, suppress
from importlib.resources import files
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import generated
import polyseme
from polyseme.contents import open_contents
from polyseme.encoders.bags import Bags
from polyseme.errors import PolysemeError
from polyseme.spaces import trained
from polyseme.storage import folder as storage
from polyseme.storage.cache import CACHE_VARIABLE
from polyseme_pipelines.build import deriving, resensing
from polyseme_pipelines.build import run as building
from polyseme_pipelines.build.text_removal import remove_traces
from polyseme_pipelines.jobs import job as jobs
from polyseme_pipelines.jobs import runner
from polyseme_pipelines.running import progress
from polyseme_pipelines.running.uploads import UploadFolder, remove_abandoned_uploads

MARKER = "xyzzyplugh"
ZSTD_FRAME = b"\x28\xb5\x2f\xfd"
QUICK = {"dim": 8, "epochs": 1, "map": False, "workers": 1}


@pytest.fixture
def disk(tmp_path, monkeypatch, executor):
    """Everywhere that Polyseme writes: the models, the cache and the temporary folder."""
    (disk := tmp_path / "disk").mkdir()
    monkeypatch.setenv(CACHE_VARIABLE, str(disk / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    return disk


@pytest.fixture
def marked(write_documents, few_drafts):
    """The marker stands in a column, and in a repeated sentence, which a build would quote."""
    few_drafts(48)
    ending = f" The {MARKER} was told in confidence."
    return write_documents([one | {"text": one["text"] + ending, "patient": MARKER} for one in generated.documents(24)])


def holding(folder, text=MARKER):
    """The files that hold the text, as it is or compressed."""

    def contents(content):
        yield content
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from map(archive.read, archive.namelist())
        if content.startswith(b"SQLite"):
            with closing(sqlite3.connect(":memory:")) as database:
                database.deserialize(content)
                for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                    for cell in chain.from_iterable(database.execute(f"SELECT * FROM {table}")):
                        yield from (
                            contents(cell) if isinstance(cell, bytes) and len(cell) > 100 else [str(cell).encode()]
                        )
        if (start := content.find(b"PAR1")) >= 0:
            yield pd.read_parquet(pa.BufferReader(content[start:])).to_csv().encode()
        for frame in re.finditer(re.escape(ZSTD_FRAME), content):
            with suppress(OSError), pa.input_stream(pa.py_buffer(content[frame.start() :]), "zstd") as stream:
                while chunk := stream.read(256):
                    yield chunk

    wanted = (text.encode() if isinstance(text, str) else text).lower()
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return sorted(file.name for file in files if wanted in b"".join(contents(file.read_bytes())).lower())


@pytest.fixture
def run_job(disk, marked, monkeypatch):
    """Runs the Build page's job on an upload, in this process. What it prints would be its log."""
    monkeypatch.setattr(progress, "listeners", [])
    monkeypatch.setattr(progress._console, "quiet", False)
    monkeypatch.setattr(runner, "_attend", lambda *_: None)

    def start(job):
        (job._folder / "log.txt").touch()
        assert runner.run(job._folder) == 0
        progress.listeners.clear()

    monkeypatch.setattr(jobs.Job, "start", start)
    return lambda **options: jobs.start_job(disk, "model", marked, QUICK | options, uploaded=True)


def test_the_command_and_the_library_leave_none(build, disk, marked):
    assert MARKER in build(corpus=marked, out=disk / "model")
    assert {"metadata.npy", "words.npy"} <= set(holding(disk)) and holding(disk, "was told in") == ["text.npy"]
    assert MARKER not in build("--no-text", corpus=marked, out=disk / "model")
    polyseme.build(pd.read_json(marked, lines=True), disk / "other", text=False, **QUICK)
    assert holding(disk) == []


def test_a_job_leaves_none_and_has_deleted_its_upload_before_the_map(run_job, disk, monkeypatch, capsys):
    during_the_map = []
    monkeypatch.setattr(resensing, "add_map", lambda _: during_the_map.append(holding(disk)))
    said = [remark.message for remark in run_job(text=False, map=True).remarks]
    assert during_the_map == [[]] and holding(disk) == []
    assert ("Text taken from column 'text'",) in said
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("command", ["reread", "build"])
def test_taking_the_text_out_of_a_jobs_model_takes_its_log_too(run_job, run, disk, marked, command):
    run_job()
    assert "remarks.jsonl" in holding(disk)
    options = ("--model",) if command == "reread" else ("--no-map", "--dim", 8, "--epochs", 1, "--out")
    assert run(command, marked, "--no-text", *options, disk / "model")[0] == 0
    assert holding(disk) == []


def test_rereading_takes_the_sentences_out_of_a_model_of_format_1(
    format_1_copy, corpus_file, disk, run, monkeypatch, few_drafts
):
    few_drafts(750)
    monkeypatch.setattr(deriving, "add_map", lambda _: None)
    shutil.copytree(format_1_copy, disk / "model")
    assert holding(disk, "commoncf commonvi") == ["example_text.npy"]
    assert run("reread", corpus_file, "--model", disk / "model", "--no-text")[0] == 0
    assert holding(disk, "commoncf commonvi") == []
    assert polyseme.load(disk / "model").senses("bass", by="topics")[0].label == "named sense"


def test_an_old_model_that_never_held_sentences_is_not_said_to_hold_them(disk):
    shutil.copytree(files("polyseme_demo") / "model", disk / "model")
    assert (disk / "model" / "trained-1" / "example_text.npy").exists()
    remove_traces(disk / "model")
    assert polyseme.load(disk / "model").senses("java")


def test_text_that_another_program_holds_open_is_named(build, disk, marked, monkeypatch):
    def refuse(*_):
        raise PermissionError

    build(corpus=marked, out=disk / "model")
    monkeypatch.setattr(storage, "_remove_part", refuse)
    with pytest.raises(PolysemeError, match="corpus-1 still holds it"):
        polyseme.build(marked, disk / "model", text=False, **QUICK)


def test_a_work_folder_that_stays_is_named(build, run, disk, marked, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    warning = "Warning: {} still holds the corpus's whole text"
    said = build("--no-text", "--work", disk / "work", corpus=marked, out=disk / "model")
    assert warning.format(disk / "work" / "stages.polyseme-work") in said
    monkeypatch.setattr(building, "publish_model", interrupt)
    said = run(*build.arguments("--no-text", corpus=marked, out=disk / "other"))[2]
    assert f"Until this has finished, {disk / 'other.polyseme-work'} holds" in said
    assert warning.format(disk / "other.polyseme-work") in said


def test_annotations_outlive_the_text_and_hold_none_of_it(build, run, disk, marked):
    build(corpus=marked, out=disk / "model")
    model = polyseme.load(disk / "model")
    model.define("told", ["said", "counted"])
    model.annotate("told", model.uses("told").head(2).assign(annotation="said"))
    assert run("reread", marked, "--model", disk / "model", "--no-text")[0] == 0
    assert len(polyseme.load(disk / "model").annotations()) == 2
    assert holding(disk) == []


SENTENCE = "commonxj commonab commonwc commonba commonvi commoncf commonaa commonud"


def as_numbers(model):
    """The secret sentence as each run of numbers that could stand for it."""
    words, corpus = SENTENCE.split(), model.corpus
    (first,) = corpus.find(model.query(" ".join(words[:4]))).places[:1]
    runs = corpus.tokens[first : first + len(words)], list(map(corpus.lexicon.id, words)), model.vocabulary.ids(words)
    packed = [np.array(run).astype(kind).tobytes() for run in runs for kind in ("<u2", "<u4", "<i8")]
    return packed + [json.dumps(np.array(run).tolist())[1:-1] for run in runs]


@pytest.mark.parametrize("command", ["reread", "build"])
def test_a_secret_leaves_no_trace_after_a_whole_study(run_job, build, run, disk, tmp_path, monkeypatch, command):
    # Only a slow encoder's readings are cached.
    monkeypatch.setattr(Bags, "slow", True)
    monkeypatch.setattr(trained, "EVENLY_SPREAD", -1)
    documents = [
        {"subject": f"{MARKER} {n}", "link": f"https://{MARKER}.example/{n}", "ward": f"{MARKER}-{n % 8 // 4}"}
        | {"text": one["text"].replace(". ", " bass. ", 6) + (f" The {MARKER} said: {SENTENCE}." if n == 3 else "")}
        for n, one in enumerate(generated.documents(25))
    ]
    (file := tmp_path / f"{MARKER}.jsonl").write_text("\n".join(map(json.dumps, documents[:-1])))
    jobs.start_job(disk, "model", file, QUICK, uploaded=True)
    model = polyseme.load(disk / "model")
    model.define("bass", ["fish", "music"])
    for _ in range(2):
        lines = model.to_annotate("bass", 4, check=True, by="ward", groups=[f"{MARKER}-0", f"{MARKER}-1"])
        model.annotate("bass", lines.assign(annotation="fish"), "AB")
    model.undo("bass")
    model.changes("ward")
    # The text's first edition was cached too, and so was something by an earlier release.
    file.write_text("\n".join(map(json.dumps, documents)))
    build(corpus=file, out=disk / "model")
    polyseme.load(disk / "model").uses("bass")
    for name in ("build-readings/0.npz", "readings/1.npz"):
        (disk / "cache" / name).parent.mkdir(exist_ok=True)
        (disk / "cache" / name).write_text(MARKER)
    numbers = as_numbers(open_contents(disk / "model"))
    assert {"documents.parquet", "metadata.npy", "text.npy", "entries.sqlite", "0.npz"} <= set(holding(disk))
    assert holding(disk, numbers[1]) == ["tokens.npy"] and list(disk.glob("cache/readings/*.sqlite"))

    options = ("--model",) if command == "reread" else ("--no-map", "--dim", 8, "--epochs", 1, "--out")
    assert run(command, file, "--no-text", *options, disk / "model")[0] == 0
    assert [holding(disk, secret) for secret in (MARKER, SENTENCE, *numbers)] == [[]] * (2 + len(numbers))
    assert {file.parent.name for file in disk.glob("cache/*/*")} <= {"changes"}
    assert len(polyseme.load(disk / "model").annotations()) == 4


def test_titles_stay_only_from_the_column_that_is_named(build, run, disk, write_documents, few_drafts):
    def titles():
        model = open_contents(disk / "model")
        return {one.title[:3] for one in model.trained.documents_of_topic(0) + model.senses_part.documents(range(24))}

    few_drafts(48)
    file = write_documents([one | {"headline": MARKER, "url": MARKER} for one in generated.documents(24)])
    build("--no-text", "--title-column", "title", corpus=file, out=disk / "model")
    assert titles() - {""} == {"On "} and holding(disk) == []
    build("--title-column", "headline", corpus=file, out=disk / "model")
    assert run("reread", file, "--no-text", "--title-column", "title", "--model", disk / "model")[0] == 0
    assert holding(disk) == []
    assert run("reread", file, "--no-text", "--model", disk / "model")[0] == 0
    assert titles() == set()


def test_an_upload_goes_when_its_server_is_killed_and_after_a_power_cut(disk, wait_until):
    server = (
        "from polyseme_pipelines.running.uploads import *; print((own := UploadFolder()).name, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", server], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        (upload := Path(process.stdout.readline().decode().strip()) / "texts.txt").write_text(MARKER)
        process.kill()
    wait_until(lambda: not upload.parents[1].exists())

    in_use = UploadFolder()
    (Path(in_use.name) / "texts.txt").write_text(MARKER)
    left = shutil.copytree(Path(in_use.name).parent, disk / "polyseme-upload-left")
    remove_abandoned_uploads()
    assert not left.exists() and holding(disk) == ["texts.txt"]
    in_use.cleanup()
    assert not list(disk.iterdir())
