"""The word and the topic that a page is about."""

from collections.abc import Sequence
from typing import Any

from polyseme.analysis.word.queries import known_form
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.word.search import MAX_TYPED, show_unknown


def word_from_url(default: str, page: str, key: str = "word") -> str | None:
    """As the model spells it. For a word that the model lacks: None, and a message with close spellings.

    Their links keep the rest of the view, such as its sentences.
    """
    typed = url.get(key)[:MAX_TYPED] or default
    if (word := known_form(visitor.model(), typed)) is None:
        show_unknown(typed, page, lambda right: url.with_changes({key: right}))
    return word


def choose_topic(label: str, key: str, topics: Sequence[int], default: Any, **options: Any) -> Any:
    """A menu of topics by name, which can be left empty if the default is None. The URL holds the topic's number."""
    names = visitor.model().topic_names
    labels = {topic: names[topic] + (f" ({topic + 1})" if names.count(names[topic]) > 1 else "") for topic in topics}
    options.setdefault("placeholder", "Any topic")
    return url.choice(label, key, labels, default, **options)


def choose_words(label: str, key: str, usual: Sequence[str], most: int) -> list[str]:
    """A box that starts on the `usual` words, and takes any that are typed."""
    typing: dict[str, Any] = {"accept_new_options": True, "placeholder": "Type any word", "select_all": False}
    return url.choices(label, key, usual, usual, max_selections=most, **typing)
