"""How well the senses found match those that people labelled: in CoarseWSD, or in any table of labelled uses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score, v_measure_score

from polyseme.contents import Contents
from polyseme.errors import PolysemeError, Setting, UnknownWordError
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.report import Figure, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.statistics import b_cubed, purity
from polyseme_pipelines.reading import ReadOptions, ReadReport, list_columns, read_documents
from polyseme_pipelines.running.progress import tracked

MEASURES = {
    "purity": "Purity, %",
    "ari": "Adjusted Rand × 100",
    "v_measure": "V-measure × 100",
    "b_cubed": "B-cubed × 100",
    "senses": "Senses",
}
KINDS = {"uses": "Senses by uses", "topics": "Senses by topics"}
HOW_TO_READ = (
    "Purity gives each sense its commonest label, and counts the uses that are then right. More senses raise it and "
    "the V-measure by chance alone, but not the adjusted Rand index. B-cubed falls with needless splits too."
)

_NEEDED = ("word", "before", "after")
_WORDS_NAMED = 20
# A table in a folder of this name is the benchmark.
_SEMEVAL = "semeval2010"
_SEMEVAL_TITLE = (
    "SemEval-2010: do its senses part a word's uses as people did? Polyseme's settings were chosen on half of these "
    "words, so it may do worse on others."
)
_TUNED_ON = ("apple", "bow", "deck", "mole", "spring")
_COARSEWSD_COLUMNS = {"purity": MEASURES["purity"], "one_sense": "Purity of one sense, %", "ari": MEASURES["ari"]}
_COARSEWSD_COLUMNS |= {"senses": MEASURES["senses"], "labelled": "Labelled senses"}


class ScoredWord(NamedTuple):
    """A word in one of its classes. Each is scored apart."""

    query: str
    word_class: str


LabelledUses = Mapping[ScoredWord, tuple[list[Context], Sequence[object]]]
Scores = dict[str, float]  # by the keys of MEASURES


def evaluate_senses(model: Contents, path: Path, label_column: str | None = None, encoding: str = "utf-8") -> Report:
    items, remarks = read_labelled_uses(model, path, label_column, encoding)
    tables, lacking = _score(model, items, MEASURES | {"labelled": "Labelled senses"}, "All words")
    uses = sum(len(labels) for _, labels in items.values())
    notes = [f"Words: {len(items):,}. Uses: {uses:,}. Each use goes to its likeliest sense.", HOW_TO_READ, *remarks]
    folder = path.absolute().parent.name
    title = f"Labelled uses: senses against the labels in {folder}/{path.name}"
    return Report("senses", _SEMEVAL_TITLE if folder == _SEMEVAL else title, sizes(model), tables, notes + lacking)


def evaluate_coarsewsd(model: Contents, path: Path) -> Report:
    items = {
        ScoredWord(word, ""): ([one.context(model.tokeniser) for one in occurrences], labels)
        for word, (occurrences, labels) in read_coarsewsd(path).items()
    }
    tables, lacking = _score(model, items, _COARSEWSD_COLUMNS, "")
    sentences = sum(len(labels) for _, labels in items.values())
    counted = f"Words: {len(items)}. Sentences: {sentences:,}. Each sentence goes to its likeliest sense."
    notes = [counted, HOW_TO_READ, "Neither paper reports CoarseWSD."]
    if tuned := [item.query for item in items if item.query in _TUNED_ON]:
        notes.append(f"Polyseme's senses were tuned on these words, which flatters their figures: {', '.join(tuned)}.")
    return Report("coarsewsd", "CoarseWSD: senses against labelled senses", sizes(model), tables, notes + lacking)


def _score(
    model: Contents, items: LabelledUses, columns: dict[str, str], all_words: str
) -> tuple[dict[str, ScoreTable], list[str]]:
    """A table of means, a table of the words with these `columns`, and a note on any word that the model lacks.

    The means over all the words stand under the heading `all_words`, and those over each class under its name.
    """
    whole = {item: _agreement(np.ones((len(labels), 1)), labels) for item, (_, labels) in items.items()}
    found = {
        by: {item: score_word(model.using(by), item.query, *items[item]) for item in tracked(KINDS[by], items)}
        for by in dict.fromkeys([model.by, *model.kinds])
    }
    classes = list(dict.fromkeys(item.word_class for item in items))
    means = {}
    for chosen in [None, *classes] if len(classes) > 1 else [None]:
        own = [item for item in items if chosen in (None, item.word_class)]
        prefix, group = ("", all_words) if chosen is None else (f"{chosen}-", chosen or "No class")
        for by, scores in found.items():
            figures = _mean_figures([scores[item] or whole[item] for item in own])
            means[prefix + ("default" if by == model.by else by)] = Row(KINDS[by], figures, group)
        means[f"{prefix}one-sense"] = Row("One sense a word", _mean_figures([whole[item] for item in own]), group)
    words = {}
    for item, scored in found[model.by].items():
        figures = _mean_figures([scored or whole[item]])
        figures |= {"one_sense": Figure(whole[item]["purity"]), "labelled": Figure(len(set(items[item][1])))}
        name = f"{item.query}, {item.word_class}" if item.word_class else item.query
        words[name] = Row(name, {key: figures[key] for key in columns}, remark="" if scored else "not in the model")
    tables = {
        "scores": ScoreTable("Means over the words", MEASURES, means),
        "words": ScoreTable("Each word", columns, words),
    }
    lacking = [item.query for item, scored in found[model.by].items() if scored is None]
    named = ", ".join(lacking[:_WORDS_NAMED]) + (" and others" if len(lacking) > _WORDS_NAMED else "")
    return tables, [f"Not in the model, and so counted as one sense: {named}."] if lacking else []


def score_word(model: Contents, word: str, contexts: Sequence[Context], labels: Sequence[object]) -> Scores | None:
    """Assigns the uses to the senses of the model's corpus, and scores that. None if the model lacks the word."""
    try:
        return _agreement(model.inventory(word).assign(contexts), labels)
    except UnknownWordError:
        return None


def _agreement(probabilities: np.ndarray, labels: Sequence[object]) -> Scores:
    """Scores the senses with each use given to its likeliest one, however unsure the model is."""
    found, labelled = probabilities.argmax(axis=1), np.unique(np.array(labels), return_inverse=True)[1]
    measures = {"purity": purity, "ari": adjusted_rand_score, "v_measure": v_measure_score, "b_cubed": b_cubed}
    percentages = {name: 100 * measure(found, labelled) for name, measure in measures.items()}
    return percentages | {"senses": probabilities.shape[1]}


def _mean_figures(words: Sequence[Scores]) -> dict[str, Figure]:
    return {name: Figure(fmean(scores[name] for scores in words)) for name in MEASURES}


def read_labelled_uses(
    model: Contents, path: Path, label_column: str | None, encoding: str
) -> tuple[dict[ScoredWord, tuple[list[Context], list[str]]], list[str]]:
    """Each item's uses and their labels, and notes on the table."""
    columns = {name.strip().lower(): name for name in list_columns([path], ReadOptions(encoding=encoding))}
    if missing := [name for name in _NEEDED if name not in columns]:
        raise PolysemeError(f"{path} needs the columns {', '.join(_NEEDED)} and a label, and lacks {missing[0]!r}.")
    if "probability" in columns and label_column is None:
        raise PolysemeError(
            f"{path} was exported by Polyseme, so its column `sense` has the model's own tags. Name the column "
            "that has a person's labels, such as ",
            Setting("label_column", "annotation"),
            ".",
        )
    label_column = label_column or "sense"
    if (label := columns.get(label_column.strip().lower())) is None:
        raise PolysemeError(
            f"{path} has no column {label_column!r}; name its labels with ", Setting("label_column"), "."
        )
    items: dict[ScoredWord, tuple[list[Context], list[str]]] = defaultdict(lambda: ([], []))
    unlabelled = 0
    for row in read_documents([path], ReadOptions(encoding=encoding, text_column=columns["word"]), ReadReport()):
        cells = {name: row.metadata.get(column, "") for name, column in columns.items()}
        if not (given := row.metadata.get(label, "").strip().casefold()):
            unlabelled += 1
            continue
        typed = cells.get("query") or row.text.strip()
        sought = model.vocabulary.fold(typed) if typed in model.vocabulary else typed.replace("_", " ")
        query = model.query(sought).name or typed
        contexts, labels = items[ScoredWord(query, cells.get("class", ""))]
        # An exported table has the word as it is written, and its `form` in lower case.
        form = cells.get("form") or row.text.strip()
        form = row.text.strip() if model.tokeniser.fold(row.text) == form else form
        contexts.append(Context.between(query, f"{cells['before']} ", f" {cells['after']}", model.tokeniser, form))
        labels.append(given)
    if not items:
        raise PolysemeError(f"No row of {path} has a label in the column {label!r}.")
    notes = [f"{unlabelled:,} rows have no label, and were left out."] if unlabelled else []
    if "probability" in columns and label.lower() in ("sense", "label"):
        notes.append(f"Polyseme writes its own tags in `{label}`, so the scores mean nothing until you replace those.")
    if taught := [query for query in dict.fromkeys(item.query for item in items) if model.version_of(query)]:
        notes.append(
            f"These words have entries, which these very lines may have taught: {', '.join(taught[:_WORDS_NAMED])}. "
            "`polyseme accuracy` scores an entry on checked lines."
        )
    return items, notes
