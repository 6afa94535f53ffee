"""`polyseme build` beside the same pipeline written by hand, on the same shards, settings and cores.

    python benchmarks/build_speed.py SCWS SHARD...

Numba's cache starts empty, so compiling is counted. Our side has the default encoder, and stops when the model can be
opened. Reading the common words comes after that, and `growth.py` times it.
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import measure
from scipy.stats import spearmanr

from polyseme.contents import open_contents
from polyseme_pipelines.evaluation.readers import read_scws

UNTIL_IT_OPENS = """
import sys
from polyseme_pipelines.build import run
from polyseme_pipelines.cli import main

run.survey_model = lambda *_: None
sys.exit(main(sys.argv[1:]))
"""


def score(folder: Path, scws: Path) -> dict[str, float]:
    model, pairs = open_contents(folder), read_scws(scws)
    sides = [[pair[side].context(model.tokeniser) for pair in pairs] for side in (1, 2)]
    scores = {}
    for metric in ("global", "avgsimc", "default"):
        similarities = np.einsum("nd,nd->n", *(model.vectors(side, metric) for side in sides)).round(5)
        scores[metric] = 100 * spearmanr(similarities, [pair.rating for pair in pairs])[0]
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scws", type=Path)
    parser.add_argument("shards", nargs="+")
    for name, default in {"topics": 16, "dim": 128, "epochs": 5, "workers": 2}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    shared = [
        *options.shards,
        *(f"--{name}={getattr(options, name)}" for name in ("topics", "dim", "epochs", "workers")),
    ]
    with TemporaryDirectory() as folder:
        model, cache = Path(folder) / "model", Path(folder) / "cache"
        command = [sys.executable, "-c", UNTIL_IT_OPENS, "build", *shared, "--out", model, "--no-map"]
        ours = measure(command, NUMBA_CACHE_DIR=str(cache))
        our_scores = score(model, options.scws)
        script = Path(__file__).with_name("by_hand.py")
        theirs = measure([sys.executable, script, *shared, "--out", folder, "--scws", options.scws])
    theirs.seconds -= theirs.stages.pop("Scoring").seconds
    for name, measured, scores in (("By hand", theirs, json.loads(theirs.output)), ("Polyseme", ours, our_scores)):
        print(f"{name}\n{measured}\n  SCWS:", ", ".join(f"{metric} {value:.1f}" for metric, value in scores.items()))
    print(f"Polyseme is {theirs.seconds / ours.seconds:.1f} times as fast.")


if __name__ == "__main__":
    main()
