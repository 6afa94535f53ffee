"""Keeps a word's forms from becoming its senses, though "was executed" and "to execute" leave different gaps."""

import numpy as np

from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.text.query import Query, Term
from polyseme.text.vocabulary import Vocabulary

# Where no lemmas are known, words that share this many first letters are taken for one word's forms.
_STEM = 3
# The mean of a rare form is mostly the chance of its few contexts. A form with this many uses is moved halfway.
_USES_MOVED_HALFWAY = 3


def families_of(forms: list[str], query: Query, vocabulary: Vocabulary, lemmas: np.ndarray) -> np.ndarray:
    """A number from 0 for each of the different forms. Those of one lemma share it."""
    (first, *_), *others = query.alternatives
    one_lemma = not others and isinstance(first, Term) and first.is_lemma and first.pattern.literal
    if one_lemma or (len({form[:_STEM] for form in forms}) == 1 and (lemmas == np.arange(len(lemmas))).all()):
        return np.zeros(len(forms), int)
    ids = vocabulary.ids(forms).tolist()
    keys = [int(lemmas[word]) if 0 <= word < len(lemmas) else -1 - place for place, word in enumerate(ids)]
    return np.unique(keys, return_inverse=True)[1]


def levelled(readings: np.ndarray, forms: np.ndarray, families: np.ndarray) -> np.ndarray:
    """Each form's readings, moved so that their mean is nearly their family's. Both have a number for each reading."""

    def means(labels: np.ndarray) -> np.ndarray:
        members = members_of(labels := np.unique(labels, return_inverse=True)[1])
        return (members @ readings / members.sum(axis=1, keepdims=True))[labels]

    if len(np.unique(forms)) == len(np.unique(families)):
        return readings
    counts = np.bincount(forms)[forms, None].astype(np.float32)
    return unit(readings + counts / (counts + _USES_MOVED_HALFWAY) * (means(families) - means(forms)))
