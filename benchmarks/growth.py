"""How a build's time and memory grow with the text, at fixed settings.

    python benchmarks/growth.py 1,4,16 SHARD... [--OPTION=VALUE...]

Options go to the build. With `--plant` its table is printed too, and the time for planting is left out.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import POLYSEME, measure

from polyseme.contents import open_contents
from polyseme.settings import Training


def main(sizes: str, *rest: str) -> None:
    options = [argument for argument in rest if argument.startswith("--")]
    shards = [argument for argument in rest if argument not in options]
    names = ("topics", "dim", "epochs", "min_count", "topic_min_count")
    fixed = [f"--{name.replace('_', '-')}={getattr(Training(), name)}" for name in names]
    first_rate = None
    for size in map(int, sizes.split(",")):
        with TemporaryDirectory() as folder:
            measured = measure(
                [*POLYSEME, "build", *shards[:size], "--out", Path(folder) / "model", "--no-map", *fixed, *options]
            )
            trained = open_contents(Path(folder) / "model").trained
        for stage in [name for name in measured.stages if "plant" in name]:
            measured.seconds -= measured.stages.pop(stage).seconds
        rate = measured.seconds / trained.corpus["words"]
        first_rate = first_rate or rate
        print(f"{size} shards: {trained.corpus['words']:,} words, {len(trained.vocabulary):,} in the vocabulary")
        print(f"{measured}\n  Time for each word, against the first size: {rate / first_rate:.2f}")
        print(measured.output, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
