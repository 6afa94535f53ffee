"""Everything about one word in one file: enough to publish it, and to repeat it."""

import io
import zipfile

import numpy as np
import pandas as pd

from polyseme.analysis.annotation.accuracy import accuracy_table, confusion_table
from polyseme.analysis.annotation.agreement import agreement_table
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.annotation.record import annotations_table
from polyseme.analysis.annotation.within import checked_grouping
from polyseme.analysis.lines.uses import free_names, uses_table
from polyseme.analysis.word.history import history_table
from polyseme.analysis.word.method import method_of
from polyseme.analysis.word.sense_table import senses_table
from polyseme.contents import Contents
from polyseme.senses.editing.editor import history_of
from polyseme.senses.entries.store import Store
from polyseme.storage.folder import ENTRIES
from polyseme_pipelines.annotation.recipe import Recipe
from polyseme_pipelines.annotation.sheets import draft_step
from polyseme_pipelines.export.figures.canvas import to_bytes
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import Study
from polyseme_pipelines.export.tables import table_bytes, to_csv
from polyseme_pipelines.export.timelines import Timelines


def word_archive(model: Contents, word: str, study: Study | None = None) -> bytes:
    """A zip file. Its timeline is of the `study`, or else of the groups that were last checked, if any were."""
    if not study and (checked := checked_grouping(model, word)):
        study = Study(model, checked)
    timeline = Timelines.of(study, [word]) if study else None
    files = word_tables(model, word, timeline)
    if timeline:
        files |= {f"timeline.{suffix}": to_bytes(timeline.draw, suffix, timeline.title) for suffix in ("svg", "pdf")}
    recipe = Recipe.of(model, word, study)
    files["method.txt"] = f"{method_paragraph(model, word, timeline)}\n\n{recipe.instructions(model)}\n".encode()
    files |= recipe.files() | {"report.html": report_html(model, [word], study).encode()}
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, own in (files | {ENTRIES: _store_of(model, word)}).items():
            archive.writestr(name, own)
    return content.getvalue()


def word_tables(model: Contents, word: str, timeline: Timelines | None) -> dict[str, bytes]:
    """The archive's CSV files, by their names."""
    tables = {"entry": senses_table(model, [word]), "history": history_table(model, word), "lines": _lines(model, word)}
    tables["annotations"] = annotations_table(model, word)
    if checked_lines(model, word):
        confusion = confusion_table(model, word).reset_index(allow_duplicates=True)
        tables |= {"accuracy": accuracy_table(model, word), "confusion": confusion}
    if len(agreement := agreement_table(model, word)):
        tables["agreement"] = agreement
    files = {f"{name}.csv": to_csv(table, digits=15).encode("utf-8-sig") for name, table in tables.items()}
    return files | ({"timeline.csv": table_bytes(timeline.table, "csv", timeline.title)} if timeline else {})


def method_paragraph(model: Contents, word: str, timeline: Timelines | None = None) -> str:
    query, corpus = model.query(word), model.trained.corpus
    said = f"The query “{query.name}” has {model.corpus.find(query).size:,} uses in {corpus['documents']:,} documents "
    said += f"of {corpus['words']:,} words. "
    if credit := corpus.get("credit"):
        said += f"Corpus: {credit.rstrip('.')}. "
    said += method_of(model, word)
    if timeline:
        grouping = timeline.study.grouping
        said += f" Shares were compared {grouping.description}, over {timeline.study.documents}. "
        said += f"{timeline.basis} {grouping.independence}"
    return said


def _lines(model: Contents, word: str) -> pd.DataFrame:
    """With the `source` of each line's sense."""
    lines, opened = uses_table(model, word), model.word(word)
    verdicts = map(opened.located.verdicts.get, opened.lines.codes.tolist())
    sources = np.array(["model" if not one else "checked" if one.check else "annotated" for one in verdicts])
    lines.columns = pd.Index(free_names(list(lines), ["source"]))
    lines.insert(lines.columns.get_loc("annotation") + 1, "source", sources)
    return lines


def _store_of(model: Contents, word: str) -> bytes:
    """With this word's entry alone."""
    store, book = Store(None), model.book
    if not (method := model.using("uses").method).entry(query := model.query(word)):
        # Another build, or another version, may draft other senses.
        book = book.adding(draft_step(model, word))
    with store.writing() as transaction:
        steps = history_of(method.with_book(book), book, query)
        transaction.append([step for step in steps if step.id not in book.undone])
        transaction.append(book.draws(model.word(word).entry.word, model.query(word).name))
    return store.content()
