"""A sense's label and topics, in words that a reader recognises."""

from collections.abc import Callable, Sequence

import numpy as np

from polyseme.text.vocabulary import Vocabulary

LABEL_CANDIDATES = 20

_LABEL_WORDS = 3
# A topic is listed for a sense when it holds this much of the sense's use.
_LISTED_TOPIC_SHARE = 0.05


def choose_label(
    vocabulary: Vocabulary,
    forms: list[str],
    number: int,
    nearest: Sequence[np.ndarray],
    lemma: Callable[[str], str] = str,
    keywords: Sequence[int] = (),
) -> str:
    """Of each sense's `nearest` words: near, familiar ones that the others lack, and that are none of the `forms`.

    The first of the `keywords` that adds something takes the last place.
    """
    own = nearest[number]
    elsewhere = np.isin(own, [word for other, row in enumerate(nearest) if other != number for word in row])
    cost = np.log(np.arange(len(own)) + 2) - 0.5 * np.log(vocabulary.counts[own]) + 10 * elsewhere
    chosen = list(forms)
    substitutes = vocabulary.spell(own[np.argsort(cost, kind="stable")])
    for candidates, room in (
        (substitutes, _LABEL_WORDS - 1),
        (vocabulary.spell(keywords), _LABEL_WORDS),
        (substitutes, _LABEL_WORDS),
    ):
        for candidate in candidates:
            if len(chosen) - len(forms) < room and not any(
                _is_form_of(candidate, other) or lemma(candidate) == lemma(other) for other in chosen
            ):
                chosen.append(candidate)
    return ", ".join(chosen[len(forms) :] or vocabulary.spell(own[:_LABEL_WORDS]))


def listed_topics(topic_ids: list[int], use: np.ndarray, names: Sequence[str]) -> list[str]:
    """The names of the first few of a sense's topics, given its `use` in every topic."""
    count = max(1, int((use[topic_ids] >= _LISTED_TOPIC_SHARE * use.sum()).sum()))
    return [names[topic] for topic in topic_ids[:count]]


def _is_form_of(first: str, second: str) -> bool:
    stem = max(3, min(len(first), len(second)) - 1)
    return first[:stem] == second[:stem]
