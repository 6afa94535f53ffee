"""Within which periods or groups was a check drawn? An annotation says so in JSON, as the arguments of `compare`."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from polyseme.analysis.change.comparison import compare
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.errors import PolysemeError


def within_text(by: str | None, choices: Mapping[str, Any]) -> str:
    """The arguments of `compare` as JSON, or "" if there are no groups."""
    given = {name: value for name, value in choices.items() if value is not None}
    if by is None and given:
        raise PolysemeError(f"`{next(iter(given))}` goes with `by`, the column within whose groups lines are drawn.")
    return json.dumps({"by": by, **given}, ensure_ascii=False, default=_plain) if by is not None else ""


def groups_within(model: Contents, within: str) -> Grouping | None:
    try:
        return compare(model, **json.loads(within)) if within else None
    except (ValueError, TypeError) as error:
        raise PolysemeError(f"{within!r} does not say within which groups a check was drawn.") from error


def checked_grouping(model: Contents, word: str) -> Grouping | None:
    """The comparison for which the word was last checked, if the corpus still allows it."""
    annotations = model.word(word).entry.annotations if model.has_lines else []
    with suppress(PolysemeError):
        return groups_within(model, next((one.within for one in reversed(annotations) if one.within), ""))
    return None


def document_groups(model: Contents, grouping: Grouping | None) -> np.ndarray:
    """Each document's group, or -1. With no grouping all are in one, and otherwise those with no value are one too."""
    if not grouping:
        return np.zeros(model.corpus.documents, np.int64)
    return np.where(grouping.missing, len(grouping.labels), grouping.groups)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range | set) else str(value)
