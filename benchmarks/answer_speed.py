"""The processor's time to save one answer and choose the next line, as a word's annotations grow.

python benchmarks/answer_speed.py MODEL WORD    # a word of over 3,100 uses; a copy of the model is annotated
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import polyseme

SIZES, TIMED, LINES_IN_A_SHEET = (300, 1000, 3000), 15, 10


def main(source: str, word: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = polyseme.load(shutil.copytree(source, Path(folder) / "model"))
        lines = model.uses(word).dropna(subset="label").sample(frac=1, random_state=0)
        answers, done = lines[["document", "start"]].assign(annotation=lines["label"], asked="teach"), 0
        for size in SIZES:
            for first in range(done, size, LINES_IN_A_SHEET):
                model.annotate(word, answers[first : min(first + LINES_IN_A_SHEET, size)])
            times = [time.process_time()]
            for row in range(size, done := size + TIMED):
                model.annotate(word, answers[row : row + 1])
                model.to_annotate(word, 1)
                times.append(time.process_time())
            print(f"{size:,} annotations: {1000 * np.median(np.diff(times)):.0f} ms")


if __name__ == "__main__":
    # Idle threads of BLAS spin, which would count as the processor's time.
    with threadpool_limits(1):
        main(*sys.argv[1:])
