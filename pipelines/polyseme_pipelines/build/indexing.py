"""Stage 3: one lexicon and one vocabulary for the corpus, and each part in their ids."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np

from polyseme.corpus.kept import MAX_DIFFERENT_WORDS
from polyseme.corpus.lexicon import Lexicon
from polyseme.errors import PolysemeError, Setting
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.encoding import pack_lines, unpack_lines
from polyseme.text.tokenised import CAPITAL, CAPITALISED, GAP, INSIDE, MARK_BITS, REPEAT, SENTENCE
from polyseme_pipelines.build.repeats import repeated_tokens
from polyseme_pipelines.build.tasks import Output, read_info


def count_words(output: Output, tokenised: list[Path], repeats: Path | None, merged: dict[str, str]) -> None:
    """The lexicon, with how often each word occurs outside copies. `merged` renames the words planted as one."""
    counts: Counter[str] = Counter()
    copied: Counter[str] = Counter()
    for number, folder in enumerate(tokenised):
        part = ArrayFolder(folder)
        words = [merged.get(word, word) for word in unpack_lines(part["words"])]
        for word, count in zip(words, part["counts"].tolist(), strict=True):
            counts[word] += count
        if repeats:
            copied.update(map(words.__getitem__, part["tokens"][repeated_tokens(folder, repeats)].tolist()))
        output.report(number / len(tokenised))
    if len(counts) > MAX_DIFFERENT_WORDS:
        raise PolysemeError(f"The corpus has more than {MAX_DIFFERENT_WORDS:,} different words.")
    words = sorted(counts)
    lexicon = Lexicon.of(words, np.array([counts[word] for word in words], np.int64))
    original = lexicon.counts - np.array([copied.get(word, 0) for word in words], np.int64)
    output.save(words=lexicon.packed, word_offsets=lexicon.offsets, counts=lexicon.counts, original_counts=original)
    output.save_info(merged)


def choose_vocabulary(output: Output, lexicon: Path, min_count: int) -> None:
    """The words that get vectors, commonest first, and each lexicon word's id among them, or -1."""
    counted = ArrayFolder(lexicon)
    words, counts = unpack_lines(counted["words"]), counted["counts"].astype(np.int64)
    chosen = np.flatnonzero(counted["original_counts"] >= min_count)
    if len(chosen) < 2:
        cause = f"Fewer than two words occur {min_count} times or more"
        if (counts >= min_count).sum() >= 2:
            raise PolysemeError(f"{cause} outside copies: add other text, or give ", Setting("keep_repeats"), ".")
        raise PolysemeError(f"{cause}, so there is nothing to learn from.")
    chosen = chosen[np.argsort(-counts[chosen], kind="stable")]
    ids = np.full(len(words), -1, np.int32)
    ids[chosen] = np.arange(len(chosen))
    output.save(words=pack_lines(map(words.__getitem__, chosen)), counts=counts[chosen], ids=ids)


@lru_cache(maxsize=1)
def _lexicon_ids(lexicon: Path) -> dict[str, int]:
    ids = {word: number for number, word in enumerate(unpack_lines(ArrayFolder(lexicon)["words"]))}
    return ids | {word: ids[name] for word, name in read_info(lexicon).items()}


def index_part(output: Output, tokenised: Path, lexicon: Path, repeats: Path | None) -> None:
    """The tokens as the corpus part holds them, and their `order` by word, for the words that are `present`."""
    part, ids = ArrayFolder(tokenised), _lexicon_ids(lexicon)
    tokens = np.array([ids[word] for word in unpack_lines(part["words"])], np.uint32)[part["tokens"]]
    marks = part["marks"] | (repeated_tokens(tokenised, repeats) * REPEAT).astype(np.uint8)
    order = np.argsort(tokens, kind="stable").astype(np.uint32)
    firsts = np.flatnonzero(np.diff(tokens[order].astype(np.int64), prepend=-1))
    present = tokens[order[firsts]].astype(np.int64)
    output.save(tokens=tokens << MARK_BITS | marks, order=order, present=present, firsts=np.append(firsts, len(order)))


def select_for_training(output: Output, tokenised: Path, indexed: Path, vocabulary: Path) -> None:
    """Copies, and words too rare for the vocabulary, are left out; sentences keep their numbers, even if empty."""
    part, marked = ArrayFolder(tokenised), ArrayFolder(indexed)["tokens"]
    tokens = ArrayFolder(vocabulary)["ids"][marked >> MARK_BITS]
    known = (tokens >= 0) & (marked & REPEAT == 0)
    cases = np.where(marked & GAP >= SENTENCE, 0, np.where(marked & CAPITAL, CAPITALISED, INSIDE)).astype(np.int8)
    offsets = np.append(0, np.cumsum(known))[part["offsets"]]
    output.save(tokens=tokens[known], cases=cases[known], offsets=offsets, documents=part["documents"])
