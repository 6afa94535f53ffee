"""The paper's classifier: a linear SVM, with its penalty tuned on training data alone."""

import numpy as np
from sklearn.svm import LinearSVC

PENALTIES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)

_FIRST_PENALTY = PENALTIES.index(1.0)
_TOLERANCE = 1e-2


def tuned_predictions(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, float]:
    """The test rows' labels, and the penalty that did best on the last quarter of each class's training rows."""
    # One shift and one factor keep the features' geometry, and let one list of penalties suit them all.
    centre = train.mean(axis=0)
    scale = np.sqrt(np.square(train - centre).sum(axis=1).mean()) or 1.0
    train, test = (train - centre) / scale, (test - centre) / scale
    held = last_quarters(labels)
    penalty = _climb(train[~held], labels[~held], train[held], labels[held]) if held.any() else 1.0
    return _fit(train, labels, penalty).predict(test), penalty


def last_quarters(labels: np.ndarray) -> np.ndarray:
    """Not a random quarter: neighbouring posts quote each other, which would reward a classifier for memorising."""
    held = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        held[rows[len(rows) - len(rows) // 4 :]] = True
    return held


def _climb(train: np.ndarray, labels: np.ndarray, held: np.ndarray, held_labels: np.ndarray) -> float:
    """Steps down the penalties, or failing that up, while the held-out accuracy rises."""

    def score(place: int) -> float:
        return _fit(train, labels, PENALTIES[place]).score(held, held_labels)

    place, best = _FIRST_PENALTY, score(_FIRST_PENALTY)
    for step in (-1, 1):
        while 0 <= place + step < len(PENALTIES) and (tried := score(place + step)) > best:
            place, best = place + step, tried
        if place != _FIRST_PENALTY:
            break
    return PENALTIES[place]


def _fit(features: np.ndarray, labels: np.ndarray, penalty: float) -> LinearSVC:
    return LinearSVC(C=penalty, dual=False, tol=_TOLERANCE).fit(features, labels)
