"""Which process runs a task decides how much memory a build holds."""

import pytest

from in_process import note_process
from polyseme_pipelines.build.tasks import read_info
from polyseme_pipelines.build.workers import local_workers


def processes(folders):
    return {read_info(folder)[0] for folder in folders}


def test_tasks_that_run_together_share_a_process_that_does_nothing_else(tmp_path):
    with local_workers(tmp_path, 2) as runner:
        before, *together, after = (runner.task("note", note_process, number) for number in range(1, 7))
        # Its process is retired while it runs, and it must still be finished.
        runner.start(before)
        shared = processes(runner.run_together("Together", together))
        assert len(shared) == 1
        assert len(shared | processes(runner.run("Apart", [before, after]))) == 3


def test_a_task_that_fails_among_others_stops_the_build(tmp_path):
    with local_workers(tmp_path, 2) as runner, pytest.raises(ZeroDivisionError):
        runner.run_together("Together", [runner.task("note", note_process, number) for number in (1, 0, 2)])
