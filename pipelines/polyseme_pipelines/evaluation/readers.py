"""Readers for the benchmarks, in the form in which their authors distribute them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from polyseme.errors import PolysemeError
from polyseme.text.context import Context
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.reading.sources import sources_in

Parsed = TypeVar("Parsed")
Number = TypeVar("Number", int, float)

_MARKED = re.compile(r"(.*?)<b>.*?</b>(.*)")


class Occurrence(NamedTuple):
    """A word, and the text on either side of it."""

    word: str
    before: str
    after: str

    def context(self, tokeniser: Tokeniser) -> Context:
        return Context.between(self.word, self.before, self.after, tokeniser)


class RatedPair(NamedTuple):
    number: int
    first: Occurrence
    second: Occurrence
    rating: float


class WicPair(NamedTuple):
    first: Occurrence
    second: Occurrence
    same_sense: bool


class LabelledTexts(NamedTuple):
    """`texts` holds one list for single texts, and two for pairs."""

    texts: tuple[list[str], ...]
    labels: list[str]


def read_scws(path: Path) -> list[RatedPair]:
    """Reads `ratings.txt`, or the folder that holds it."""

    def parse(fields: list[str]) -> RatedPair:
        if len(fields) != 18:
            raise ValueError(f"expected SCWS's 18 tab-separated fields, found {len(fields)}")
        rating = _number(float, fields[7], "rating")
        if not 0 <= rating <= 10:
            raise ValueError(f"the rating {fields[7]} is not between 0 and 10")
        number = _number(int, fields[0], "id")
        return RatedPair(number, _marked(fields[1], fields[5]), _marked(fields[3], fields[6]), rating)

    return _rows(path / "ratings.txt" if path.is_dir() else path, parse)


def read_wic(folder: Path, split: str) -> list[WicPair]:
    """Reads the split `train` or `dev`. The word is the lemma, as the benchmark gives it."""

    def parse(fields: list[str]) -> tuple[Occurrence, Occurrence]:
        if len(fields) != 5 or not re.fullmatch(r"\d+-\d+", fields[2]):
            raise ValueError("expected WiC's lemma, part of speech, positions such as 2-7, and two sentences")
        first, second = map(int, fields[2].split("-"))
        return _at(fields[0], fields[3], first), _at(fields[0], fields[4], second)

    def parse_gold(fields: list[str]) -> bool:
        if fields not in (["T"], ["F"]):
            raise ValueError("expected T or F")
        return fields == ["T"]

    pairs = _rows(folder / split / f"{split}.data.txt", parse)
    gold = _gold(folder / split / f"{split}.gold.txt", parse_gold, len(pairs))
    return [WicPair(*pair, same) for pair, same in zip(pairs, gold, strict=True)]


def read_coarsewsd(folder: Path) -> dict[str, tuple[list[Occurrence], list[int]]]:
    """Each word's test sentences and their labelled senses, from the folder of words or one word's folder."""
    files = sorted(folder.glob("*/test.data.txt")) or sorted(folder.glob("test.data.txt"))
    if not files:
        raise PolysemeError(f"{folder}: expected CoarseWSD's folder for each word, with test.data.txt in it.")

    def read_word(file: Path, word: str) -> tuple[list[Occurrence], list[int]]:
        def parse(fields: list[str]) -> Occurrence:
            if len(fields) != 2:
                raise ValueError("expected a position, a tab and a sentence")
            return _at(word, fields[1], _number(int, fields[0], "position"))

        occurrences = _rows(file, parse)
        gold = file.with_name("test.gold.txt")
        return occurrences, _gold(gold, lambda fields: _number(int, fields[0], "sense"), len(occurrences))

    return {(word := file.absolute().parent.name): read_word(file, word) for file in files}


def read_mrpc(folder: Path, split: str) -> LabelledTexts:
    """Reads the split `train` or `test`."""

    def parse(fields: list[str]) -> list[str]:
        if len(fields) != 5 or fields[0].lower() not in ("quality", "0", "1"):
            raise ValueError("expected MRPC's label (0 or 1), two ids and two sentences, separated by tabs")
        return fields

    file = folder / f"msr_paraphrase_{split}.txt"
    if not (rows := [row for row in _rows(file, parse) if row[0].isdigit()]):
        raise PolysemeError(f"{file} has a header and no pairs.")
    return LabelledTexts(([row[3] for row in rows], [row[4] for row in rows]), [row[0] for row in rows])


def read_20news(path: Path) -> tuple[LabelledTexts, LabelledTexts]:
    """The training and test posts without their headers, from `20news-bydate.tar.gz` or its unpacked folder."""
    splits = {name: LabelledTexts(([],), []) for name in ("20news-bydate-train", "20news-bydate-test")}
    archive = path / "20news-bydate.tar.gz"
    files = sources_in(archive if archive.is_file() else path)
    named = ((Path(file.label).parts[-3:], file) for file in files)
    posts = {parts: file.stream.read() for parts, file in named if len(parts) == 3 and parts[0] in splits}
    for (split_name, group, _), content in sorted(posts.items()):
        splits[split_name].texts[0].append(content.decode("latin-1").replace("\r\n", "\n").partition("\n\n")[2])
        splits[split_name].labels.append(group)
    for split_name, split in splits.items():
        if not split.labels:
            raise PolysemeError(f"{path} holds no {split_name}/GROUP/POST files: expected 20news-bydate.tar.gz.")
    train, test = splits.values()
    return train, test


def _number(kind: type[Number], text: str, name: str) -> Number:
    try:
        return kind(text)
    except ValueError:
        raise ValueError(f"the {name} {text[:20]!r} is not a {'whole number' if kind is int else 'number'}") from None


def _marked(word: str, text: str) -> Occurrence:
    if not word:
        raise ValueError("a word is missing")
    if not (match := _MARKED.fullmatch(text)):
        raise ValueError(f"no <b> {word} </b> marks the word in its context")
    return Occurrence(word, match[1], match[2])


def _at(word: str, sentence: str, position: int) -> Occurrence:
    tokens = sentence.split(" ")
    if not 0 <= position < len(tokens):
        raise ValueError(f"position {position} lies outside the sentence")
    return Occurrence(word, " ".join(tokens[:position]), " ".join(tokens[position + 1 :]))


def _gold(file: Path, parse: Callable[[list[str]], Parsed], expected: int) -> list[Parsed]:
    labels = _rows(file, parse)
    if len(labels) != expected:
        raise PolysemeError(f"{file} has {len(labels)} labels for {expected} rows of data.")
    return labels


def _rows(file: Path, parse: Callable[[list[str]], Parsed]) -> list[Parsed]:
    """Parses lines of tab-separated fields. Quotation marks are text: honouring them would join some rows."""
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise PolysemeError(f"{file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise PolysemeError(f"{file} is not UTF-8 text, as the benchmark's own file is.") from error
    rows = []
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                rows.append(parse([field.strip() for field in line.rstrip().split("\t")]))
            except ValueError as error:
                raise PolysemeError(f"{file}, line {number}: {error}.") from error
    if not rows:
        raise PolysemeError(f"{file} is empty.")
    return rows
