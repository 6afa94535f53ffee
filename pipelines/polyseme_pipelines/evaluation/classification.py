"""20 Newsgroups and MRPC: a linear SVM on document features, with its penalty tuned on training data alone."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from sklearn.svm import LinearSVC

from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.similarity.document_vectors import DocumentVectors, FeatureMethod, WordCounts
from polyseme_pipelines.evaluation import published
from polyseme_pipelines.evaluation.readers import LabelledTexts, read_20news, read_mrpc
from polyseme_pipelines.evaluation.report import CONTROLS, OURS, PAPER, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.statistics import Resampled, accuracy, figures_of, gains_table
from polyseme_pipelines.running.progress import progress

_COMPONENTS = 2
_NAMES: dict[FeatureMethod, str] = {
    "lda": "LDA",
    "global": "Global space",
    "maxc": "MaxC",
    "avg": "Avg",
    "avgc": "AvgC",
}
_METRICS = {"precision": "Precision", "recall": "Recall", "f1": "F1", "accuracy": "Accuracy"}
_COLUMNS = {
    key: heading
    for metric in ("accuracy", "precision", "recall", "f1")
    for key, heading in ((metric, _METRICS[metric]), (f"paper_{metric}", f"{_METRICS[metric]}, paper"))
}
_GAINS = {
    "avgc": ("The paper's AvgC over its global space", "avgc", "global"),
    "default": ("The default over global, weighted alike", "default", "weighted-global"),
}

PENALTIES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)

_FIRST_PENALTY = PENALTIES.index(1.0)
_TOLERANCE = 1e-2

# A row's label and group, and how its features are made.
_Features = tuple[str, str, DocumentVectors, FeatureMethod]


def evaluate_20news(model: Contents, path: Path) -> Report:
    report = Report("20news", "20 Newsgroups: classifying posts", sizes(model), {}, ["Headers are removed."])
    return _classify(model, *read_20news(path), report, lambda group, posts: posts[0])


def evaluate_mrpc(model: Contents, path: Path) -> Report:
    def join(group: str, sentences: list[np.ndarray]) -> np.ndarray:
        first, second = sentences
        return np.hstack([first, second] if group == PAPER else [np.abs(first - second), first * second])

    note = (
        "The paper's rows put the two sentences' features side by side, where a linear classifier cannot compare them. "
        "Ours give it their absolute difference and their product."
    )
    report = Report("mrpc", "MRPC: recognising paraphrases", sizes(model), {}, [note])
    return _classify(model, read_mrpc(path, "train"), read_mrpc(path, "test"), report, join)


def _classify(
    model: Contents,
    train: LabelledTexts,
    test: LabelledTexts,
    report: Report,
    join: Callable[[str, list[np.ndarray]], np.ndarray],
) -> Report:
    """Fills in the report. `join` makes an item's features from those of its texts."""
    labels, truth = np.array(train.labels), np.array(test.labels)
    classes, counts = np.unique(labels, return_counts=True)
    if len(classes) < 2:
        raise PolysemeError(f"Every training item is of the class {train.labels[0]}, and a classifier needs two.")
    report.notes += [
        f"{len(labels):,} training and {len(truth):,} test items. The SVM's penalty C is tuned on the last quarter of "
        "each class's training items. Precision, recall and F1 are weighted by the classes' sizes.",
        "Brackets hold 95% bootstrap intervals, paired for differences. The paper's figures are at 500 dimensions.",
    ]
    theirs, rows, estimates = published.CLASSIFICATION[report.benchmark], {}, {}
    with progress(report.title.partition(":")[0]) as update:
        texts = (text for parts in zip(train.texts, test.texts, strict=True) for part in parts for text in part)
        wanted = _wanted(model, WordCounts(model.trained, texts), report)
        for key, (label, group, vectors, method) in wanted.items():
            features = join(group, np.split(vectors.features(method), len(train.texts)))
            predicted, penalty = tuned_predictions(features[: len(labels)], labels, features[len(labels) :])
            quoted = {f"paper_{name}": value for name, value in zip(_METRICS, theirs.get(key, ()), strict=False)}
            estimates[key] = _scores(predicted, truth) | {name: Resampled(value) for name, value in quoted.items()}
            rows[key] = Row(label, figures_of(estimates[key]), group, f"C = {penalty:g}")
            update(len(rows) / len(wanted))
    commonest = np.full(len(truth), classes[counts.argmax()])
    rows["commonest"] = Row("Always the commonest class", figures_of(_scores(commonest, truth)), CONTROLS)
    report.tables["scores"] = ScoreTable("Test scores, %", _COLUMNS, rows)
    columns = {"accuracy": "Accuracy", "paper_accuracy": "Accuracy, paper"}
    report.tables["gains"] = gains_table("What topics add", columns, _GAINS, estimates)
    return report


def _wanted(model: Contents, bags: WordCounts, report: Report) -> dict[str, _Features]:
    own, wanted = DocumentVectors(model.space, bags), {}
    space, note = published.paper_recipe(model)
    report.notes.append(note)
    if space is not None:
        plain, smoothed = DocumentVectors(space, bags), DocumentVectors(space, bags, _COMPONENTS)
        wanted = {str(method): (name, PAPER, plain, method) for method, name in _NAMES.items()}
        for method in list(_NAMES)[2:]:
            label = f"{_NAMES[method]}, mixture of {_COMPONENTS}"
            wanted[f"mixture{_COMPONENTS}-{method}"] = label, PAPER, smoothed, method
    wanted["weighted-global"] = "Global space, weighted", OURS, own, "weighted-global"
    return wanted | {"default": ("Default", OURS, own, "default")}


def _scores(predicted: np.ndarray, truth: np.ndarray) -> dict[str, Resampled]:
    weighted = precision_recall_fscore_support(truth, predicted, average="weighted", zero_division=0)[:3]
    scores = {name: Resampled(100 * score) for name, score in zip(_METRICS, weighted, strict=False)}
    return scores | {"accuracy": accuracy(predicted == truth)}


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
    """A mask of each class's last quarter. A random one would reward memorising, since posts quote their neighbours."""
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
