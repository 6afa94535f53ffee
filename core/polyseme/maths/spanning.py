"""Rows that span their space: a greedy D-optimal design."""

import numpy as np

RIDGE = 0.3

_SHORTLIST = 384
_FEWEST_A_ROUND = 32


def spanning_order(rows: np.ndarray, count: int) -> np.ndarray:
    """`count` of the rows (n, d). Each next is the y with the largest yᵀ(AᵀA + ridge)⁻¹y, where A has those before.

    That order is the pivoting of a Cholesky factorisation of I + Y(AᵀA + ridge)⁻¹Yᵀ. A round factorises it for the
    rows that gain most as the round starts, and takes the first pivots, so it is exact for up to `_SHORTLIST` rows.
    """
    from scipy.linalg.lapack import spstrf

    rows, dim = rows.astype(np.float32), rows.shape[1]
    scatter, free, order = RIDGE * np.eye(dim), np.ones(len(rows), bool), np.zeros(0, np.int64)
    while (wanted := min(count, len(rows)) - len(order)) > 0:
        whitened = rows @ np.linalg.inv(np.linalg.cholesky(scatter)).T.astype(np.float32)
        gains = np.where(free, np.einsum("nd,nd->n", whitened, whitened), -1)
        shortlist = np.argsort(-gains, kind="stable")[: min(_SHORTLIST, free.sum())]
        kernel = whitened[shortlist] @ whitened[shortlist].T + np.eye(len(shortlist), dtype=np.float32)
        # The more there are already, the less each one changes what the others would add.
        taken = shortlist[spstrf(kernel)[1][: min(wanted, max(_FEWEST_A_ROUND, len(order) // 2))] - 1]
        scatter += rows[taken].T @ rows[taken]
        free[taken], order = False, np.concatenate([order, taken])
    return order


def coverage(rows: np.ndarray) -> float:
    """How evenly the rows (n, d) reach all directions, from 0 to 1.

    It is the effective number of dimensions of their scatter (the exponential of its eigenvalues' entropy), over d.
    """
    shares = np.maximum(np.linalg.eigvalsh(rows.T @ rows), 1e-12)
    shares /= shares.sum()
    return float(np.exp(-shares @ np.log(shares)) / rows.shape[1])
