"""The model: one object that answers questions about words."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.analysis.annotation.accuracy import accuracy_table, confusion_table
from polyseme.analysis.annotation.agreement import agreement_table, side_by_side
from polyseme.analysis.annotation.answers import codes_of_lines, read_answers, save_answers
from polyseme.analysis.annotation.asking import codes_to_hunt, lines_to_annotate
from polyseme.analysis.annotation.checked import within_text
from polyseme.analysis.annotation.record import annotations_table
from polyseme.analysis.change.changes import changes_table, find_changes
from polyseme.analysis.change.comparison import compare
from polyseme.analysis.change.evidence import gather_evidence, with_evidence
from polyseme.analysis.change.shares import count_senses, shares_table
from polyseme.analysis.dictionary.attesting import dictionary_table
from polyseme.analysis.dictionary.headwords import headwords_given
from polyseme.analysis.lines.uses import tag_table, uses_table
from polyseme.analysis.word.forms import forms_of
from polyseme.analysis.word.history import EntryStatus, following, history_table
from polyseme.analysis.word.polysemous import ranking_table, unfinished_ranking
from polyseme.contents import Contents, open_contents
from polyseme.corpus.bins import Bins
from polyseme.corpus.dates import Dates
from polyseme.corpus.stream import Uses
from polyseme.corpus.table import as_table, as_text, as_texts
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.errors import ModelWarning, PolysemeError
from polyseme.maths.deferred import pd
from polyseme.maths.mixture import Mixture, fit_mixture
from polyseme.senses.editing.editor import Change, Editor
from polyseme.senses.inventory import SenseGiven
from polyseme.senses.sense import By, Sense, Senses
from polyseme.similarity.metrics import Metric


def load(path: str | PathLike[str] | None = None) -> "Model":
    """Opens a model folder, or with no path the demo. Vectors and text stay on disk until they are needed."""
    return Model(open_contents(path))


class Model:
    """Made by `load`. Words and contexts are given as people type them; an unknown word raises `UnknownWordError`.

    `by="topics"` gives the first paper's senses in place of those by uses. In `shares` and `changes`, `by` is a column.
    """

    def __init__(self, contents: Contents) -> None:
        self._held = contents

    @property
    def _contents(self) -> Contents:
        """The contents with every change to their entries, whoever has made it."""
        self._held = self._held.current()
        return self._held

    @property
    def folder(self) -> Path:
        return self._held.folder

    def __repr__(self) -> str:
        settings, words = self._held.trained.settings, len(self._held.vocabulary)
        return f"<Model {self.folder}: {words:,} words, {settings.topics} topics, {settings.dim}d>"

    def __contains__(self, word: object) -> bool:
        return word in self._held.vocabulary

    def copy(self, folder: str | PathLike[str]) -> "Model":
        """Saves the model, with its entries, in a new folder, and opens that. A copy of the demo keeps its changes."""
        self._contents.copy_to(Path(folder).expanduser().absolute())
        return load(folder)

    def _editor(self, by: By | None) -> Editor:
        if (model := self._contents).is_demo and not model.book.steps:
            advice = 'To keep them, with those made so far, go on with `model = model.copy("my-demo")`.'
            warnings.warn(f"Changes to the demo are lost when this program ends. {advice}", ModelWarning, stacklevel=3)
        return model.using(by).editor()

    def senses(self, word: str, *, by: By | None = None) -> list[Sense]:
        """The word's senses, most used first. Once they are defined, taught or checked, they keep their order."""
        return Senses(self._contents.using(by).inventory(word).senses)

    def disambiguate(self, word: str, sentence: str | None, *, by: By | None = None) -> np.ndarray:
        """A probability for each of `senses(word)`; with no usable context, their shares."""
        return self.disambiguate_many(word, [sentence], by=by)[0]

    def disambiguate_many(self, word: str, sentences: Iterable[str | None], *, by: By | None = None) -> np.ndarray:
        """A row of probabilities for each sentence. A missing one is an empty text."""
        if isinstance(sentences, str):
            raise TypeError("disambiguate_many takes a list of sentences; for one, use disambiguate.")
        model = self._contents.using(by)
        return model.inventory(word).assign([model.context(word, text) for text in as_texts(sentences)])

    def uses(self, query: str, *, by: By | None = None) -> "pd.DataFrame":
        """A row for each use in the corpus of a query, such as "raise|raised", "secur*", "take * off" or "{bank}_N*".

        The columns are `document`, `start`, `end`, `before`, `word`, `after`, `sense`, `probability`, `label`,
        `annotation`, `form`, in a tagged corpus `lemma` and `tag`, and the documents' own. `sense` counts from 1, and
        is missing where a use has none.
        """
        return uses_table(self._contents.using(by), query)

    def forms(self, word: str) -> list[str]:
        """The word's inflections that occur in the corpus."""
        return forms_of(self._contents, word)

    def tag(
        self, documents: Any, words: str | Iterable[str], *, text_column: str | None = None, by: By | None = None
    ) -> "pd.DataFrame":
        """The same rows as `uses`, for a data frame of new documents or a list of texts."""
        queries = [words] if isinstance(words, str) else list(words)
        return tag_table(self._contents.using(by), *as_table(documents, text_column), queries)

    def shares(
        self,
        word: str,
        by: str,
        *,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
        independent: str | None = None,
    ) -> "pd.DataFrame":
        """Each sense's share of the word's uses, and its rate, in each period or group of the column `by`.

        The first columns are `group`, `sense`, `uses`, `share`, `low`, `high` and `per_million`. `bins` is a number of
        bins, a width such as "25 years", or a list of their starts. `groups` names the values or ranges to compare, and
        `where` keeps some documents only, as in `{"year": "1933.."}`. `dates` overrules how the column is read:
        "day-first", "month-first", "years", "months", "unix", "spreadsheet", "numbers" or "categories". Documents with
        the same value in the column `independent`, such as an author, count as one. By default it is a column that lies
        within the groups, if there is one; "documents" takes none.

        A group has intervals only once some of its lines have been `checked`, which then correct its shares. `to_check`
        says how many more give ±10 points.
        """
        model = self._contents
        grouping = compare(model, by, bins=bins, groups=groups, where=where, dates=dates, independent=independent)
        return shares_table(model, count_senses(model, word), grouping)

    def changes(
        self,
        by: str,
        *,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
        independent: str | None = None,
        names: bool = True,
        subjects: bool = False,
        words: Sequence[str] | None = None,
        explain: int = 30,
        progress: Callable[[float], object] | None = None,
    ) -> "pd.DataFrame":
        """The words whose meaning differs most over the column `by`, first. Its options are as in `shares`.

        The first columns are `word`, `score` and `false_discovery_rate`. The first `explain` rows also say what
        `moved`, with a line from each side. `names=False` leaves out words that mostly have a capital on either side.
        `subjects=True` ranks the words whose meaning stays while their subject moves. `words` ranks only these words or
        queries, such as "{want}". A new comparison takes a while, and calls `progress` with the share that is done.
        """
        model = self._contents
        grouping = compare(model, by, bins=bins, groups=groups, where=where, dates=dates, independent=independent)
        changes = find_changes(model, grouping, progress, words=words)
        table = changes_table(model, changes, grouping, names=names, subjects=subjects)
        return with_evidence(table, gather_evidence(model, grouping, table.head(explain), subjects=subjects))

    def dictionary(
        self,
        words: str | Iterable[str] | None = None,
        *,
        source: "str | PathLike[str] | pd.DataFrame | None" = None,
        date: str | None = None,
    ) -> "pd.DataFrame":
        """A row for each sense of these words, whose `status` is "attested", "not attested" or "not in the dictionary".

        The dictionary is WordNet, or `source`: WordNet's folder, or a table with the columns `word`, `name` and
        `definition`, whose words are then the default. `date` is the column from which `first` and `last` are taken.
        """
        from polyseme_pipelines.dictionary import open_dictionary

        dictionary = open_dictionary(source)
        return dictionary_table(self._contents, headwords_given(words, dictionary), dictionary, date)

    def vector(
        self, word: str, context: str | None = None, *, metric: Metric = "default", components: int = 0
    ) -> np.ndarray:
        """The word's global vector, or its vector in the context; `components` smooths the paper's two metrics."""
        self._held.vocabulary.id(word)
        return self._held.vectors([self._held.context(word, as_text(context))], metric, components)[0]

    def similarity(
        self,
        word1: str,
        word2: str,
        context1: str | None = None,
        context2: str | None = None,
        *,
        metric: Metric = "default",
        components: int = 0,
    ) -> float:
        """How alike two words are, from -1 to 1. Without contexts the default is the cosine of the global vectors."""
        first = self.vector(word1, context1, metric=metric, components=components)
        return float(np.clip(first @ self.vector(word2, context2, metric=metric, components=components), -1, 1))

    def mixture(self, word: str, components: int | None = None) -> Mixture:
        """The paper's Gaussian mixture over the word's topic vectors; by default with a component for each sense."""
        if components is not None and components < 1:
            raise PolysemeError(f"A mixture needs at least one component, not {components}.")
        points = self._held.space.points_of(self._held.vocabulary.id(word))
        return fit_mixture(points, components or len(self.senses(word)))

    def polysemous(self, n: int = 100, *, names: bool = True, by: By | None = None) -> "pd.DataFrame":
        """The `n` most polysemous words. `names=False` ranks them by their senses that are no names.

        The columns are `word`, `score`, `senses`, `count`, and with a control `false_discovery_rate`.
        """
        if n < 0:
            raise PolysemeError(f"The number of words cannot be negative: {n}.")
        if unfinished := unfinished_ranking(model := self._contents.using(by)):
            advice = "Load the model again when its build ends, or if that was stopped, run `polyseme refresh`."
            warnings.warn(f"{unfinished}. {advice}", ModelWarning, stacklevel=2)
        return ranking_table(model, names=names).head(n)

    def find_senses(self, word: str, *, encoder: str | None = None, senses: int | None = None) -> list[Sense]:
        """Drafts the word's senses again, and makes them its entry. `senses` fixes their number.

        `encoder` is "pretrained", a Hugging Face model's name or folder, or by default the model's own. Senses
        that you have named or annotated stay. If you defined them all, an encoder that you name only reads their lines.
        """
        model = self._contents
        editor = model.line_editor()
        # An unknown word is reported before anything is downloaded.
        model.uses_of_known(word)
        encoder_id = None if encoder is None else open_pretrained(str(encoder), model.language).id
        editor.redraft(model.query(word), encoder_id, senses)
        return self.senses(word)

    def define(self, word: str, senses: Mapping[str, str] | Sequence[str]) -> list[Sense]:
        """Puts your own senses in place of the draft. A name that stays keeps its lines; definitions tag the rest."""
        if isinstance(senses, str):
            raise TypeError("define takes a dictionary of names and definitions, or a list of names.")
        written = senses.items() if isinstance(senses, Mapping) else [(name, "") for name in senses]
        self._contents.line_editor().define(self._held.query(word), [(str(n), as_text(d)) for n, d in written])
        return self.senses(word)

    def add_sense(self, word: str, name: str, definition: str = "") -> Change:
        """Adds a sense, which has no lines yet."""
        return self._contents.line_editor().add(self._held.query(word), name, definition)

    def rename(
        self,
        word: str,
        sense: SenseGiven,
        name: str | None = None,
        definition: str | None = None,
        *,
        by: By | None = None,
    ) -> Change:
        """Names or defines a `sense`, given here and below as a `Sense`, id, label or number. "" restores its label."""
        return self._editor(by).rename(self._held.query(word), sense, name, definition)

    def pick_gloss(self, word: str, sense: SenseGiven, gloss: str) -> Change:
        """Makes another of the dictionary's definitions the sense's `gloss`. "" says that none of them fits."""
        return self._editor("uses").pick_gloss(self._held.query(word), sense, gloss)

    def merge(self, word: str, senses: Sequence[SenseGiven], *, by: By | None = None) -> Change:
        """Joins two senses or more. The first keeps its id."""
        return self._editor(by).merge(self._held.query(word), senses)

    def split(self, word: str, sense: SenseGiven) -> Change:
        """Cuts a sense in two, where its uses differ most. The larger part keeps its id and name."""
        return self._contents.line_editor().split(self._held.query(word), sense)

    def move(self, word: str, lines: "pd.DataFrame", sense: SenseGiven | None = None, *, name: str = "") -> Change:
        """Gives some rows of `uses` another sense or, with no `sense`, a new one. Lines like them follow."""
        model = self._contents
        return model.line_editor().move(model.query(word), codes_of_lines(model, word, lines), sense, name)

    def history(self, word: str, *, by: By | None = None) -> "pd.DataFrame":
        """A row for each change to the word's entry, oldest first. Its `step` is what `undo` and `redo` take."""
        return history_table(self._contents.using(by), word)

    def undo(self, word: str, step: str | None = None, *, later: bool = False, by: By | None = None) -> Change:
        """Takes back a change, by default the last. If later ones rest on it, `later=True` takes those back too."""
        steps = None if step is None else [step]
        return self._contents.using(by).editor().undo(self._held.query(word), steps, later=later)

    def redo(self, word: str, step: str | None = None, *, by: By | None = None) -> Change:
        """Brings back what was undone together with `step`; by default, what was undone last."""
        return self._contents.using(by).editor().redo(self._held.query(word), step)

    def entries(self) -> "pd.DataFrame":
        """A row for each entry: its `word`, `by`, whether it `follows` this build, lines `annotated`, `unplaced`."""
        return pd.DataFrame(following(self._contents), columns=EntryStatus._fields)

    def to_annotate(
        self,
        word: str,
        n: int = 10,
        *,
        check: bool = False,
        by: str | None = None,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
        again_for: str | None = None,
        sense: SenseGiven | None = None,
        like: "pd.DataFrame | None" = None,
    ) -> "pd.DataFrame":
        """The `n` rows of `uses` that would teach the tagger most.

        With `check`, rows drawn at random and with no sign of the model's tag; evenly from the groups of the column
        `by`, if given, as in `shares`. `again_for` names a second annotator, who gets lines that others have answered.
        With `sense`, its likeliest lines, and with `like`, those most like some rows of `uses`; both keep to `where`.
        """
        model = self._contents
        if sense is not None or like is not None:
            if check or by or again_for is not None:
                raise PolysemeError("Lines that were sought are no check and no second opinion, and have no groups.")
            given = [] if like is None else codes_of_lines(model, word, like)
            codes = codes_to_hunt(model, word, n, sense=sense, like=given, where=where, dates=dates)
            return uses_table(model, word, Uses.of_codes(codes), {"asked": "teach"})
        within = within_text(by, {"bins": bins, "groups": groups, "where": where, "dates": dates})
        return lines_to_annotate(model, word, n, check=check, within=within, again_for=again_for)

    def annotate(self, word: str, lines: "pd.DataFrame", annotator: str = "", *, settle: bool = False) -> Change:
        """Saves the answers in the column `annotation` of rows that have `document` and `start`: all of them, or none.

        An answer is a sense, "none of these" or "cannot tell". Where people differ, the first answer stands until one
        is given with `settle`.
        """
        model = self._contents
        return save_answers(model, word, read_answers(model, word, lines, annotator, settle=settle), annotator)

    def annotations(self, word: str | None = None) -> "pd.DataFrame":
        """The record of one word, or of all: each line, `annotation`, `annotator`, `time`, `asked` and `status`."""
        return annotations_table(self._contents, word)

    def accuracy(self, word: str) -> "pd.DataFrame":
        """Accuracy by the checked lines: `label`, `checked`, `precision`, `low`, `high`, `recall`, and a row "all"."""
        return accuracy_table(self._contents, word)

    def confusion(self, word: str) -> "pd.DataFrame":
        """The checked lines, counted by annotation (rows) and by the tagger's tag (columns)."""
        return confusion_table(self._contents, word)

    def agreement(self, word: str) -> "pd.DataFrame":
        """For each pair of annotators: their shared `lines`, the share `agreed`, `kappa` and `alpha`."""
        return agreement_table(self._contents, word)

    def side_by_side(self, word: str) -> "pd.DataFrame":
        """The lines that several people have answered, with a column for each. The `disputed` ones come first."""
        return side_by_side(self._contents, word)


def contents_of(model: Model) -> Contents:
    """The model's contents, for Polyseme's own layers, which ask more of it than its public calls."""
    return model._contents
