"""Alphabetical order in a given language: *čaj* follows *cukr* in Czech, and precedes it in English."""

from collections.abc import Sequence

import numpy as np

# CLDR gives English no rules of its own, so it has the order that Unicode sets for any language.
_DEFAULT = "en"


def alphabetical_ranks(words: Sequence[str], language: str) -> np.ndarray:
    """Each word's place, from 0, when they are sorted. Equal words keep their order."""
    # icu4py has no collator, and PyICU has no wheels. DuckDB has CLDR's rules built in, and is told to fetch nothing.
    import duckdb
    import pyarrow as pa

    table = pa.table({"word": pa.array(words, pa.large_string()), "place": np.arange(len(words))})
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as database:
        known = [name for (name,) in database.sql("PRAGMA collations").fetchall()]
        collation = language if language in known else _DEFAULT
        ordered = database.from_arrow(table).order(f'word COLLATE "{collation}", place')
        return np.argsort(ordered.select("place").fetchnumpy()["place"])


def alphabetically(words: Sequence[str], language: str) -> list[str]:
    return [words[place] for place in np.argsort(alphabetical_ranks(words, language))]
