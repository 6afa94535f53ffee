"""The rules of macOS and Windows, imposed on Linux."""

import errno
import gc
import os
import resource
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import generated
import polyseme
from polyseme.contents import open_contents
from polyseme.senses.drafts import survey
from polyseme.storage import arrays
from polyseme.storage.folder import read_manifest
from polyseme_pipelines.build import reading, sense_stages, workers


@pytest.fixture
def everything_mapped(monkeypatch):
    """As in a large model."""
    monkeypatch.setattr(arrays, "_SMALL_FILE", 0)


@pytest.fixture
def few_open_files():
    """Beside those that earlier tests have left open in this process. A new process has about ten."""
    gc.collect()
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (psutil.Process().num_fds() + 246, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


@pytest.fixture
def open_files_stay(monkeypatch, everything_mapped):
    """A file that is open or mapped cannot be deleted or moved, nor can its folder. Python keeps a mapped file open."""
    if sys.platform != "linux":
        pytest.skip("reads the open files from /proc")

    def open_files():
        for link in Path("/proc/self/fd").iterdir():
            with suppress(FileNotFoundError):
                yield link.readlink()

    def refusing(function):
        def call(path, *arguments, **options):
            within = Path() if options.get("dir_fd") is None else Path(f"/proc/self/fd/{options['dir_fd']}")
            target = (within / path).resolve()
            if any(file.is_relative_to(target) for file in open_files()):
                raise PermissionError(errno.EACCES, "The file is in use", str(path))
            return function(path, *arguments, **options)

        return call

    for name in ("unlink", "rename", "replace"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))


def test_200_topics_build_with_256_open_files(build, write_documents, monkeypatch, everything_mapped, few_open_files):
    monkeypatch.setattr(survey, "LEAST_USES", 500)
    # Three parts, since every topic opens every part's files.
    monkeypatch.setattr(reading, "PART_CHARACTERS", 400_000)
    corpus = write_documents(generated.documents(200))
    build("--group-by", "title", "--dim", 4, "--topic-min-count", 2, "--anchors", "frequent", corpus=corpus)
    assert len(open_contents(build.out).trained.topics) == 200


def test_many_models_are_open_at_once_with_256_open_files(built_folder, few_open_files):
    models = [polyseme.load(built_folder) for _ in range(12)]
    assert [len(model.senses("bass")) for model in models] == [2] * 12


def test_a_finished_build_leaves_no_work_where_open_files_stay(build, open_files_stay):
    build()
    assert {file.name for file in build.out.parent.glob("model.polyseme-work/*")} <= {"lock"}


def test_a_half_deleted_work_folder_does_not_break_the_next_build(
    build, open_files_stay, assert_same_arrays, monkeypatch
):
    held, finish = [], sense_stages.Survey.run

    def finish_while_a_scanner_reads(*arguments):
        held.extend(file.open("rb") for file in build.out.parent.glob("*-work/**/counts.npy"))
        return finish(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(sense_stages.Survey, "run", finish_while_a_scanner_reads)
        build()
    assert list(build.out.parent.glob("*-work/**/counts.npy"))
    for file in held:
        file.close()
    build()
    assert_same_arrays(build.out, build.shared())


def test_parts_that_were_open_when_replaced_go_at_the_next_save(build, run, open_files_stay):
    build()
    old = polyseme.load(build.out)
    build("--seed", 1)
    assert (build.out / "trained-1").exists()
    assert len(old.uses("bass")) == len(polyseme.load(build.out).uses("bass")) > 0
    del old
    gc.collect()
    assert run("refresh", build.out)[0] == 0
    in_use = {entry["folder"] for entry in read_manifest(build.out)["parts"].values()}
    assert {path.name for path in build.out.iterdir() if path.is_dir()} == in_use


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    with workers.local_workers(tmp_path, 64) as started:
        assert started.workers == 61


def test_a_folder_that_only_finder_has_written_in_is_empty(build):
    build.out.mkdir(parents=True)
    (build.out / ".DS_Store").write_bytes(b"Bud1")
    build()
    (build.out / "trained-1" / ".DS_Store").write_bytes(b"Bud1")
    assert "bass" in polyseme.load(build.out)
