"""How often is the tagger right? Only lines that were drawn at random and checked can say."""

from typing import TYPE_CHECKING

import numpy as np

from polyseme.analysis.annotation.checked import Checked, checked_lines, to_check_again
from polyseme.contents import Contents
from polyseme.maths.checks import proportion

if TYPE_CHECKING:
    import pandas as pd

ALL, NO_SENSE = "all", "(no sense)"
_NONE = np.zeros(0, np.int64)
_NO_LINES = Checked(_NONE, _NONE, _NONE, np.zeros(0), np.zeros(0, bool), 0)


def accuracy_table(model: Contents, word: str) -> "pd.DataFrame":
    """A row for each sense, whose `checked` are the lines tagged with it, and the row "all"."""
    import pandas as pd

    labels, checked = _labels(model, word), checked_lines(model, word) or _NO_LINES
    right, everything, rows = checked.tags == checked.answers, np.ones(len(checked.rows), bool), []
    chosen = [(label, checked.tags == n, checked.answers == n) for n, label in enumerate(labels)]
    for label, tagged, meant in [*chosen, (ALL, everything, everything)]:
        precision, recall = (proportion(right[lines], checked.weights[lines]) for lines in (tagged, meant))
        rows.append((label, int(tagged.sum()), *precision, *recall))
    columns = ["label", "checked", "precision", "low", "high", "recall", "recall_low", "recall_high"]
    return pd.DataFrame(rows, columns=columns).assign(out_of_reach=_out_of_reach(model, word, checked))


def confusion_table(model: Contents, word: str) -> "pd.DataFrame":
    """The checked lines, counted by the person's answer (rows) and the tagger's (columns)."""
    import pandas as pd

    labels, checked = [*_labels(model, word), NO_SENSE], checked_lines(model, word) or _NO_LINES
    counts = np.zeros((len(labels), len(labels)), np.int64)
    np.add.at(counts, (checked.answers, checked.tags), 1)
    shown = slice(None if counts[-1].any() or counts[:, -1].any() else -1)
    return pd.DataFrame(counts, pd.Index(labels, name="annotation"), pd.Index(labels, name="tag")).iloc[shown, shown]


def accuracy_sentence(model: Contents, word: str) -> str:
    """Empty if no line has been checked."""
    if count := len(to_check_again(model, word)):
        lines = "1 checked line was" if count == 1 else f"{count:,} checked lines were"
        return f"{lines} answered before the senses changed. There is no figure until the check has asked them again."
    if not (checked := checked_lines(model, word)):
        return ""
    value, low, high = proportion(checked.tags == checked.answers, checked.weights)
    count = len(checked.rows)
    said = f"Of the tagger's tags, {value:.0%} are right (95% interval {low:.0%} to {high:.0%}), "
    said += f"by {count:,} line{'s' * (count > 1)} drawn at random and checked"
    uncovered = _out_of_reach(model, word, checked)
    if checked.undecided:
        said += f"; {checked.undecided:,} more could not be told"
    return f"{said}." + f" The check says nothing of {uncovered:,} lines that it could not draw." * (uncovered > 0)


def _out_of_reach(model: Contents, word: str, checked: Checked) -> int:
    """How many of the tagger's lines no check could have drawn."""
    opened = model.word(word)
    answered = np.isin(opened.lines.codes, list(opened.located.verdicts))
    return int(np.count_nonzero(~answered & ~checked.covered if len(checked.covered) else ~answered))


def _labels(model: Contents, word: str) -> list[str]:
    return [heading.label for heading in model.inventory(word).headings]
