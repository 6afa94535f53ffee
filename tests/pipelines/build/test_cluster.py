"""A real scheduler and real workers, all on loopback."""

import json
import socket
from contextlib import suppress
from importlib.metadata import version

import psutil
import pytest

from polyseme.contents import open_contents
from polyseme.senses.drafts import survey
from polyseme_pipelines.build import workers
from pretrained import write_tiny_encoder

pytest.importorskip("distributed")

# Even with no dashboard, Dask serves HTTP at the dashboard's address, by default on every interface.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def scheduler(start, wait_until, tmp_path):
    """Its process, with its `address`."""
    file = tmp_path / "scheduler.json"
    process = start("-m", "dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file)
    wait_until(lambda: process.poll() is not None or (file.exists() and file.read_text().endswith("}")))
    process.address = json.loads(file.read_text())["address"]
    return process


def test_a_cluster_that_loses_a_worker_builds_the_same_arrays(
    build, scheduler, start, pausing, wait_until, assert_same_arrays, tmp_path, monkeypatch
):
    monkeypatch.setattr(workers, "FIRST_WORKER_SECONDS", 0.2)
    assert "has no workers" in build.refused("--scheduler", scheduler.address)

    marker = tmp_path / "paused"
    options = (*LOOPBACK, "--nthreads", 2, "--local-directory", tmp_path / "dask", "--preload", pausing)
    nannies = [
        start("-m", "dask", "worker", scheduler.address, *options, PAUSE_AT="space-", PAUSED=str(marker))
        for _ in range(2)
    ]
    wait_until(lambda: all("Registered to" in nanny.log.read_text() for nanny in nannies))
    processes = [one for root in (scheduler, *nannies) for one in (root, *root.children(recursive=True))]
    assert {link.laddr.ip for process in processes for link in process.net_connections()} == {"127.0.0.1"}

    arguments = build.arguments("--scheduler", scheduler.address, "--control")
    building = start(pausing, *arguments, PAUSE_AT="nowhere at all")
    wait_until(lambda: marker.is_symlink() or building.poll() is not None)
    assert building.poll() is None, building.log.read_text()
    worker = psutil.Process(int(marker.readlink().name))
    worker.parent().kill()
    worker.kill()
    assert building.wait() == 0, building.log.read_text()
    assert "Traceback" not in building.log.read_text()
    assert build.beside == ["model"]
    build("--control", out=tmp_path / "local")
    assert_same_arrays(build.out, tmp_path / "local", ("trained", "derived", "corpus", "senses", "added-control"))

    # A task's own error arrives as one line, as does a worker that is not set up like this machine.
    assert "lower --topics" in build.refused("--scheduler", scheduler.address, "--topics", 200)
    with monkeypatch.context() as patch:
        patch.setattr(workers, "_VERSION", "0.0.0")
        assert f"needs Polyseme 0.0.0, and has {version('polyseme')}" in build.refused("--scheduler", scheduler.address)

    marker.unlink()
    building = start(pausing, *arguments, "--seed", 1, PAUSE_AT="nowhere at all")
    wait_until(lambda: marker.is_symlink() or building.poll() is not None)
    for nanny in nannies:
        with suppress(psutil.NoSuchProcess):
            for process in [nanny, *nanny.children(recursive=True)]:
                process.kill()
    wait_until(lambda: "no workers left" in building.log.read_text() or building.poll() is not None)
    assert building.poll() is None, building.log.read_text()
    scheduler.kill()
    assert building.wait() == 1
    assert building.log.read_text().endswith("was lost. The same command resumes.\n")
    assert "Traceback" not in building.log.read_text()


def test_an_unreachable_scheduler_gets_one_line(build, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in build.refused("--scheduler", address)
    assert "No Dask scheduler answers" in build.refused("--scheduler", "tcp://127.0.0.1:port")
    assert build.beside == []


def test_a_cluster_reads_closely_as_this_machine_does(
    build, scheduler, start, assert_same_arrays, tmp_path, monkeypatch
):
    # The commonest words are grammar, which is never read closely.
    monkeypatch.setattr(survey, "LEAST_USES", 102)
    tiny = write_tiny_encoder(tmp_path / "tiny", num_hidden_layers=1)
    start("-m", "dask", "worker", scheduler.address, *LOOPBACK, "--nthreads", 2, "--local-directory", tmp_path / "dask")
    build("--encoder", tiny, "--scheduler", scheduler.address)
    assert not build.executor.ran
    build("--encoder", tiny, out=tmp_path / "local")
    senses = open_contents(build.out).senses_part
    assert senses.encoder().slow and len(senses.saved.centroid_words)
    assert_same_arrays(build.out, tmp_path / "local", ("senses",))
