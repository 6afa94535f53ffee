"""How many planted pairs are split again, in samples of a corpus of rising size, at the default settings.

    python benchmarks/how_much_text.py 100000,300000,1000000 INPUT... [--OPTION=VALUE...]

Splitting everything would part them too, so the share of the other common words that are split stands beside it.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import POLYSEME

from polyseme.contents import Contents, open_contents
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents

BANDS = {"50 to 199": (50, 200), "200 or more": (200, 10**9)}


def write_sample(file: Path, inputs: list[str], words: int) -> None:
    with file.open("w", encoding="utf-8") as stream:
        for document in read_documents([Path(path) for path in inputs], ReadOptions(), ReadReport()):
            print(json.dumps({"text": document.text}), file=stream)
            if (words := words - len(document.text.split())) <= 0:
                return


def describe(model: Contents) -> str:
    planted, cells = model.parts["planted"].info, []
    for mixture in ("even", "90/10"):
        for name, (least, most) in BANDS.items():
            rows = [row for row in planted["rows"] if row["mixture"] == mixture and row["unrelated"]]
            rows = [row for row in rows if least <= row["from_count"] < most]
            cells.append(f"{mixture}, {name}: {sum(row['split'] for row in rows)}/{sum(row['pairs'] for row in rows)}")
    others = model.vocabulary.counts >= 100
    others[model.vocabulary.ids(planted["words"])] = False
    return "; ".join(
        [*cells, f"{(model.ranking.sense_counts[others] > 1).mean():.0%} of {others.sum():,} others split"]
    )


def main(sizes: str, *rest: str) -> None:
    options = [argument for argument in rest if argument.startswith("--")]
    for words in map(int, sizes.split(",")):
        with TemporaryDirectory() as name:
            sample, out = Path(name) / "sample.jsonl", Path(name) / "model"
            write_sample(sample, [argument for argument in rest if argument not in options], words)
            command = [*POLYSEME, "build", sample, "--out", out, "--plant", "--no-map", "--no-text", *options]
            subprocess.run(command, check=True, capture_output=True)
            model = open_contents(out)
            print(f"{model.trained.corpus['words']:,} words, {model.parts['senses'].info['reader']}: {describe(model)}")
            del model


if __name__ == "__main__":
    main(*sys.argv[1:])
