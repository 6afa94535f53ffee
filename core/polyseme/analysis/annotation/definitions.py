"""Senses as people type or paste them: one on each line, with a name before its definition."""

import re
import textwrap

_BULLET = re.compile(r"^(?:\(?(?:\d{1,2}|[a-z])[.)]\s+|\d{1,2}\t|[-*•–]\s+)")
_BETWEEN = re.compile(r"\t|:\s|：|:$|\s[-–—=]\s|—")
# A longer stretch before the colon, or a longer line with none, is a definition.
_LONGEST_NAME = 40


def read_definitions(typed: str) -> list[tuple[str, str]]:
    """A definition with no name, as a dictionary has it, is named by its first words."""
    senses = []
    for line in filter(None, (_BULLET.sub("", line.strip()).strip() for line in typed.splitlines())):
        name, *definition = _BETWEEN.split(line, maxsplit=1)
        if not definition and len(parts := line.split(":")) == 2:
            name, *definition = parts
        if len(name) > _LONGEST_NAME:
            name, definition = (
                textwrap.shorten(line, _LONGEST_NAME, placeholder="…").strip("…") or line[:_LONGEST_NAME],
                [line],
            )
        senses.append((name.strip(), "".join(definition).strip()))
    return senses
