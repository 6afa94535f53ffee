"""This checkout beside another commit: building the example, a first ranking of change, and tagging uses.

    python benchmarks/against_commit.py COMMIT

Each side runs its own code, on an example that it built itself. Numba's cache starts empty for the build.
"""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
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

    def timed(script: str, *arguments: str) -> float:
        return float(measure([sys.executable, "-c", script, work / "model", *arguments], **environment).output)

    built = measure([*POLYSEME, "example", "--out", work / "model", "--no-open", "--no-map"], **environment)
    return {
        "The example": built.seconds,
        "A first ranking of change": timed(CHANGE),
        "Tagging 4,000 uses": min(timed(TAGGING, "4000") for _ in range(3)),
        "Tagging 300,000 uses": min(timed(TAGGING, "300000") for _ in range(3)),
    }


def main(commit: str) -> None:
    archive = subprocess.run(["git", "archive", commit, *PACKAGES], cwd=ROOT, capture_output=True, check=True).stdout
    with TemporaryDirectory() as name:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(other := Path(name) / "code", filter="data")
        theirs, ours = seconds_of(other, Path(name) / "theirs"), seconds_of(ROOT, Path(name) / "ours")
    for job, seconds in ours.items():
        print(f"{job}: {seconds:.2f} s against {theirs[job]:.2f} s, {theirs[job] / seconds:.1f} times as fast")


if __name__ == "__main__":
    main(*sys.argv[1:])
