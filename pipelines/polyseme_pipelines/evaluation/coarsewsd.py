"""CoarseWSD: how well the senses found match those that people labelled."""

from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from polyseme.model import Model
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.report import Figure, Report, Row, Table, sizes
from polyseme_pipelines.evaluation.statistics import purity
from polyseme_pipelines.progress import progress

_TUNED_ON = ("apple", "bank", "bow", "club", "deck", "hood", "mole", "pound", "spring", "trunk")
_COLUMNS = {
    "purity": "Purity, %",
    "one_sense": "Purity of one sense, %",
    "ari": "Adjusted Rand × 100",
    "senses": "Senses",
    "labelled": "Labelled senses",
}


def evaluate_coarsewsd(model: Model, path: Path) -> Report:
    words, tokeniser = read_coarsewsd(path), model.tokeniser
    rows, measures = {}, []
    with progress("CoarseWSD", len(words)) as update:
        for word, (occurrences, labels) in words.items():
            labelled = np.array(labels)
            probabilities = np.ones((len(labels), 1))
            if word in model:
                probabilities = model.inventory(word).assign([each.context(tokeniser) for each in occurrences])
            found, whole = probabilities.argmax(axis=1), np.zeros(len(labels), int)
            measures.append(
                {
                    "purity": 100 * purity(found, labelled),
                    "one_sense": 100 * purity(whole, labelled),
                    "ari": 100 * adjusted_rand_score(labelled, found),
                    "senses": probabilities.shape[1],
                    "labelled": len(set(labels)),
                    "one_sense_ari": 100 * adjusted_rand_score(labelled, whole),
                }
            )
            figures = {column: Figure(measures[-1][column]) for column in _COLUMNS}
            rows[word] = Row(word, figures, remark="" if word in model else "not in the model")
            update(len(rows))

    def mean(measure: str) -> Figure:
        return Figure(float(np.mean([each[measure] for each in measures])))

    means = {
        "default": Row("This model's senses", {column: mean(column) for column in ("purity", "ari", "senses")}),
        "one-sense": Row(
            "One sense a word", {"purity": mean("one_sense"), "ari": mean("one_sense_ari"), "senses": Figure(1)}
        ),
    }
    columns = {column: _COLUMNS[column] for column in ("purity", "ari", "senses")}
    tables = {"scores": Table("Means over the words", columns, means), "words": Table("Each word", _COLUMNS, rows)}
    sentences = sum(len(labels) for _, labels in words.values())
    notes = [
        f"Words: {len(words)}. Sentences: {sentences:,}. Each sentence goes to its likeliest sense.",
        "Purity gives each sense its commonest label, and counts the sentences that are then right. More senses raise "
        "it by chance alone, but not the adjusted Rand index.",
        "Neither paper reports CoarseWSD.",
    ]
    if tuned := [word for word in words if word in _TUNED_ON]:
        notes.append(f"Polyseme's senses were tuned on these words, which flatters their figures: {', '.join(tuned)}.")
    if lacking := [word for word in words if word not in model]:
        notes.append(f"Not in the model, and so counted as one sense: {', '.join(lacking)}.")
    return Report("coarsewsd", "CoarseWSD: senses against labelled senses", sizes(model), tables, notes)
