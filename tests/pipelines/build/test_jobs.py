"""The Build page's jobs, without the page."""

import io
import subprocess

import psutil
import pytest

from polyseme.contents import open_contents
from polyseme.errors import PolysemeError, Setting, worded
from polyseme_pipelines.jobs import inputs
from polyseme_pipelines.jobs.job import Job, list_jobs, start_detached, start_job
from polyseme_pipelines.reading import ReadOptions

QUICK = {"dim": 8, "epochs": 1, "no_map": True, "control": False, "topics": None, "workers": 1}


@pytest.fixture
def models(tmp_path):
    pytest.importorskip("numba")
    yield tmp_path / "models"
    for job in list_jobs(tmp_path / "models"):
        job.cancel()


def test_a_job_is_cancelled_and_resumed_after_its_upload_is_gone(models, small_corpus, tmp_path, wait_until):
    upload = inputs.save_uploads([("--dim=2 $(x).jsonl", io.BytesIO(small_corpus.read_bytes()))], tmp_path)
    others = set(psutil.Process().children())
    start_job(models, " Märchen 1 ", upload, QUICK, uploaded=True)
    upload.unlink()
    (job,), (process,) = list_jobs(models), set(psutil.Process().children()) - others
    assert (job.name, job.state) == ("Märchen 1", "running")
    for refused in (job.start, job.discard, lambda: start_job(models, "second", small_corpus, QUICK, uploaded=False)):
        with pytest.raises(PolysemeError, match="is being built"):
            refused()

    wait_until(lambda: job.progress.label != "Starting")
    job.cancel()
    assert job.state in ("cancelling", "stopped")
    wait_until(lambda: not process.is_running())
    assert job.state == "stopped"
    job.start()
    wait_until(lambda: job.state != "running")
    assert (job.state, job.error) == ("finished", None)
    assert worded(job.remarks[0].message).startswith("48 documents, 2,400 sentences, 28,800 words.")
    assert not job.uploads.exists()
    job.discard()
    assert list_jobs(models) == []
    assert open_contents(job.out).trained.settings.dim == 8


def test_a_failed_job_says_why_and_its_removal_spares_the_users_folder(models, tmp_path, wait_until):
    (folder := tmp_path / "texts").mkdir()
    (folder / "one.txt").write_bytes(b"caf\xe9")
    job = start_job(models, "failing", folder, QUICK, uploaded=False)
    wait_until(lambda: job.state != "running")
    assert job.state == "failed"
    assert "one.txt is not utf-8 text" in worded(job.error)
    assert "encoding" in [piece.name for piece in job.error if isinstance(piece, Setting)]
    with pytest.raises(PolysemeError, match="An unfinished build is called failing"):
        start_job(models, "failing", folder, QUICK, uploaded=False)
    job.start(QUICK | {"encoding": "cp1252"})
    wait_until(lambda: job.state != "running")
    assert "utf-8" not in worded(job.error)
    job.discard()
    assert [path for path in models.rglob("*") if not path.name.startswith(".")] == []
    assert (folder / "one.txt").exists()


@pytest.mark.parametrize("name", ["", "..", "a/../b", "a\\b", ".a", "-a", "a\0", "x" * 61, "a.polyseme-work", "taken"])
def test_a_name_is_one_new_folder(models, small_corpus, name):
    Job(models, "taken").out.mkdir(parents=True)
    with pytest.raises(PolysemeError, match="name"):
        start_job(models, name, small_corpus, QUICK, uploaded=False)
    assert [path.name for path in models.rglob("*")] == ["taken"]


def test_uploads_stay_in_their_folder_and_none_replaces_another(tmp_path):
    names = ["a.csv.gz", "../a.csv.gz", "C:\\x\\a.csv.gz", "..", ".b.txt", "c\0?.txt", "文" * 200 + ".tsv"]
    (folder := tmp_path / "uploads").mkdir()
    assert inputs.save_uploads([(name, io.BytesIO(name.encode())) for name in names], folder) == folder
    stored = ["a.csv.gz", "a (2).csv.gz", "a (3).csv.gz", "upload", "b.txt", "c__.txt", "文" * 65 + ".tsv"]
    assert {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()} == dict(
        zip(stored, names, strict=True)
    )


@pytest.mark.parametrize("limit", ["MAX_UPLOADS", "MAX_UPLOAD_BYTES"])
def test_too_much_is_refused_before_anything_is_stored(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(inputs, limit, 1)
    with pytest.raises(PolysemeError, match="Uploads are limited"):
        inputs.save_uploads([(name, io.BytesIO(b"x")) for name in "ab"], tmp_path)
    assert not any(tmp_path.iterdir())


def test_what_can_be_refused_is_refused_before_a_job_exists(models, small_corpus):
    with pytest.raises(PolysemeError, match="--dim must be"):
        start_job(models, "new", small_corpus, QUICK | {"dim": 1}, uploaded=True)
    with pytest.raises(PolysemeError, match=r"needs from 2 to 200 groups, and finds 1 "):
        inputs.preview(small_corpus, ReadOptions(group_by="file"))
    assert not models.exists()


def test_on_windows_a_build_gets_a_console_of_its_own_even_where_it_cannot_leave_the_job(tmp_path, monkeypatch):
    tried = []

    def start(command, creationflags, **_):
        tried.append(creationflags)
        if creationflags & 0x01000000:
            raise PermissionError

    monkeypatch.setattr(subprocess, "Popen", start)
    start_detached(["build"], tmp_path / "log", "win32")
    assert tried == [0x09000200, 0x08000200]
