"""Any table of labelled uses: a benchmark's, or a user's own sample from the concordance."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from polyseme.contents import Contents
from polyseme.errors import PolysemeError, Setting
from polyseme.senses.sense import By
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.report import Figure, Report, Row, ScoreTable, sizes
from polyseme_pipelines.evaluation.sense_scores import HOW_TO_READ, KINDS, MEASURES, Scores, mean_figures, score_word
from polyseme_pipelines.reading import ReadOptions, ReadReport, list_columns, read_documents
from polyseme_pipelines.running.progress import progress

_NEEDED = ("word", "before", "after")
_WORDS_NAMED = 20
# A table in a folder of this name is the benchmark.
_SEMEVAL = "semeval2010"
_SEMEVAL_TITLE = (
    "SemEval-2010: do its senses part a word's uses as people did? Polyseme's settings were chosen on half of these "
    "words, so it may do worse on others."
)


class Item(NamedTuple):
    """Each word and class is scored apart."""

    query: str
    word_class: str


def evaluate_senses(model: Contents, path: Path, label_column: str | None = None, encoding: str = "utf-8") -> Report:
    items, notes = read_labelled_uses(model, path, label_column, encoding)
    whole = {item: Scores.of_one_sense(labels) for item, (_, labels) in items.items()}
    found: dict[By, dict[Item, Scores | None]] = {}
    for by in dict.fromkeys([model.by, *model.kinds]):
        with progress(KINDS[by], len(items)) as update:
            found[by] = {}
            for item, (contexts, labels) in items.items():
                found[by][item] = score_word(model.using(by), item.query, contexts, labels)
                update(len(found[by]))

    classes = list(dict.fromkeys(item.word_class for item in items))
    rows = {}
    for chosen in [None, *classes] if len(classes) > 1 else [None]:
        own = [item for item in items if chosen in (None, item.word_class)]
        prefix, group = ("", "All words") if chosen is None else (f"{chosen}-", chosen or "No class")
        for by, scores in found.items():
            figures = mean_figures([scores[item] or whole[item] for item in own])
            rows[prefix + ("default" if by == model.by else by)] = Row(KINDS[by], figures, group)
        rows[f"{prefix}one-sense"] = Row("One sense a word", mean_figures([whole[item] for item in own]), group)
    words = {}
    for item, (_, labels) in items.items():
        scored = found[model.by][item]
        figures = mean_figures([scored or whole[item]]) | {"labelled": Figure(len(set(labels)))}
        name = f"{item.query}, {item.word_class}" if item.word_class else item.query
        words[name] = Row(name, figures, remark="" if scored else "not in the model")

    uses = sum(len(labels) for _, labels in items.values())
    notes = [f"Words: {len(items):,}. Uses: {uses:,}. Each use goes to its likeliest sense.", HOW_TO_READ, *notes]
    if lacking := [item.query for item, scores in found[model.by].items() if scores is None]:
        named = ", ".join(lacking[:_WORDS_NAMED]) + (" and others" if len(lacking) > _WORDS_NAMED else "")
        notes.append(f"Not in the model, and so counted as one sense: {named}.")
    tables = {
        "scores": ScoreTable("Means over the words", MEASURES, rows),
        "words": ScoreTable("Each word", MEASURES | {"labelled": "Labelled senses"}, words),
    }
    folder = path.absolute().parent.name
    title = (
        _SEMEVAL_TITLE if folder == _SEMEVAL else f"Labelled uses: senses against the labels in {folder}/{path.name}"
    )
    return Report("senses", title, sizes(model), tables, notes)


def read_labelled_uses(
    model: Contents, path: Path, label_column: str | None, encoding: str
) -> tuple[dict[Item, tuple[list[Context], list[str]]], list[str]]:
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
    items: dict[Item, tuple[list[Context], list[str]]] = defaultdict(lambda: ([], []))
    unlabelled = 0
    for row in read_documents([path], ReadOptions(encoding=encoding, text_column=columns["word"]), ReadReport()):
        cells = {name: row.metadata.get(column, "") for name, column in columns.items()}
        if not (given := row.metadata.get(label, "").strip().casefold()):
            unlabelled += 1
            continue
        typed = cells.get("query") or row.text.strip()
        sought = model.vocabulary.fold(typed) if typed in model.vocabulary else typed.replace("_", " ")
        query = model.query(sought).name or typed
        contexts, labels = items[Item(query, cells.get("class", ""))]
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
