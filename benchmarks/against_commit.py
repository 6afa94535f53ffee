"""This checkout beside another commit: building the example, a first ranking of change, and tagging uses.

    python benchmarks/against_commit.py COMMIT [ROUNDS]

Each side runs its own code, on an example that it built itself. Numba's cache starts empty for the build. The sides
take turns, three times by default, and each figure is a median.
"""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import POLYSEME, measure

ROOT = Path(__file__).parents[1]
PACKAGES = ("core", "pipelines", "dashboard", "assets")

CHANGE = """
import sys, time, polyseme
model, started = polyseme.load(sys.argv[1]), time.perf_counter()
model.changes("year")
print(time.perf_counter() - started)
"""
# Reading and assigning alone, which is what `uses`, `tag` and `shares` have in common. Nothing has been read before.
TAGGING = """
import sys, time, polyseme
model = polyseme.load(sys.argv[1])
model = getattr(model, "_contents", model)
inventory, uses = model.inventory("interest"), model.corpus.find(model.query("the|of|to"))
started = time.perf_counter()
inventory.tag(model.corpus, uses.take(slice(int(sys.argv[2]))))
print(time.perf_counter() - started)
"""


def seconds_of(code: Path, work: Path) -> dict[str, float]:
    paths = os.pathsep.join(str(code / package) for package in PACKAGES)
    environment = {"PYTHONPATH": paths, "NUMBA_CACHE_DIR": str(work / "numba"), "POLYSEME_CACHE": str(work / "cache")}

    def timed(script: str, *arguments: str, cache: str = "cache") -> float:
        command = [sys.executable, "-c", script, work / "model", *arguments]
        return float(measure(command, **environment | {"POLYSEME_CACHE": str(work / cache)}).output)

    built = measure([*POLYSEME, "example", "--out", work / "model", "--no-open", "--no-map"], **environment)
    return {
        "The example": built.seconds,
        "A first ranking of change": timed(CHANGE),
        "The same, with nothing in the cache": timed(CHANGE, cache="empty"),
        "Tagging 4,000 uses": min(timed(TAGGING, "4000") for _ in range(3)),
        "Tagging 300,000 uses": min(timed(TAGGING, "300000") for _ in range(3)),
    }


def main(commit: str, rounds: str = "3") -> None:
    archive = subprocess.run(["git", "archive", commit, *PACKAGES], cwd=ROOT, capture_output=True, check=True).stdout
    with TemporaryDirectory() as name:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(other := Path(name) / "code", filter="data")
        turns = [
            (seconds_of(other, Path(name) / f"theirs-{turn}"), seconds_of(ROOT, Path(name) / f"ours-{turn}"))
            for turn in range(int(rounds))
        ]
    for job in turns[0][0]:
        theirs, ours = (median(turn[side][job] for turn in turns) for side in range(2))
        ratios = ", ".join(f"{one[job] / own[job]:.2f}" for one, own in turns)
        print(f"{job}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.2f} times as fast ({ratios})")


if __name__ == "__main__":
    main(*sys.argv[1:])
