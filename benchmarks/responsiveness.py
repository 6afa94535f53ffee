"""Start-up against importing NumPy and pandas, and how many sentences a second are labelled.

python benchmarks/responsiveness.py
"""

import subprocess
import sys
import time
from statistics import median

import numpy as np

import polyseme
from polyseme.model import contents_of

PROGRAMS = {
    "import NumPy and pandas": "import numpy, pandas",
    "load the demo and find a word's senses": "import polyseme; polyseme.load().senses('java')",
    "polyseme --help": "from polyseme_pipelines.cli import main; main(['--help'])",
}


def seconds_to_run(program: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    rounds = [[seconds_to_run(program) for program in PROGRAMS.values()] for _ in range(7)]
    medians = [median(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(PROGRAMS, medians, strict=True):
        print(f"{name:<42}{seconds:.2f} s, {seconds / medians[0]:.2f} of the first")

    model = polyseme.load()
    vocabulary = contents_of(model).trained.vocabulary
    drawn = np.random.default_rng(0).choice(
        len(vocabulary), (10_000, 24), p=vocabulary.counts / vocabulary.counts.sum()
    )
    sentences = [" ".join([*vocabulary.spell(row[:12]), "java", *vocabulary.spell(row[12:])]) for row in drawn]
    rates = []
    for label in (
        lambda: [model.disambiguate("java", one) for one in sentences[:200]],
        lambda: model.disambiguate_many("java", sentences),
    ):
        started = time.perf_counter()
        rates.append(len(label()) / (time.perf_counter() - started))
    single, batch = rates
    print(f"Sentences of 25 words a second: {single:,.0f} singly, {batch:,.0f} in a batch ({batch / single:.0f} times)")


if __name__ == "__main__":
    main()
