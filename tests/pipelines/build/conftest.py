import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from polyseme.senses.drafts import survey
from polyseme.storage.folder import open_part, read_manifest

QUICK = ("--dim", "8", "--epochs", "1", "--no-map", "--workers", "1")
PATIENCE = 300


class Builds:
    """Runs `polyseme build` in this process, in small parts, from `corpus` into `out` unless told otherwise."""

    def __init__(self, run, corpus, out, executor, made_once):
        self._run, self.corpus, self.out, self.executor, self._made_once = run, corpus, out, executor, made_once

    def arguments(self, *options, corpus=None, out=None):
        arguments = ("build", corpus or self.corpus, "--out", out or self.out, *QUICK, *options)
        return [str(argument) for argument in arguments]

    def __call__(self, *options, **places):
        """Returns the standard error of a build that must succeed."""
        self.executor.ran.clear()
        status, self.printed, errors = self._run(*self.arguments(*options, **places))
        assert status == 0, errors
        return errors

    def shared(self, *options):
        """The model that these options build. All tests share it, so never change it, nor patch the build first."""

        def make(folder):
            self(*options, "--work", folder / "work", out=folder / "model")

        return self._made_once("_".join(map(str, ["small-build", *options])), make) / "model"

    def copy(self, *options, work=None):
        """Leaves in `out`, and in any `work` folder, what a build with these options would, without running it."""
        shutil.copytree(model := self.shared(*options), self.out)
        if work:
            shutil.copytree(model.with_name("work"), work)

    def refused(self, *options, **places):
        """Returns the one line of a build that must fail."""
        status, printed, errors = self._run(*self.arguments(*options, **places))
        assert (status, printed, errors.count("Error:")) == (1, "", 1), errors
        assert errors.splitlines()[-1].startswith("Error: ")
        return errors.splitlines()[-1]

    @property
    def beside(self):
        """Everything in the folder that holds `out`."""
        return sorted(path.name for path in self.out.parent.iterdir())

    @property
    def stages_run(self):
        return {(one.parent if one.name.isdigit() else one).name.partition("-")[0] for one in self.executor.ran}


@pytest.fixture
def build(run, small_corpus, tmp_path, executor, made_once):
    return Builds(run, small_corpus, tmp_path / "models" / "model", executor, made_once)


@pytest.fixture
def few_drafts(monkeypatch):
    """A model without text drafts nearly every word. `few_drafts(uses)` limits that to the words with so many uses."""
    return lambda uses: monkeypatch.setattr(survey, "MIN_USES", uses)


@pytest.fixture
def write_documents(tmp_path):
    def write(documents):
        (file := tmp_path / "documents.jsonl").write_text("".join(json.dumps(one) + "\n" for one in documents))
        return file

    return write


@pytest.fixture(scope="session")
def assert_same_arrays():
    def check(first, second, parts=("trained", "derived", "corpus", "senses")):
        for name in parts:
            one, other = (open_part(folder, read_manifest(folder), name).arrays for folder in (first, second))
            assert one and one.keys() == other.keys()
            for key, array in one.items():
                np.testing.assert_array_equal(array, other[key], err_msg=f"{name}/{key}", strict=True)

    return check


@pytest.fixture(scope="session")
def contents():
    """Every path below a folder, with each file's bytes. Locks hold nothing, and are left out."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
        if path.name != ".polyseme-lock"
    }


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.05)
        return result

    return wait


@pytest.fixture
def start(tmp_path):
    """Starts Python with these arguments in a process group of its own, and ends it and its children afterwards."""
    started = []

    def start(*arguments, **variables):
        log = tmp_path / f"log-{len(started)}.txt"
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | variables
        with log.open("w") as stream:
            command = [sys.executable, *map(str, arguments)]
            # A child would inherit an ignored Ctrl-C from tests that run in the background.
            before = signal.signal(signal.SIGINT, signal.default_int_handler)
            process = psutil.Popen(command, stdout=stream, stderr=subprocess.STDOUT, env=variables, process_group=0)
            signal.signal(signal.SIGINT, before)
        process.log = log
        started.append(process)
        return process

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            for one in [process, *process.children(recursive=True)]:
                one.kill()
        process.wait()


@pytest.fixture(scope="session")
def pausing():
    return Path(__file__).with_name("pausing.py")
