"""Senses to be defined: as people type or paste them, or tick them in the dictionary."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence

from polyseme.contents import Contents
from polyseme.senses.dictionary.glossing import forms_to_look_up
from polyseme.senses.dictionary.sources import installed_wordnet, meanings_of
from polyseme.senses.entries.entry import checked_name
from polyseme.senses.sense import Meaning

_BULLET = re.compile(r"^(?:\(?(?:\d{1,2}|[a-z])[.)]\s+|\d{1,2}\t|[-*•–]\s+)")
_BETWEEN = re.compile(r"\t|:\s|：|:$|\s[-–—=]\s|—")
# A longer stretch before the colon, or a longer line with none, is a definition.
_LONGEST_NAME = 40


def read_definitions(typed: str) -> list[tuple[str, str]]:
    """Reads a name and its definition from each line. A definition with no name is named by its first words."""
    senses = []
    for line in filter(None, (_BULLET.sub("", line.strip()).strip() for line in typed.splitlines())):
        name, *definition = _BETWEEN.split(line, maxsplit=1)
        if not definition and len(parts := line.split(":")) == 2:
            name, *definition = parts
        if len(name) > _LONGEST_NAME:
            name = textwrap.shorten(line, _LONGEST_NAME, placeholder="…").strip("…") or line[:_LONGEST_NAME]
            definition = [line]
        senses.append((name.strip(), "".join(definition).strip()))
    return senses


def dictionary_senses(model: Contents, word: str) -> list[Meaning]:
    dictionary = installed_wordnet()
    return meanings_of(dictionary, forms_to_look_up(model.query(word))) if dictionary else []


def distinct_names(meanings: Sequence[Meaning]) -> list[str]:
    """Names each meaning by its first synonym, with a number if an earlier one has that name too."""
    names, seen = [], Counter[str]()
    for name in (meaning.name.partition(",")[0][:_LONGEST_NAME] for meaning in meanings):
        seen[name.casefold()] += 1
        names.append(name if seen[name.casefold()] == 1 else f"{name} {seen[name.casefold()]}")
    return names


def merged_by_name(named: Sequence[tuple[Meaning, str]]) -> list[tuple[str, str]]:
    """Joins the meanings that were given one name into one sense, which has all their definitions."""
    senses: dict[str, tuple[str, list[str]]] = {}
    for meaning, name in named:
        senses.setdefault(checked_name(name).casefold(), (name, []))[1].append(meaning.definition)
    return [(name, "; ".join(definitions)) for name, definitions in senses.values()]
