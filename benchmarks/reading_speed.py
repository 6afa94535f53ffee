"""How fast uses are read, beside plain transformers with BERT-base, on one core.

    python benchmarks/reading_speed.py MODEL WORD...

Each side has loaded its libraries and weights, and is timed by the processor's time. Ours includes finding and
describing the senses, and keeping the readings. BERT only reads, in batches of 32: once with 14 words on each side of a
use, as is usual, and once with the very passages that ours is given.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from polyseme.contents import Contents, open_contents
from polyseme.corpus.stream import Uses
from polyseme.encoders.pretrained.passages import Passage, passages_of
from polyseme.encoders.store import read_ahead
from polyseme.senses.drafts.survey import surveyed_words
from polyseme.storage.cache import CACHE_VARIABLE
from polyseme.text.query import Query

RIVAL = "google-bert/bert-base-uncased"
BATCH, WORDS_ON_A_SIDE = 32, 14
WORDS_READ_AHEAD = 40_000


def seconds(action: Callable[..., object], *arguments: object) -> float:
    """With an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ[CACHE_VARIABLE] = cache
        started = time.process_time()
        action(*arguments)
        return time.process_time() - started


def plain_bert() -> Callable[[list[Passage]], None]:
    tokenizer, model = AutoTokenizer.from_pretrained(RIVAL), AutoModel.from_pretrained(RIVAL).eval()

    @torch.inference_mode()
    def read(passages: list[Passage]) -> None:
        for first in range(0, len(passages), BATCH):
            texts, spans = zip(*passages[first : first + BATCH], strict=True)
            encoded = tokenizer(list(texts), padding=True, return_offsets_mapping=True, return_tensors="pt")
            offsets, spans = encoded.pop("offset_mapping"), torch.tensor(spans)[:, 0]
            own = ((offsets[..., 0] < spans[:, 1:]) & (offsets[..., 1] > spans[:, :1]))[..., None]
            (model(**encoded).last_hidden_state * own).sum(1) / own.sum(1)

    return read


def describe(model: Contents, word: str) -> None:
    """As if the build had not drafted it."""
    model.senses_part.drafter().draft(model.query(word))
    model.senses(word)


def uses_read_ahead(model: Contents) -> Uses:
    """Those that a build reads for Discover, in a stretch from the middle of the text."""
    drafter, first = model.senses_part.drafter(), len(model.corpus.tokens) // 2
    words = model.vocabulary.spell(surveyed_words(model.vocabulary, 1, with_text=True))
    places = np.concatenate([drafter.sample(one).places for one in map(Query.of_word, words) if drafter.may_split(one)])
    places = np.sort(places[(places >= first) & (places < first + WORDS_READ_AHEAD)])
    return Uses(places, np.ones(len(places), np.int64))


def main(folder: str, *words: str) -> None:
    torch.set_num_threads(1)
    model, bert, rates = open_contents(folder), plain_bert(), []
    corpus = model.corpus
    seconds(describe, model, model.vocabulary.words[3000])
    print("| Word | Uses | Polyseme | BERT-base | BERT-base, on our passages |\n|---|---|---|---|---|")
    for word in words:
        lines = model.method.cache.lines(model.query(word), model.senses_part.encoder())
        uses = lines.uses.take(lines.counted)
        windows = [
            Passage(one.before + one.word + one.after, [(len(one.before), len(one.before + one.word))])
            for one in corpus.lines(uses, WORDS_ON_A_SIDE)
        ]
        same = [next(passages_of(corpus, uses.take(slice(row, row + 1)))) for row in range(uses.size)]
        ours, theirs = seconds(describe, model, word), [seconds(bert, passages) for passages in (windows, same)]
        if "counted_readings" not in vars(lines):
            sys.exit(f"“{word}” has one sense, so not all its uses were read. Choose another.")
        rates.append(uses.size / theirs[0])
        rivals = " | ".join(f"{one:.0f} s, {one / ours:.1f} times" for one in theirs)
        print(f"| {word} | {uses.size:,} | {ours:.1f} s | {rivals} |")
    uses = uses_read_ahead(model)
    rate = uses.size / seconds(read_ahead, model.senses_part.encoder(), corpus, uses)
    print(f"Read ahead: {rate:,.0f} uses a second, {rate / np.mean(rates):.0f} times as many as BERT-base.")


if __name__ == "__main__":
    main(*sys.argv[1:])
