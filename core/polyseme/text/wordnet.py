"""Which words WordNet lists with one sense only."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polyseme.errors import PolysemeError, Setting

# WordNet's rules of detachment, each an ending and what replaces it in the base form: see morphy(7WN).
_ENDINGS = {
    "noun": ("s:", "ses:s", "xes:x", "zes:z", "ches:ch", "shes:sh", "men:man", "ies:y"),
    "verb": ("s:", "ies:y", "es:e", "es:", "ed:e", "ed:", "ing:e", "ing:"),
    "adj": ("er:", "est:", "er:e", "est:e"),
    "adv": (),
}


def monosemous_words(folder: Path, words: Sequence[str]) -> np.ndarray:
    """True for each word that has exactly one synset."""
    return count_synsets(folder, words) == 1


def count_synsets(folder: Path, words: Sequence[str]) -> np.ndarray:
    """For each word, over all parts of speech, in a WordNet database folder.

    The synsets of a word's base forms count too: *are* is a unit of area, but also a form of *be*.
    """
    irregular = {file.stem: {row[0]: row[1:] for row in _rows(file)} for file in folder.glob("*.exc")}
    counts = np.zeros(len(words), int)
    for part_of_speech, endings in _ENDINGS.items():
        synsets, exceptions = _read_index(folder / f"index.{part_of_speech}"), irregular.get(part_of_speech, {})
        rules = [ending.split(":") for ending in endings]
        for number, word in enumerate(words):
            bases = exceptions.get(word) or [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
            counts[number] += len({synset for form in (word, *bases) for synset in synsets.get(form, ())})
    return counts


def _read_index(file: Path) -> dict[str, list[str]]:
    """A row starts with the lemma, its part of speech and its number of synsets, and ends with those."""
    try:
        return {row[0]: row[len(row) - int(row[2]) :] for row in _rows(file)}
    except (ValueError, IndexError) as error:
        raise PolysemeError(f"{file} is not a WordNet index.") from error


def _rows(file: Path) -> list[list[str]]:
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        needs = (Setting("wordnet"), " needs the folder that holds index.noun.")
        raise PolysemeError(f"{file}: {error.strerror}. ", *needs) from error
    except UnicodeDecodeError as error:
        raise PolysemeError(f"{file} is not a WordNet file.") from error
    # The licence at the top is indented.
    return [line.split() for line in lines if line.strip() and not line.startswith(" ")]
