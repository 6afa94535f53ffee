"""Each token's lemma and part-of-speech tag, in a corpus whose files had them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.corpus.lexicon import Lexicon
from polyseme.storage.arrays import unpack_lines
from polyseme.text.query import Pattern

# A token names its analysis in at most two bytes.
MAX_ANALYSES_OF_A_WORD = 1 << 16

NONE = -1


@dataclass(frozen=True, eq=False)
class Analyses:
    """An analysis is a word of the lexicon with a lemma and a tag, as in (saw, see, VERB).

    They are sorted by word, and those of word `n` start at `firsts[n]`. A token stores only which of its word's
    analyses it has, in `choices`, so one byte usually holds both its lemma and its tag. For each analysis, `lemmas`
    and `tags` have a place in `lemma_names` and `tag_names`, or `NONE`, and `counts` has the number of tokens.
    """

    choices: np.ndarray
    firsts: np.ndarray
    lemmas: np.ndarray
    tags: np.ndarray
    counts: np.ndarray
    lemma_names: Lexicon
    tag_names: list[str]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Analyses | None":
        if "analysis_choices" not in arrays:
            return None
        names = "choices", "firsts", "lemmas", "tags", "counts"
        choices, firsts, lemmas, tags, counts = (arrays[f"analysis_{name}"] for name in names)
        lemma_names = Lexicon(arrays["lemma_names"], arrays["lemma_offsets"], arrays["lemma_counts"])
        return cls(choices, firsts, lemmas, tags, counts, lemma_names, unpack_lines(arrays["tag_names"]))

    @cached_property
    def words(self) -> np.ndarray:
        """Each analysis's word."""
        return np.repeat(np.arange(len(self.firsts) - 1), np.diff(self.firsts))

    def at(self, places: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The analyses of the tokens at these places, which are these words."""
        return self.firsts[words].astype(np.int64) + self.choices[places]

    def tags_matching(self, pattern: Pattern) -> list[int]:
        return [number for number, tag in enumerate(self.tag_names) if pattern.matches(tag.upper())]

    def commonest_tags(self, most: int) -> list[str]:
        counts = np.bincount(self.tags[self.tags != NONE], self.counts[self.tags != NONE], len(self.tag_names))
        return [self.tag_names[tag] for tag in np.argsort(-counts, kind="stable")[:most]]

    def forms_with_lemmas(self, lexicon: Lexicon) -> list[tuple[str, str]]:
        """Each (form, lemma) that occurs in the text, rarest first."""
        rows = np.flatnonzero(self.lemmas != NONE)
        rows = rows[np.argsort(self.counts[rows], kind="stable")]
        lemmas = self.lemma_names.spell(self.lemmas[rows].astype(np.int64))
        return list(zip(lexicon.spell(self.words[rows]), lemmas, strict=True))
