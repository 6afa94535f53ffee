"""Runs a command, and measures time and memory over it and its children, stage by stage."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

POLYSEME = (sys.executable, "-m", "polyseme_pipelines.cli")


@dataclass
class Measured:
    """Memory is the peak of the processes' resident sizes added up, which counts shared pages more than once."""

    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_bytes: int = 0
    stages: dict[str, "Measured"] = field(default_factory=dict)
    output: str = ""

    def __str__(self) -> str:
        lines = [
            f"  {name:<34}{stage.seconds:7.1f} s {stage.peak_bytes / 1e9:6.2f} GB"
            for name, stage in self.stages.items()
        ]
        total = (
            f"  {'In all':<34}{self.seconds:7.1f} s {self.peak_bytes / 1e9:6.2f} GB, {self.cpu_seconds:.0f} s of CPU"
        )
        return "\n".join([*lines, total])


def measure(command: Sequence[str | Path], **environment: str) -> Measured:
    """A stage lasts from its line "NAME: started" on standard error until the next one's."""
    whole, stage, log = Measured(), "Starting", []
    before, last = os.times(), time.monotonic()
    process = psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    )

    def follow() -> None:
        nonlocal stage
        for line in process.stderr:
            log.append(line)
            if line.endswith(": started\n"):
                stage = line.removesuffix(": started\n")

    follower = threading.Thread(target=follow)
    follower.start()
    while process.poll() is None:
        time.sleep(0.2)
        resident, now = 0, time.monotonic()
        with suppress(psutil.NoSuchProcess):
            resident = sum(member.memory_info().rss for member in [process, *process.children(recursive=True)])
        for measured in (whole, whole.stages.setdefault(stage, Measured())):
            measured.seconds += now - last
            measured.peak_bytes = max(measured.peak_bytes, resident)
        last = now
    follower.join()
    if process.returncode:
        sys.exit("".join(log[-20:]))
    after = os.times()
    whole.cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    whole.output = process.stdout.read()
    return whole
