"""Kills, Ctrl-C, a full disk and a second build. Real processes are used where a signal is sent."""

import errno
import os
import resource
import shutil
import signal
from contextlib import contextmanager
from unittest import mock

import psutil
import pytest

import polyseme
from polyseme.storage.arrays import save_array
from polyseme_pipelines.build import tasks
from polyseme_pipelines.build.tasks import Output, Task, read_info


@pytest.fixture
def paused_build(build, start, pausing, wait_until, tmp_path):
    """Starts a build, and returns its process and the one that hangs, once a file matching `at` is written."""

    def paused_build(at, *options):
        (marker := tmp_path / "paused").unlink(missing_ok=True)
        process = start(pausing, *build.arguments(*options), PAUSE_AT=at, PAUSED=str(marker))
        wait_until(lambda: marker.is_symlink() or process.poll() is not None)
        assert process.poll() is None, process.log.read_text()
        return process, psutil.Process(int(marker.readlink().name))

    return paused_build


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def disk_full_in(stage):
    def save(file, array):
        if stage in str(file):
            raise OSError(errno.ENOSPC, "No space left on device")
        save_array(file, array)

    return mock.patch.object(tasks, "save_array", save)


def test_a_build_killed_at_each_stage_resumes_and_harms_nothing(
    build, paused_build, wait_until, contents, assert_same_arrays, tmp_path
):
    build.copy("--seed", 5)
    old, corpus, work = contents(build.out), build.corpus.read_bytes(), tmp_path / "work"
    old_answer = polyseme.load(build.out).similarity("bass", "commonaa")
    for stage in ("tokens-.*/000001", "topics-", "space-", "encoder-.*partial", "model/derived-2"):
        process, _ = paused_build(stage, "--work", work)
        children = process.children(recursive=True)
        assert children or stage.startswith("model/")
        process.kill()
        wait_until(lambda children=children: all(map(has_ended, children)))
        assert old.items() <= contents(build.out).items()
        assert polyseme.load(build.out).similarity("bass", "commonaa") == old_answer

    # The new model opens before its common words are read.
    process, _ = paused_build("senses-.*partial", "--work", work)
    children = process.children(recursive=True)
    process.kill()
    wait_until(lambda: all(map(has_ended, children)))
    assert len(polyseme.load(build.out).senses("bass")) == len(polyseme.load(build.shared()).senses("bass"))

    build("--work", work)
    assert build.stages_run == {"senses"}
    assert_same_arrays(build.out, build.shared())
    assert build.corpus.read_bytes() == corpus
    assert build.beside == ["model"]
    assert {path.name for path in build.out.iterdir()} - {".polyseme-lock"} == {
        "manifest.json",
        "trained-3",
        "derived-3",
        "corpus-3",
        "senses-5",
    }
    assert not list(work.rglob("*partial*"))


def test_ctrl_c_and_a_second_build(build, paused_build, wait_until, assert_same_arrays):
    process, _ = paused_build("space-")
    assert "Another build is writing" in build.refused()

    children = process.children(recursive=True)
    assert children
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130
    wait_until(lambda: all(map(has_ended, children)))
    assert process.log.read_text().endswith("Stopped. The same command resumes.\n")
    assert not build.out.exists()

    build("--dry-run")
    build()
    assert build.stages_run == {"space", "trained", "derived", "encoder", "senses"}
    assert build.beside == ["model"]
    assert_same_arrays(build.out, build.shared())


def test_ctrl_c_while_a_worker_starts_prints_no_traceback(build, start, wait_until):
    process = start("-m", "polyseme_pipelines.cli", *build.arguments())
    wait_until(lambda: "Tokenising: started" in process.log.read_text())
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130
    assert "Traceback" not in process.log.read_text()


def test_a_killed_worker_gets_one_line(paused_build):
    process, worker = paused_build("tokens-")
    worker.kill()
    assert process.wait() == 1
    log = process.log.read_text()
    assert log.splitlines()[-1].startswith("Error: A worker was killed")
    assert "Traceback" not in log


@pytest.mark.parametrize("when", [100, 100_000, "corpus-", "space-", "trained-"])
def test_a_full_disk_gets_one_line_and_the_build_resumes(build, contents, assert_same_arrays, when):
    build.copy("--seed", 5)
    old = contents(build.out)
    with files_limited_to(when) if isinstance(when, int) else disk_full_in(when):
        message = build.refused()
    assert "no room to write" in message
    assert contents(build.out) == old
    build()
    assert_same_arrays(build.out, build.shared())
    assert build.beside == ["model"]


def test_a_disk_that_fills_while_a_new_model_is_saved_leaves_no_folder(build, tmp_path):
    shutil.copytree(build.shared().with_name("work"), tmp_path / "work")
    with files_limited_to(5000):
        assert "no room to write" in build.refused("--work", tmp_path / "work")
    assert build.beside == []


def test_of_two_attempts_at_a_task_the_first_to_finish_counts(tmp_path):
    def overtaken(output):
        Task(tmp_path / "task", Output.save_info, ("first",)).run()
        output.save_info("second")

    Task(tmp_path / "task", overtaken).run()
    assert read_info(tmp_path / "task") == "first"
    assert list(tmp_path.iterdir()) == [tmp_path / "task"]
