"""Which of a word's lines does a reader want, and in what order? Only the lines that are shown are spelt out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from polyseme.analysis.annotation.record import annotations_by_code
from polyseme.analysis.lines.conditions import Condition, ranks_of_documents
from polyseme.analysis.lines.uses import find_uses, uses_table
from polyseme.contents import Contents
from polyseme.corpus.collocations import adjoining
from polyseme.corpus.dates import Dates
from polyseme.corpus.facets import facet_of
from polyseme.corpus.stream import Line, Uses, sampled_rows
from polyseme.errors import PolysemeError
from polyseme.maths.deferred import pd

Sort = Literal["corpus", "left", "right", "typical", "random", "column"]

# Whose answer a line has.
AnsweredBy = Literal["people", "model"]
UNSURE = -1
# A nearby word stands in the same sentence, at most this many words away.
NEAR = 5
# Typicality needs every line read. Of more lines than this, an even sample is ranked, and the others follow it.
MOST_RANKED = 1000
# A longer paragraph is cut this many words from the use.
PARAGRAPH_REACH = 400

_WORDS_SORTED_BY = 3
_USES_TAGGED_AT_ONCE = 1000
_WINDOWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class View:
    """Which lines to show, in what order. `sense` counts from 0, or is `UNSURE`. `near` is a word, or a|b.

    `before` and `after` are the words of a collocation. `rows` are those of the word's uses to choose from.
    `forms` and `tags` are the forms and parts of speech to keep. `dates` says how a column's dates are written,
    where that is ambiguous.
    """

    sense: int | None = None
    source: AnsweredBy | None = None
    near: str = ""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    forms: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    rows: tuple[int, ...] | None = None
    sort: Sort = "corpus"
    column: str = ""
    reverse: bool = False
    seed: int = 0
    dates: Dates | None = None


class Matches(NamedTuple):
    """The lines that match, in order. If only the first were sought, their `total` is `estimated`."""

    uses: Uses
    total: int
    estimated: bool = False


class TaggedLine(NamedTuple):
    """A line with its sense, or `UNSURE`, the likeliest sense's probability, and a person's `annotation`."""

    line: Line
    sense: int
    probability: float
    code: int
    annotation: str | None


def find_lines(model: Contents, word: str, view: View, needed: int | None = None) -> Matches:
    """Finds the lines that the view shows: at least the first `needed` of them, and by default all."""
    uses = _ordered(model, word, _narrowed(model, word, view), view)
    if view.sense is None or not uses.size:
        return Matches(uses, uses.size)
    inventory = model.inventory(word)
    found: list[np.ndarray] = []
    for first in range(0, uses.size, _USES_TAGGED_AT_ONCE):
        if needed is not None and found and (count := sum(map(len, found))) >= needed:
            # The first lines of an order are no fair sample, so the share is taken from all over it.
            sample = uses.take(sampled_rows(model.corpus, uses, _USES_TAGGED_AT_ONCE))
            share = np.mean(inventory.tag(model.corpus, sample).senses == view.sense)
            return Matches(uses.take(np.concatenate(found)), max(round(share * uses.size), count + 1), True)
        batch = uses.take(slice(first, first + _USES_TAGGED_AT_ONCE))
        found.append(first + np.flatnonzero(inventory.tag(model.corpus, batch).senses == view.sense))
    return Matches(uses.take(rows := np.concatenate(found)), len(rows))


def unsure_count(model: Contents, word: str) -> int:
    """How many uses the senses' counts leave over. It is an estimate if they are."""
    senses = model.senses(word)
    if len(senses) == 1 and not senses[0].owned:
        return 0
    return max(find_uses(model, word).size - sum(sense.count for sense in senses), 0)


def spell_lines(model: Contents, word: str, uses: Uses, reach: int) -> list[TaggedLine]:
    """Spells out each use, with its tag and up to `reach` words of its paragraph on each side."""
    if not uses.size:
        return []
    tags = model.inventory(word).tag(model.corpus, uses)
    senses, probabilities, codes = tags.senses.tolist(), tags.probabilities.max(1).tolist(), uses.codes.tolist()
    annotations = map(annotations_by_code(model, word).get, codes)
    return list(map(TaggedLine, model.corpus.lines(uses, reach), senses, probabilities, codes, annotations))


def lines_table(model: Contents, word: str, view: View) -> "pd.DataFrame":
    """The rows of `model.uses` that match, in the view's order."""
    return uses_table(model, word, find_lines(model, word, view).uses)


def metadata_of(model: Contents, lines: list[TaggedLine]) -> "pd.DataFrame":
    return model.corpus.metadata.rows(np.array([shown.line.document for shown in lines], np.int64))


def _narrowed(model: Contents, word: str, view: View) -> Uses:
    corpus, uses = model.corpus, find_uses(model, word)
    if view.rows is not None:
        uses = uses.take(np.array([row for row in sorted(view.rows) if 0 <= row < uses.size], np.int64))
    if view.source:
        uses = uses.take(np.isin(uses.codes, list(annotations_by_code(model, word))) == (view.source == "people"))
    if view.conditions:
        passing = np.logical_and.reduce([condition.passes(model, view.dates) for condition in view.conditions])
        uses = uses.take(passing[corpus.documents_of(uses.places)])
    if view.forms:
        uses = uses.take(facet_of(corpus, uses, "form").among(view.forms))
    if view.tags:
        uses = uses.take(facet_of(corpus, uses, "tag").among(view.tags))
    if view.before or view.after:
        if max(len(view.before), len(view.after)) > 2:
            raise PolysemeError(
                "A collocation has at most two words on each side; search for a longer one as a phrase."
            )
        wanted = np.array([corpus.lexicon.id(word) for word in (*view.before, *view.after)])
        places = slice(2 - len(view.before), 2 + len(view.after))
        around = np.vstack([adjoining(corpus.windows(batch, 2))[:, places] for batch in uses.batches(_WINDOWS_AT_ONCE)])
        uses = uses.take(((around == wanted) & (wanted >= 0)).all(axis=1))
    if view.near:
        query = model.query(view.near)
        if {len(run) for run in query.alternatives} != {1}:
            raise PolysemeError("A nearby word is one word, or several between bars, as in rate|rates.")
        others, batches = corpus.find(query), uses.batches(_WINDOWS_AT_ONCE)
        uses = uses.take(np.concatenate([corpus.are_near(batch, others, NEAR) for batch in batches]))
    return uses


def _ordered(model: Contents, word: str, uses: Uses, view: View) -> Uses:
    """Sorts the uses as the view asks. Ties keep the corpus's order."""
    corpus = model.corpus
    if view.sort == "column":
        ranks = ranks_of_documents(model, view.column, view.dates, reverse=view.reverse)
        return uses.take(np.argsort(ranks[corpus.documents_of(uses.places)], kind="stable"))
    if view.sort in ("left", "right"):
        words = np.vstack([corpus.windows(batch, _WORDS_SORTED_BY).words for batch in uses.batches(_WINDOWS_AT_ONCE)])
        around = corpus.lexicon.alphabetical_ranks(words, model.language)
        farthest_first = around[:, :_WORDS_SORTED_BY] if view.sort == "left" else around[:, : _WORDS_SORTED_BY - 1 : -1]
        uses = uses.take(np.lexsort(farthest_first.T))
    elif view.sort == "random":
        uses = uses.take(np.random.default_rng(view.seed).permutation(uses.size))
    elif view.sort == "typical" and uses.size:
        ranked, costs = sampled_rows(corpus, uses, MOST_RANKED), np.full(uses.size, np.inf, np.float32)
        typicality = model.inventory(word).tag(corpus, uses.take(ranked), typicality=True).typicality
        costs[ranked] = typicality if view.reverse else -typicality
        return uses.take(np.argsort(costs, kind="stable"))
    return uses.take(slice(None, None, -1)) if view.reverse else uses
