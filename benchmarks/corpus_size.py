"""Which settings part planted words best, on a corpus of a given size.

    python benchmarks/corpus_size.py WORDS TOPICS,DIM,EPOCHS... -- SHARD...

Splitting everything would part them too, so the share of the other common words that are split stands beside it.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import POLYSEME

import polyseme
from polyseme_pipelines.corpus import ReadOptions, ReadReport, read_documents


def write_sample(file: Path, shards: list[str], words: int) -> None:
    with file.open("w", encoding="utf-8") as stream:
        for document in read_documents([Path(shard) for shard in shards], ReadOptions(), ReadReport()):
            print(json.dumps({"text": document.text}), file=stream)
            if (words := words - len(document.text.split())) <= 0:
                return


def main(words: str, *rest: str) -> None:
    settings, shards = rest[: rest.index("--")], list(rest[rest.index("--") + 1 :])
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_sample(folder / "sample.jsonl", shards, int(words))
        for setting in settings:
            flags = [
                f"--{flag}={value}" for flag, value in zip(("topics", "dim", "epochs"), setting.split(","), strict=True)
            ]
            command = [
                *POLYSEME,
                "build",
                folder / "sample.jsonl",
                "--out",
                folder / "model",
                "--work",
                folder,
                "--plant",
                "--no-map",
            ]
            subprocess.run([*command, "--examples=0", "--workers=1", *flags], check=True, capture_output=True)
            model = polyseme.load(folder / "model")
            planted, vocabulary = model.parts["planted"].info, model.trained.vocabulary
            even = [row for row in planted["rows"] if row["mixture"] == "even" and row["unrelated"]]
            others = vocabulary.counts >= 100
            others[vocabulary.ids(planted["words"])] = False
            rates = ", ".join(f"{row['from_count']}+: {row['split']}/{row['pairs']}" for row in even)
            overall = sum(row["split"] for row in even) / sum(row["pairs"] for row in even)
            split = (model.derived.ranking.sense_counts[others] > 1).mean()
            print(
                f"{' '.join(flags)}: {overall:.0%} split again ({rates}); {split:.0%} of other words split", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
