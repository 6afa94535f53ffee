"""A marker in a corpus and its metadata is sought on disk after each way of making a model without text."""

import re
import shutil
import tempfile
import zipfile
from contextlib import suppress
from importlib.resources import files

import pandas as pd
import pyarrow as pa
import pytest

import generated
import polyseme
from polyseme.errors import PolysemeError
from polyseme.senses.drafts import survey
from polyseme.storage import folder as storage
from polyseme.storage.cache import CACHE_VARIABLE
from polyseme_pipelines.build import deriving, resensing
from polyseme_pipelines.build import run as building
from polyseme_pipelines.build.text_removal import remove_traces
from polyseme_pipelines.jobs import job as jobs
from polyseme_pipelines.jobs import runner
from polyseme_pipelines.running import progress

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
def marked(write_documents):
    """The marker stands in a column, and in a repeated sentence, which a build would quote."""
    ending = f" The {MARKER} was told in confidence."
    return write_documents([one | {"text": one["text"] + ending, "patient": MARKER} for one in generated.documents(24)])


def holding(folder, text=MARKER):
    """The files that hold the text, as it is or compressed."""

    def contents(file):
        yield (content := file.read_bytes())
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                yield from map(archive.read, archive.namelist())
        if (start := content.find(b"PAR1")) >= 0:
            yield pd.read_parquet(pa.BufferReader(content[start:])).to_csv().encode()
        for frame in re.finditer(re.escape(ZSTD_FRAME), content):
            with suppress(OSError), pa.input_stream(pa.py_buffer(content[frame.start() :]), "zstd") as stream:
                while chunk := stream.read(256):
                    yield chunk

    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return sorted(file.name for file in files if text.encode() in b"".join(contents(file)).lower())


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


def test_rereading_takes_the_sentences_out_of_a_model_of_format_1(format_1_copy, corpus_file, disk, run, monkeypatch):
    monkeypatch.setattr(survey, "LEAST_USES", 1200)
    monkeypatch.setattr(deriving, "add_map", lambda _: None)
    shutil.copytree(format_1_copy, disk / "model")
    assert holding(disk, "commoncf commonvi") == ["example_text.npy"]
    assert run("reread", corpus_file, "--model", disk / "model", "--no-text")[0] == 0
    assert holding(disk, "commoncf commonvi") == []
    assert polyseme.load(disk / "model").senses("bass", by="topics")[0].label == "named sense"


def test_an_old_model_that_never_held_sentences_is_not_said_to_hold_them(disk):
    shutil.copytree(files("polyseme_demo") / "model", disk / "model")
    assert (disk / "model" / "trained-1" / "example_text.npy").exists()
    remove_traces(disk / "model", "")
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
