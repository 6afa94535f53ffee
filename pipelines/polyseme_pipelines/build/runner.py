"""Turns functions into tasks whose folders are named after what their content depends on, and runs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polyseme_pipelines.build.tasks import Task, stage_folder
from polyseme_pipelines.build.workers import Workers


@dataclass(frozen=True)
class Runner:
    work: Path
    workers: Workers

    def task(self, name: str, function: Callable[..., None], *arguments: Any) -> Task:
        return Task(stage_folder(self.work, name, function.__name__, arguments), function, arguments)

    def start(self, task: Task) -> None:
        self.workers.start(task)

    def run(self, label: str, tasks: Sequence[Task]) -> list[Path]:
        return self.workers.run(label, tasks)

    def single(self, label: str, name: str, function: Callable[..., None], *arguments: Any) -> Path:
        return self.run(label, [self.task(name, function, *arguments)])[0]

    def each(
        self, label: str, name: str, function: Callable[..., None], arguments: list[tuple[Any, ...]]
    ) -> list[Path]:
        """Runs a task for each part. The first part's arguments name the stage."""
        stage = stage_folder(self.work, name, function.__name__, arguments[0])
        return self.run(label, [Task(stage / f"{number:06}", function, own) for number, own in enumerate(arguments)])
