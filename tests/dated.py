"""The generated corpus with years and other columns, in which one word's sense changes by a known amount."""

import numpy as np
import pandas as pd
import pytest

import generated
import polyseme
from in_process import take_over_builds

YEARS = (1900, 1925, 1950, 1975)
# The share of documents, and so about the share of the uses of *bass*, that are about music and not about fish.
MUSIC = (0.1, 0.3, 0.7, 0.9)
SHELF = '<b>top</b> "$x$"'


def table():
    """Law and stars are spread evenly over time, and the last eight documents have no year."""
    rows, random = pd.DataFrame(generated.documents(248)), np.random.default_rng(0)
    chances = {"music": np.array(MUSIC), "fish": 1 - np.array(MUSIC)}
    for subject, own in rows.groupby("subject"):
        edges = np.cumsum(chances.get(subject, np.ones(4) / 2)) / 2
        periods = np.searchsorted(edges, (random.permutation(len(own)) + 0.5) / len(own))
        rows.loc[own.index, "year"] = np.array(YEARS)[periods] + random.integers(25, size=len(own))
    rows["year"] = rows["year"].astype("Int64").mask(rows.index >= 240)
    rows["sent"] = [f"{1 + row % 12:02}/{1 + row % 2:02}/1990" for row in rows.index]
    rows["shelf"] = random.choice([SHELF, "=low"], len(rows))
    return rows


def build(folder):
    pytest.importorskip("numba")
    options = {"dim": 24, "epochs": 5, "sample": 0, "topic_sample": 0, "map": False, "workers": 1}
    with pytest.MonkeyPatch.context() as patch:
        take_over_builds(patch)
        polyseme.build(table(), folder, group_by="subject", **options)


def folder(made_once):
    return made_once("dated/model", build)
