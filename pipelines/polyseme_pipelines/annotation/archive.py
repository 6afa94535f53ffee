"""Everything about one word in one file: enough to publish it, and to repeat it."""

import io
import json
import re
import zipfile
from dataclasses import asdict, dataclass, fields
from importlib.metadata import version
from typing import Any, Self

import numpy as np
import pandas as pd

from polyseme.analysis.annotation.accuracy import accuracy_table, confusion_table
from polyseme.analysis.annotation.agreement import agreement_table
from polyseme.analysis.annotation.checked import checked_grouping, checked_lines
from polyseme.analysis.annotation.record import annotations_table
from polyseme.analysis.lines.uses import free_names, uses_table
from polyseme.analysis.word.history import history_table
from polyseme.analysis.word.method import method_of
from polyseme.analysis.word.polysemous import senses_table
from polyseme.contents import Contents
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.senses.editing.editor import history_of
from polyseme.senses.entries.store import Store
from polyseme.settings import Training
from polyseme.storage.folder import ENTRIES
from polyseme_pipelines.annotation.sheets import draft_step
from polyseme_pipelines.build.example import is_example
from polyseme_pipelines.build.lending import DEMO, OWN
from polyseme_pipelines.export.figures.canvas import to_bytes
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import Study, Timelines
from polyseme_pipelines.export.tables import table_bytes, to_csv
from polyseme_pipelines.reading import ReadOptions

SETTINGS, STUDY = "settings.json", "study.json"
# An archive may come from a stranger, so it names no folder to write in and no cluster.
_OPTIONS = {"encoder", "plant", *(one.name for kind in (Training, ReadOptions) for one in fields(kind))}


@dataclass(frozen=True)
class Recipe:
    """All that a study's numbers depend on, besides its texts and its entry.

    `settings` are options of `polyseme.build`, and `comparison` has the keywords of `shares`.
    `inputs` names the corpus's files. It is empty for a data frame, and None for a model that did not record them.
    """

    settings: dict[str, Any]
    word: str
    comparison: dict[str, Any] | None
    inputs: list[str] | None
    example: bool
    polyseme: str

    @classmethod
    def of(cls, model: Contents, word: str, study: Study | None) -> Self:
        origin, settings = model.parts["corpus"].info, asdict(model.trained.settings)
        # Groups take the place of topics, and a corpus that is too small for topics is refused if it asks for them.
        if not len(model.trained.topics):
            del settings["topics"], settings["dim"]
        elif model.trained.topic_model.groups:
            del settings["topics"]
        settings |= origin.get("reading", {}) | {"encoder": _encoder(model), "plant": "planted" in model.parts}
        about = origin.get("inputs"), is_example(model.folder), version("polyseme")
        return cls(settings, model.query(word).name, dict(study.grouping.arguments) if study else None, *about)

    @classmethod
    def read(cls, settings: bytes, study: bytes) -> Self:
        known = {name: value for name, value in json.loads(settings).items() if name in _OPTIONS}
        return cls(known, **json.loads(study))

    def files(self) -> dict[str, bytes]:
        study = asdict(self)
        contents = {SETTINGS: study.pop("settings"), STUDY: study}
        return {name: json.dumps(one, indent=1, default=str).encode() for name, one in contents.items()}

    def instructions(self, model: Contents) -> str:
        said, inputs = [], ["CORPUS"] if self.inputs is None else self.inputs
        if self.example:
            inputs = []
        elif self.inputs is None:
            said.append("This model did not record its files: name them in place of CORPUS, with any reading options.")
        elif not self.inputs:
            build = f'polyseme.build(frame, "repeated", **json.load(open("{SETTINGS}")))'
            said.append(f"The corpus was a data frame, so first build it in Python: {build}")
        if _needs_other_weights(model):
            said.append("Its encoder has weights that no build makes: add --encoder and the study's model folder.")
        elif self.settings["encoder"] not in (DEMO, ENGLISH.id):
            said.append("Its encoder learns from the corpus, so on another kind of processor a few tags may differ.")
        table = [self.settings["metadata"]] if "metadata" in self.settings else []
        files = [*map(_quoted, inputs), *(f"--metadata {_quoted(one)}" for one in table)]
        command = " ".join(["polyseme repeat .", *files, "--out repeated"])
        needed = ", ".join([*inputs, *table])
        where = f"Unpack this archive, and put {needed} in its folder" if needed else "Unpack this archive"
        does = "It builds the model, gives it this word's entry, and compares its numbers with the tables here."
        return "\n".join([f"To repeat this, use Polyseme {self.polyseme}. {where}.", *said, f"\n    {command}\n", does])


def word_archive(model: Contents, word: str, study: Study | None = None) -> bytes:
    """A zip file's content. Its timeline is of the `study`, or else of the groups that were last checked, if any."""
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
    """The word's uses, with a column that says whether the model or a person gave each its sense."""
    lines, opened = uses_table(model, word), model.word(word)
    verdicts = map(opened.located.verdicts.get, opened.lines.codes.tolist())
    sources = np.array(["model" if not one else "checked" if one.check else "annotated" for one in verdicts])
    lines.columns = pd.Index(free_names(list(lines), ["source"]))
    lines.insert(lines.columns.get_loc("annotation") + 1, "source", sources)
    return lines


def _store_of(model: Contents, word: str) -> bytes:
    """The content of a store of entries that holds this word's alone."""
    store, book = Store(None), model.book
    if not (method := model.using("uses").method).entry(query := model.query(word)):
        # Another build, or another version, may draft other senses.
        book = book.adding(draft_step(model, word))
    with store.writing() as transaction:
        steps = history_of(method.with_book(book), book, query)
        transaction.append([step for step in steps if step.id not in book.undone])
        transaction.append(book.draws(model.word(word).entry.word, model.query(word).name))
    return store.content()


def _encoder(model: Contents) -> str:
    info = model.parts["senses"].info
    return info.get("encoder") or (DEMO if info["reader"]["borrowed_from"] == "the demo" else OWN)


def _needs_other_weights(model: Contents) -> bool:
    """Whether it reads with another model's encoder, or with a Bi-RAE that was trained after the build."""
    reader = model.parts["senses"].info["reader"]
    return reader["borrowed_from"] != "the demo" and bool(reader["borrowed_from"] or reader["kind"] == "Bi-RAE")


def _quoted(name: str) -> str:
    """The name in double quotation marks, which serve in every shell; or FILE, if it could run something there."""
    if re.search(r"""["$`%!\\\n]|^-""", name):
        return "FILE"
    return name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'
