"""Reads a WordNet database folder: the synsets of a word, and of the words that it is a form of."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.errors import PolysemeError, Setting

# WordNet's rules of detachment, each an ending and what replaces it in the base form: see morphy(7WN).
_ENDINGS = {
    "noun": ("s:", "ses:s", "xes:x", "zes:z", "ches:ch", "shes:sh", "men:man", "ies:y"),
    "verb": ("s:", "ies:y", "es:e", "es:", "ed:e", "ed:", "ing:e", "ing:"),
    "adj": ("er:", "est:", "er:e", "est:e"),
    "adv": (),
}
# As sense keys number them: see senseidx(5WN).
_TYPES = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}
# The licence at the top is indented.
_INDEX_ROW = re.compile(r"\S+ [nvar] \d+ |\s|$")
_EXAMPLES = re.compile(r"""[;:,]?\s*(?:e\.g\.,?\s*)?(?<=[;:,] )".*""")


class Place(NamedTuple):
    """Where WordNet lists a synset: as sense `number` of a lemma. `offset` is its key in the data file."""

    lemma: str
    part_of_speech: str
    number: int
    offset: str


class Synset(NamedTuple):
    """`words` are spelt with their capitals. `kind` is a word for its hypernym, if it has one."""

    words: list[str]
    definition: str
    kind: str


class WordNet:
    """A WordNet folder, whose files are read when they are first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._files = folder, dict[str, list[str]]()

    def places(self, word: str) -> list[Place]:
        """Where a word and its base forms are listed, in any part of speech: *are* is a unit, and a form of *be*."""
        word, found = word.replace(" ", "_"), dict[tuple[str, str], Place]()
        for part, endings in _ENDINGS.items():
            irregular = [base for row in self._rows(f"{part}.exc", f"{word} ", optional=True) for base in row[1:]]
            rules = (ending.split(":") for ending in endings)
            bases = irregular or [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
            for lemma in filter(None, (word, *bases)):
                for number, offset in enumerate(self._offsets(lemma, part), start=1):
                    found.setdefault((part, offset), Place(lemma, part, number, offset))
        return list(found.values())

    def synset(self, place: Place) -> Synset:
        words, pointers, gloss = self._data(place.part_of_speech, place.offset)
        hypernyms = (pointers[at + 1] for at in range(0, len(pointers), 4) if pointers[at] in ("@", "@i"))
        kind = next((self._data(place.part_of_speech, offset)[0][0] for offset in hypernyms), "")
        return Synset(words, _EXAMPLES.sub("", gloss).strip("; "), kind)

    def tagged_uses(self, place: Place) -> int:
        """How often SemCor has the lemma in this sense."""
        keys = (f"{place.lemma}%{kind}" for kind in _TYPES[place.part_of_speech])
        rows = (row for key in keys for row in self._rows("cntlist.rev", key, optional=True))
        return sum(int(count) for _, number, count in rows if int(number) == place.number)

    def _offsets(self, lemma: str, part: str) -> list[str]:
        """The keys of a lemma's synsets. An index row has their number in its third place, and ends with them."""
        return [one for row in self._rows(f"index.{part}", f"{lemma} ") for one in row[len(row) - int(row[2]) :]]

    def _data(self, part: str, offset: str) -> tuple[list[str], list[str], str]:
        """A synset's words, its pointers in fours, and its gloss: see wndb(5WN)."""
        try:
            (row,) = self._rows(f"data.{part}", f"{offset} ")
            end = 4 + 2 * int(row[3], 16)
            words = [word.partition("(")[0].replace("_", " ") for word in row[4:end:2]]
            return words, row[end + 1 : end + 1 + 4 * int(row[end])], " ".join(row[row.index("|") + 1 :])
        except (ValueError, IndexError) as error:
            raise PolysemeError(f"{self.folder / f'data.{part}'} does not go with its index.") from error

    def _rows(self, name: str, start: str, *, optional: bool = False) -> Iterator[list[str]]:
        """A file's rows with this `start`. Offsets are not sought in it, since other line endings would shift them."""
        if name not in self._files:
            file = self.folder / name
            self._files[name] = [] if optional and not file.exists() else sorted(_lines(file))
        lines = self._files[name]
        following = map(lines.__getitem__, range(bisect_left(lines, start), len(lines)))
        return map(str.split, takewhile(lambda line: line.startswith(start), following))


def monosemous_words(folder: Path, words: Sequence[str]) -> np.ndarray:
    """True for each word that has exactly one synset."""
    return count_synsets(folder, words) == 1


def count_synsets(folder: Path, words: Sequence[str]) -> np.ndarray:
    wordnet = WordNet(folder)
    return np.array([len(wordnet.places(word)) for word in words], int)


def _lines(file: Path) -> list[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        needs = (Setting("wordnet"), " needs the folder that holds index.noun.")
        raise PolysemeError(f"{file}: {error.strerror}. ", *needs) from error
    except UnicodeDecodeError as error:
        raise PolysemeError(f"{file} is not a WordNet file.") from error
    if file.stem == "index" and not all(map(_INDEX_ROW.match, lines)):
        raise PolysemeError(f"{file} is not a WordNet index.")
    return lines
