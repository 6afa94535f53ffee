"""What keeping the text costs: a whole build of the first shard, beside the stages that end in the corpus part.

    python benchmarks/corpus_cost.py SHARD...

Those stages include reading and tokenising, which any build needs, so their share is an upper bound. They then run
on all the shards, to show how their memory grows.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import POLYSEME, measure

from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.reading import Files
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.build.workers import local_workers
from polyseme_pipelines.reading import ReadOptions

ALONE = "--text-stages-alone"


def keep_text(shards: list[str]) -> None:
    with TemporaryDirectory() as work, local_workers(Path(work), 2) as runner:
        text = TextStages(Files(list(map(Path, shards)), ReadOptions()), Tokeniser(), runner)
        text.count(keep_repeats=False, merged={})
        (stage,) = runner.run("Keeping the text", [text.keeping()])
        size, words = sum(file.stat().st_size for file in (stage / "part").iterdir()), text.sizes["words"]
    print(f"{words:,} words, {size / words:.1f} bytes each", end="")


def main(shards: list[str]) -> None:
    first, every = (measure([sys.executable, __file__, ALONE, *some]) for some in (shards[:1], shards))
    for kept in (first, every):
        print(f"{kept.output}: {kept.cpu_seconds:.0f} s of CPU, {kept.peak_bytes / 1e9:.2f} GB")
    with TemporaryDirectory() as folder:
        whole = measure([*POLYSEME, "build", shards[0], "--out", Path(folder) / "model", "--no-map", "--workers=2"])
    added = first.cpu_seconds / (whole.cpu_seconds - first.cpu_seconds)
    print(f"The first shard's build takes {whole.cpu_seconds:.0f} s of CPU, so keeping adds at most {added:.1%}.")


if __name__ == "__main__":
    keep_text(sys.argv[2:]) if sys.argv[1] == ALONE else main(sys.argv[1:])
