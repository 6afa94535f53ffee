"""A build's stages, run in the test's own process and on small parts, which takes a fraction of the time."""

import os
from concurrent.futures import Executor, Future
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController

from polyseme.senses.drafts import draft, survey
from polyseme_pipelines.build import reading, resensing, sense_stages
from polyseme_pipelines.build.workers import Runner

PART_CHARACTERS = 120_000
# A small build saves the senses of its few commonest words only. The others' are found when they are asked for.
USES_OF_A_SAVED_WORD = 105


class InProcess(Executor):
    """Runs each task at once, and remembers its folder."""

    def __init__(self):
        self.ran, self._threads = [], ThreadpoolController()

    def submit(self, _, task):
        future = Future()
        self.ran.append(task.folder)
        try:
            with self._threads.limit(limits=1):
                future.set_result(task.run())
        except Exception as error:
            future.set_exception(error)
        return future

    def runner(self, work):
        return Runner(work, self, 1)


def make_builds_small(set_attribute=setattr):
    set_attribute(reading, "PART_CHARACTERS", PART_CHARACTERS)
    set_attribute(survey, "LEAST_USES", USES_OF_A_SAVED_WORD)
    set_attribute(draft, "_ORDINARY_WORDS", 24)


def take_over_builds(monkeypatch):
    """Returns the executor that every build, and every search for senses, now uses."""
    from polyseme_pipelines.build import run

    executor = InProcess()

    @contextmanager
    def local_workers(work, count):
        try:
            yield Runner(work, executor, count)
        finally:
            # A real worker lets go of its files by ending.
            sense_stages._opened.cache_clear()

    for module in (run, resensing):
        monkeypatch.setattr(module, "local_workers", local_workers)
    make_builds_small(monkeypatch.setattr)
    return executor


def note_process(output, number):
    """A task that real workers can import."""
    output.save_info([os.getpid(), 1 / number])
