import numpy as np
import pytest

from polyseme.maths.alignment import RIDGE, coverage, spanning_order


def gains(rows, taken):
    inverse = np.linalg.inv(rows[taken].T @ rows[taken] + RIDGE * np.eye(rows.shape[1]))
    return np.where(np.isin(np.arange(len(rows)), taken), -1, np.einsum("nd,de,ne->n", rows, inverse, rows))


def test_each_next_row_is_the_one_that_gains_most():
    rows = np.random.default_rng(0).normal(size=(200, 12))
    order = spanning_order(rows, 1000)
    assert sorted(order) == list(range(200))
    for step, row in enumerate(order):
        assert gains(rows, order[:step])[row] == pytest.approx(gains(rows, order[:step]).max(), rel=1e-3)


def test_among_many_rows_it_spans_nearly_as_well_as_one_at_a_time():
    rows, plain = np.random.default_rng(0).normal(size=(3000, 16)) * np.geomspace(1, 0.1, 16), []
    for _ in range(100):
        plain.append(gains(rows, plain).argmax())
    fast, slow, first = (
        np.linalg.slogdet(rows[n].T @ rows[n])[1] for n in (spanning_order(rows, 100), plain, range(100))
    )
    assert fast - first > 0.95 * (slow - first) > 0


def test_coverage_counts_the_directions_reached():
    assert coverage(np.eye(8)) == pytest.approx(1)
    assert coverage(np.eye(8)[[0, 1] * 9]) == pytest.approx(2 / 8)
