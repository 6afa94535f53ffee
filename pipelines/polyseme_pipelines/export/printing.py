"""Tables on standard output."""

import sys

import pandas as pd

from polyseme_pipelines.export.tables import to_csv


def print_csv(table: pd.DataFrame, *, header: bool = True) -> None:
    """In UTF-8, whatever the console's encoding."""
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    sys.stdout.write(to_csv(table, header=header, digits=15))
