"""Stage 3: one lexicon and one vocabulary for the corpus, each part in their ids, and then the model's corpus part."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.corpus.kept import MAX_DIFFERENT_WORDS
from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.metadata import ColumnKind
from polyseme.errors import PolysemeError, Setting
from polyseme.storage.arrays import ArrayFolder, compact, open_array, pack_lines, save_rows, unpack_lines
from polyseme.text.tokenised import CAPITAL, CAPITALISED, DOCUMENT, GAP, INSIDE, MARK_BITS, REPEAT, SENTENCE
from polyseme_pipelines.build.analysing import write_analyses
from polyseme_pipelines.build.reading import read_column, strings
from polyseme_pipelines.build.repeats import repeated_tokens
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.build.tokenising import first_numbers

_PLACES_AT_ONCE = 4_000_000
_BYTES_AT_ONCE = 1 << 24


def count_words(output: Output, tokenised: list[Path], repeats: Path | None, merged: dict[str, str]) -> None:
    """Saves the lexicon, with each word's count outside copies. `merged` renames the words planted as one."""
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


def open_lexicon(folder: Path) -> Lexicon:
    return Lexicon(*(open_array(folder / f"{name}.npy") for name in ("words", "word_offsets", "counts")))


def choose_vocabulary(output: Output, lexicon: Path, min_count: int) -> None:
    """Saves the words that get vectors, commonest first, and each lexicon word's id among them, or -1."""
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
    """Saves the tokens as the corpus part holds them, and their `order` by word, for the words that are `present`."""
    part, ids = ArrayFolder(tokenised), _lexicon_ids(lexicon)
    tokens = np.array([ids[word] for word in unpack_lines(part["words"])], np.uint32)[part["tokens"]]
    marks = part["marks"] | (repeated_tokens(tokenised, repeats) * REPEAT).astype(np.uint8)
    order = np.argsort(tokens, kind="stable").astype(np.uint32)
    firsts = np.flatnonzero(np.diff(tokens[order].astype(np.int64), prepend=-1))
    present = tokens[order[firsts]].astype(np.int64)
    output.save(tokens=tokens << MARK_BITS | marks, order=order, present=present, firsts=np.append(firsts, len(order)))


def select_for_training(output: Output, tokenised: Path, indexed: Path, vocabulary: Path) -> None:
    """Saves the part without its copies and its rare words. Sentences keep their numbers, even if empty."""
    part, marked = ArrayFolder(tokenised), ArrayFolder(indexed)["tokens"]
    tokens = ArrayFolder(vocabulary)["ids"][marked >> MARK_BITS]
    known = (tokens >= 0) & (marked & REPEAT == 0)
    cases = np.where(marked & GAP >= SENTENCE, 0, np.where(marked & CAPITAL, CAPITALISED, INSIDE)).astype(np.int8)
    offsets = np.append(0, np.cumsum(known))[part["offsets"]]
    output.save(tokens=tokens[known], cases=cases[known], offsets=offsets, documents=part["documents"])


def write_corpus(
    task: Output,
    texts: list[Path],
    tokenised: list[Path],
    indexed: list[Path],
    lexicon: Path,
    repeats: Path,
    kinds: dict[str, ColumnKind],
) -> None:
    """Joins the parts into the model's corpus part, with little held in memory."""
    output, words = task.inside("part"), ArrayFolder(lexicon)
    sizes = [read_info(part)["words"] for part in tokenised]
    place_offsets = np.append(0, np.cumsum(words["counts"], dtype=np.int64))
    save_rows(output.folder / "tokens.npy", sum(sizes), (ArrayFolder(part)["tokens"] for part in indexed))
    save_rows(output.folder / "places.npy", sum(sizes), _places(task, indexed, sizes, place_offsets))
    blocks = np.concatenate([np.zeros((1, 3), np.int64), *(np.array(ArrayFolder(p)["blocks"]) for p in tokenised)])
    save_rows(output.folder / "text.npy", int(blocks[:, 2].sum()), (ArrayFolder(part)["text"] for part in tokenised))

    numbers = np.concatenate([np.array(ArrayFolder(part)["numbers"]) for part in texts])
    pieces = np.hstack([np.zeros((2, 1), np.int64), *(np.array(ArrayFolder(p)["piece_sizes"]) for p in tokenised)])
    document_tokens, document_starts = pieces.cumsum(axis=1)[:, np.searchsorted(numbers, np.arange(numbers[-1] + 2))]
    output.save(
        **{name: words[name] for name in ("words", "word_offsets", "counts")},
        place_offsets=compact(place_offsets),
        blocks=np.ascontiguousarray(blocks.cumsum(axis=0).T),
        document_tokens=document_tokens,
        document_starts=document_starts,
        originals=ArrayFolder(repeats)["originals"],
    )
    write_analyses(output, tokenised, indexed, open_lexicon(lexicon))
    found: dict[str, ColumnKind] = {name: "unknown" for part in texts for name in read_info(part)["columns"]}
    columns = kinds or found | {name: "text" for name in ("title", "url", "file") if name in found}
    _write_metadata(task.folder / "metadata.parquet", output.folder / "metadata.npy", texts, list(columns))
    task.save_info({"columns": columns})


def _places(task: Output, indexed: list[Path], sizes: list[int], offsets: np.ndarray) -> Iterator[np.ndarray]:
    """Every token's number, word by word. A few words are gathered from all the parts at a time."""
    kind = np.uint32 if sum(sizes) < 1 << 32 else np.int64
    low, parts = 0, list(zip(map(ArrayFolder, indexed), first_numbers(sizes), strict=True))
    yield np.zeros(0, kind)
    while low < len(offsets) - 1:
        high = max(int(np.searchsorted(offsets, offsets[low] + _PLACES_AT_ONCE, side="right")) - 1, low + 1)
        found = (_places_in(part, low, high, first) for part, first in parts)
        if high == low + 1:
            yield from (places.astype(kind) for _, _, places in found)
        else:
            gathered, cursors = np.empty(offsets[high] - offsets[low], kind), offsets[low:high] - offsets[low]
            for words, counts, places in found:
                shifts = cursors[words] - (np.cumsum(counts) - counts)
                gathered[np.repeat(shifts, counts) + np.arange(len(places))] = places
                cursors[words] += counts
            yield gathered
        task.report(offsets[high] / offsets[-1])
        low = high


def _places_in(part: ArrayFolder, low: int, high: int, first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The part's words in this range, counted from `low`, how often each occurs, and where."""
    start, end = np.searchsorted(present := part["present"], [low, high])
    firsts = part["firsts"][start : end + 1]
    return present[start:end] - low, np.diff(firsts), part["order"][firsts[0] : firsts[-1]] + np.int64(first)


def _write_metadata(scratch: Path, file: Path, texts: list[Path], columns: list[str]) -> None:
    """Writes a Parquet table, wrapped as an array of bytes so that it is mapped like the rest."""
    schema, written = pa.schema([(str(number), pa.string()) for number in range(len(columns) or 1)]), 0
    with pq.ParquetWriter(scratch, schema, compression="zstd", write_statistics=False) as writer:
        for part in texts:
            arrays = ArrayFolder(part)
            rows: list[dict[str, str]] = []
            for number, gap, row in zip(arrays["numbers"], arrays["gaps"], read_column(part, "metadata"), strict=True):
                if gap == DOCUMENT:
                    rows += [{}] * (number - written) + [json.loads(row)]
                    written = number + 1
            values = [strings([row.get(name) for row in rows]) for name in columns or [""]]
            writer.write_table(pa.Table.from_arrays(values, schema=schema))
    with scratch.open("rb") as stream:
        chunks = (np.frombuffer(chunk, np.uint8) for chunk in iter(lambda: stream.read(_BYTES_AT_ONCE), b""))
        save_rows(file, scratch.stat().st_size, chunks)
    scratch.unlink()
