"""How often is the tagger right? Only lines that were drawn at random and checked can say."""

import numpy as np

from polyseme.analysis.annotation.checked import Checks, checked_lines
from polyseme.analysis.change.shares import copy_weights
from polyseme.contents import Contents
from polyseme.errors import counted
from polyseme.maths.checks import DOUBTS, HIT, MISS, OUT, Sample, Tally
from polyseme.maths.deferred import pd

ALL, NO_SENSE = "all", "(no sense)"
_NO_FIGURE = np.nan, np.nan, np.nan


class _Accuracy:
    """Estimates accuracy on the lines that the tagger tags: all but those answered by hand. Copies count as one."""

    def __init__(self, model: Contents, word: str, sample: Sample) -> None:
        documents = model.corpus.documents_of(model.word(word).lines.uses.places)
        weights = copy_weights(model.corpus.originals, np.zeros(model.corpus.documents, np.int64))[documents]
        self.tally, self._known = Tally(sample, np.arange(len(documents)), weights), np.zeros((sample.classes,) * 2)
        blind = (sample.answers >= 0) & ~sample.by_hand
        np.add.at(self._known, (sample.tags[blind], sample.answers[blind]), weights[blind])
        self._checks = _confusion(sample)

    def among(self, chosen: np.ndarray) -> tuple[float, float, float]:
        """The share of right tags among the `chosen` (tags, answers), and its interval. “Cannot tell” is left out."""
        outcomes = np.where(chosen, np.where(np.eye(len(chosen)), HIT, MISS), OUT)
        outcomes[:, -1] = OUT
        if not (self.tally.supports_figures and self._checks[outcomes != OUT].any()):
            return _NO_FIGURE
        known = np.bincount(outcomes.ravel(), self._known.ravel(), 3)
        expected = self.tally.expected[:, :-1].reshape(len(chosen), len(DOUBTS), -1).sum(axis=1)
        lines = known + np.bincount(outcomes.ravel(), expected.ravel(), 3)
        value, (low, high) = lines[HIT] / (lines[HIT] + lines[MISS] or np.nan), self.tally.bounds(outcomes, known)[0]
        return value, np.minimum(low, value), np.maximum(high, value)


def accuracy_table(model: Contents, word: str) -> "pd.DataFrame":
    """A row for each sense, whose `checked` are the lines tagged with it, and the row "all"."""
    labels, sample = _labels(model, word), checked_lines(model, word)
    accuracy, rows = _Accuracy(model, word, sample) if sample else None, []
    tags, answers = np.indices((len(labels) + 2,) * 2)
    checks = _confusion(sample)[:, :-1] if sample else 0 * tags
    for number, label in enumerate([*labels, ALL]):
        chosen = [tags == number, answers == number] if number < len(labels) else [tags >= 0] * 2
        precision, recall = (accuracy.among(one) if accuracy else _NO_FIGURE for one in chosen)
        rows.append((label, int(checks[chosen[0][:, 0]].sum()), *precision, *recall))
    columns = ["label", "checked", "precision", "low", "high", "recall", "recall_low", "recall_high"]
    return pd.DataFrame(rows, columns=columns).assign(out_of_reach=_out_of_reach(model, word, sample))


def confusion_table(model: Contents, word: str) -> "pd.DataFrame":
    """The checked lines, counted by the person's answer (rows) and the tagger's (columns)."""
    labels, sample = [*_labels(model, word), NO_SENSE], checked_lines(model, word)
    counts = _confusion(sample)[:-1, :-1].T if sample else np.zeros((len(labels), len(labels)), np.int64)
    shown = slice(None if counts[-1].any() or counts[:, -1].any() else -1)
    return pd.DataFrame(counts, pd.Index(labels, name="annotation"), pd.Index(labels, name="tag")).iloc[shown, shown]


def accuracy_sentence(model: Contents, word: str) -> str:
    """The accuracy and what it rests on, or why there is none. Empty if no line has been checked."""
    if not (model.has_lines and model.word(word).edited and (checks := Checks(model, word)).was_checked.any()):
        return ""
    if count := checks.outdated.sum():
        lines = "1 checked line was" if count == 1 else f"{count:,} checked lines were"
        return f"{lines} answered before the senses changed. There is no figure until the check has asked them again."
    if not (sample := checks.usable_sample):
        lines = counted(checks.was_checked.sum(), "line")
        return f"This model has no record of how {lines} came to be checked, so there is no figure. Check some more."
    value, low, high = _Accuracy(model, word, sample).among(np.ones((sample.classes,) * 2, bool))
    counts = _confusion(sample)
    drawn = f"{counted(counts[:, :-1].sum(), 'line')} drawn at random and checked"
    if counts[:, -1].any():
        drawn += f"; {counts[:, -1].sum():,} more could not be told"
    skipped, unreached = int(np.count_nonzero(sample.drawn & ~sample.checked)), _out_of_reach(model, word, sample)
    gaps = [f"{counted(skipped, 'line')} that it drew and nobody answered"] if skipped else []
    gaps += [f"{counted(unreached, 'line')} that it could not draw"] if unreached else []
    gap = f" The check says nothing of {', or of '.join(gaps)}" if gaps else ""
    if np.isnan(value):
        return f"There is no figure yet, from {drawn}.{gap}{'. Further checks begin with those.' if gap else ''}"
    said = f"Of the tagger's tags, {value:.0%} are right (95% interval {low:.0%} to {high:.0%}), by {drawn}."
    return f"{said}{gap}, so the interval allows for any answer there." if gap else said


def _confusion(sample: Sample) -> np.ndarray:
    """Counts the checks (tags, answers). A line that was then answered by hand has the tag that it was drawn with."""
    return sample.checks[:, :-1].reshape(sample.classes, len(DOUBTS), -1).sum(axis=1).astype(np.int64)


def _out_of_reach(model: Contents, word: str, sample: Sample | None) -> int:
    """How many of the unanswered lines no check could have drawn."""
    if not sample:
        return int(np.count_nonzero(Checks(model, word).answers < 0))
    return int(np.count_nonzero((sample.answers < 0) & (sample.chances == 0)))


def _labels(model: Contents, word: str) -> list[str]:
    return [heading.label for heading in model.inventory(word).headings]
