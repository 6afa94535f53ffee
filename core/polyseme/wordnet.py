"""Which words WordNet lists with one sense only."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polyseme.errors import PolysemeError


def monosemous_words(folder: Path, words: Sequence[str]) -> np.ndarray:
    """True for each word that has exactly one synset over all parts of speech, in a WordNet database folder."""
    synsets: Counter[str] = Counter()
    for part_of_speech in ("noun", "verb", "adj", "adv"):
        file = folder / f"index.{part_of_speech}"
        try:
            for line in file.read_text(encoding="utf-8-sig").splitlines():
                # The licence at the top is indented.
                if line.strip() and not line.startswith(" "):
                    lemma, _, count = line.split(maxsplit=3)[:3]
                    synsets[lemma] += int(count)
        except OSError as error:
            raise PolysemeError(
                f"{file}: {error.strerror}. --wordnet needs the folder that holds index.noun."
            ) from error
        except ValueError as error:
            raise PolysemeError(f"{file} is not a WordNet index.") from error
    return np.array([synsets[word] == 1 for word in words])
