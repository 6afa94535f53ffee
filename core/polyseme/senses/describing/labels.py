"""A sense's label and topics, in words that a reader recognises."""

from collections.abc import Callable, Sequence

import numpy as np

from polyseme.text.vocabulary import Vocabulary

LABEL_CANDIDATES = 20

_LABEL_WORDS = 3
# A topic is listed for a sense when it holds this much of the sense's use.
_LISTED_TOPIC_SHARE = 0.05


def familiar_first(vocabulary: Vocabulary, number: int, nearest: Sequence[np.ndarray]) -> np.ndarray:
    """One sense's `nearest` words, led by the near and common ones that the other senses lack."""
    own = nearest[number]
    elsewhere = np.isin(own, [word for other, row in enumerate(nearest) if other != number for word in row])
    cost = np.log(np.arange(len(own)) + 2) - 0.5 * np.log(vocabulary.counts[own]) + 10 * elsewhere
    return own[np.argsort(cost, kind="stable")]


def choose_label(candidates: list[str], forms: list[str], lemma: Callable[[str], str] = str) -> str:
    """The first few that are forms neither of each other nor of the word."""
    chosen = list(forms)
    for candidate in candidates:
        is_new = not any(_is_form_of(candidate, other) or lemma(candidate) == lemma(other) for other in chosen)
        if is_new and len(chosen) - len(forms) < _LABEL_WORDS:
            chosen.append(candidate)
    return ", ".join(chosen[len(forms) :] or candidates[:_LABEL_WORDS])


def listed_topics(topic_ids: list[int], use: np.ndarray, names: Sequence[str]) -> list[str]:
    """The names of the first few of a sense's topics, given its `use` in every topic."""
    count = max(1, int((use[topic_ids] >= _LISTED_TOPIC_SHARE * use.sum()).sum()))
    return [names[topic] for topic in topic_ids[:count]]


def _is_form_of(first: str, second: str) -> bool:
    stem = max(3, min(len(first), len(second)) - 1)
    return first[:stem] == second[:stem]
