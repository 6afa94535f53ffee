"""Stage 3: one vocabulary for the corpus, and each part in its ids."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.encoding import pack_lines, unpack_lines
from polyseme_pipelines.build.tasks import Output, read_info


def count_words(output: Output, tokenised: list[Path], min_count: int, merged: dict[str, str]) -> None:
    """The vocabulary, commonest word first. `merged` renames the words that are planted as one."""
    counts: Counter[str] = Counter()
    for number, part in enumerate(map(ArrayFolder, tokenised)):
        counts.update(dict(zip(unpack_lines(part["words"]), part["counts"].tolist(), strict=True)))
        output.report(number / len(tokenised))
    for word, name in merged.items():
        counts[name] += counts.pop(word)
    words = sorted((word for word, count in counts.items() if count >= min_count), key=lambda w: (-counts[w], w))
    if len(words) < 2:
        raise PolysemeError(f"Fewer than two words occur {min_count} times or more, so there is nothing to learn from.")
    output.save(words=pack_lines(words), counts=np.array([counts[word] for word in words], np.int64))
    output.save_info(merged)


@lru_cache(maxsize=1)
def word_ids(vocabulary: Path) -> dict[str, int]:
    ids = {word: number for number, word in enumerate(unpack_lines(ArrayFolder(vocabulary)["words"]))}
    return ids | {word: ids[name] for word, name in read_info(vocabulary).items()}


def index_part(output: Output, tokenised: Path, vocabulary: Path) -> None:
    """Words too rare for the vocabulary are left out; sentences keep their numbers, even if empty."""
    part, ids = ArrayFolder(tokenised), word_ids(vocabulary)
    tokens = np.array([ids.get(word, -1) for word in unpack_lines(part["words"])], np.int32)[part["tokens"]]
    known = tokens >= 0
    offsets = np.append(0, np.cumsum(known))[part["offsets"]]
    output.save(tokens=tokens[known], cases=part["cases"][known], offsets=offsets, documents=part["documents"])
