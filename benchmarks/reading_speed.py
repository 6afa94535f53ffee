"""How fast an unopened word gets its senses, beside plain transformers with BERT-base on the same passages.

    python benchmarks/reading_speed.py MODEL WORD [--profile]

Both are timed by the processor's time once their weights are loaded. Ours includes finding and describing the senses,
and keeping the readings. BERT's side only reads: in batches of 32, with the mean of the word's subwords.
"""

import cProfile
import os
import pstats
import sys
import tempfile
import time
from collections.abc import Callable

import torch
from transformers import AutoModel, AutoTokenizer

from polyseme.contents import open_contents
from polyseme.corpus.sampling import sampled_rows
from polyseme.encoders.pretrained.passages import Passage, passages_of
from polyseme.senses.by_uses.word import COUNTED_IF_SLOW
from polyseme.storage.cache import CACHE_VARIABLE

RIVAL = "google-bert/bert-base-uncased"
BATCH = 32


def seconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def rival_of(passages: list[Passage]) -> Callable[[], object]:
    tokenizer, model = AutoTokenizer.from_pretrained(RIVAL), AutoModel.from_pretrained(RIVAL).eval()

    @torch.inference_mode()
    def read(batch: list[Passage]) -> torch.Tensor:
        encoded = tokenizer([one.text for one in batch], padding=True, return_offsets_mapping=True, return_tensors="pt")
        offsets, spans = encoded.pop("offset_mapping"), torch.tensor([one.spans[0] for one in batch])
        own = ((offsets[..., 0] < spans[:, 1:]) & (offsets[..., 1] > spans[:, :1]))[..., None]
        return (model(**encoded).last_hidden_state * own).sum(1) / own.sum(1)

    return lambda: [read(passages[first : first + BATCH]) for first in range(0, len(passages), BATCH)]


def main(folder: str, word: str, *flags: str) -> None:
    torch.set_num_threads(1)
    model = open_contents(folder)
    lines, encoder = model.corpus.find(query := model.query(word)), model.senses_part.encoder()
    uses = lines.take(sampled_rows(model.corpus, lines, COUNTED_IF_SLOW))
    passages = [
        passage for row in range(uses.size) for passage in passages_of(model.corpus, uses.take(slice(row, row + 1)))
    ]
    encoder.load()

    def draft() -> None:
        with tempfile.TemporaryDirectory() as cache:
            os.environ[CACHE_VARIABLE] = cache
            model.senses_part.drafter().draft(query)
            open_contents(folder).senses(word)

    ours, theirs = seconds(draft), seconds(rival_of(passages))
    print(f"{uses.size:,} uses of “{word}”: {ours:.1f} s, and {theirs:.1f} s by BERT-base ({theirs / ours:.1f} times)")
    if "--profile" in flags:
        with cProfile.Profile() as profiler:
            draft()
        pstats.Stats(profiler).sort_stats("tottime").print_stats(10)


if __name__ == "__main__":
    main(*sys.argv[1:])
