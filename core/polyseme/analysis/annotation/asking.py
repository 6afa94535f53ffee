"""Which lines should a person be asked next: to teach the tagger, or to check it?"""

from collections.abc import Collection
from contextlib import suppress
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from polyseme.analysis.annotation.checked import strata_of, to_check_again
from polyseme.analysis.lines.concordance import PARAGRAPH_REACH
from polyseme.analysis.lines.uses import uses_table
from polyseme.contents import Contents
from polyseme.corpus.stream import Line
from polyseme.errors import PolysemeError
from polyseme.senses.entries.entry import Asked
from polyseme.senses.entries.verdicts import Verdict
from polyseme.senses.finding.sample import evenly
from polyseme.senses.tagging.choosing import most_teaching
from polyseme.senses.tagging.readings import Readings, rows_among, uses_of
from polyseme.senses.tagging.ridge import centred
from polyseme.text.tokenised import REPEAT, SENTENCE

if TYPE_CHECKING:
    import pandas as pd

MOST_ASKED = 5000
_WORDS_A_SIDE = 40
# The columns of `uses` that would give away the model's tag.
TAG_COLUMNS = ["sense", "probability", "label"]


def codes_to_teach(model: Contents, word: str, count: int, skipped: Collection[int] = ()) -> np.ndarray:
    """The most useful first."""
    readings, verdicts = _lines_of(model, word, count)
    taught, query = model.by_uses.taught(readings.query), readings.query
    if taught and taught.close:
        pool, points, chances = (
            rows_among(taught.close.codes, readings.codes),
            taught.close.points,
            taught.close.chances,
        )
    else:
        pool, uses = readings.counted, readings.uses.take(readings.counted)
        points = centred(readings.read(uses).vectors, readings.centre)
        chances = taught.counted_chances if taught else model.inventory(word).tag(model.corpus, uses).probabilities
    drawn = model.store.draws(query.name, model.by_uses.desk.corpus_id)
    free = ~np.isin(readings.codes, [*verdicts, *drawn, *skipped, *to_check_again(model, word)])
    known = np.isin(readings.codes[pool], [code for code, one in verdicts.items() if not one.check])
    usable = free[pool] & points.any(axis=1) & (model.corpus.marks(readings.uses.places[pool]) & REPEAT == 0)
    asked = sum(one.standing.asked == "teach" for one in verdicts.values())
    chosen = pool[most_teaching(points, chances, known, usable, count, asked, model.trained.settings.seed)]
    # Copies, lines with no context and those beyond the pool teach little, and come last.
    free[chosen] = False
    return readings.codes[np.append(chosen, (rest := np.flatnonzero(free))[evenly(len(rest), count - len(chosen))])]


def codes_to_check(model: Contents, word: str, count: int, within: str, skipped: Collection[int] = ()) -> np.ndarray:
    """At random from the lines that nobody has answered. The group with fewest checks gives the next.

    Lines that must be checked again come before them.
    """
    readings, verdicts = _lines_of(model, word, count)
    strata = strata_of(model, readings.codes, within)
    again = to_check_again(model, word)
    checked = np.isin(readings.codes, [*again, *(code for code, one in verdicts.items() if one.check)])
    free = ~np.isin(readings.codes, [*verdicts, *skipped, *again]) & (strata >= 0)
    # One order serves every draw, so that asking again gives the same lines.
    order = np.random.default_rng([model.trained.settings.seed, len(free)]).permutation(len(free))
    rows = order[free[order]]
    by_group, sizes = np.argsort(strata[rows], kind="stable"), np.bincount(strata[rows])
    turns = np.empty(len(rows), np.int64)
    turns[by_group] = np.arange(len(rows)) - np.repeat(sizes.cumsum() - sizes, sizes)
    turns += np.bincount(strata[checked] + 1, minlength=len(sizes) + 1)[1:][strata[rows]]
    drawn = readings.codes[rows[np.argsort(turns, kind="stable")[:count]]]
    return np.append(again[~np.isin(again, list(skipped))], drawn)[:count]


def codes_for_a_second_opinion(
    model: Contents, word: str, count: int, annotator: str, skipped: Collection[int] = ()
) -> np.ndarray:
    """Lines that others have answered and this annotator has not, at random, with the checked ones first."""
    readings, verdicts = _lines_of(model, word, count)
    annotator = entry.annotator(annotator) if (entry := model.by_uses.entry(readings.query)) else annotator
    shuffled = np.random.default_rng(model.trained.settings.seed).permutation(list(verdicts)).tolist()
    answered = {code for code, one in verdicts.items() if annotator in (*one.blind, one.standing.annotator)}
    codes = sorted((code for code in shuffled if code not in answered), key=lambda code: not verdicts[code].check)
    return np.array(codes, np.int64)[np.isin(codes, readings.codes) & ~np.isin(codes, list(skipped))][:count]


def lines_to_annotate(
    model: Contents, word: str, count: int, *, check: bool = False, within: str = "", again_for: str | None = None
) -> "pd.DataFrame":
    """Rows of `uses`, with why each is `asked`. Only lines for teaching show the model's tag."""
    if within and not check:
        raise PolysemeError("Only a check is drawn within groups: add check=True.")
    if again_for is not None:
        if not again_for.strip():
            raise PolysemeError("A second opinion needs its annotator's name.")
        codes, asked = codes_for_a_second_opinion(model, word, count, again_for), "chosen"
    elif check:
        codes, asked = codes_to_check(model, word, count, within), "check"
    else:
        codes, asked = codes_to_teach(model, word, count), "teach"
    if asked == "check":
        # In a folder that cannot be written, the rows' own column `asked` says that they are checks.
        with suppress(PolysemeError), model.store.writing() as transaction:
            transaction.record_draws(model.query(word).name, model.by_uses.desk.corpus_id, codes.tolist(), within)
    table = uses_table(model, word, uses_of(codes), {"asked": asked, "within": within})
    return table if asked == "teach" else table.drop(columns=TAG_COLUMNS).assign(annotation=table["annotation"][:0])


def answered_by(model: Contents, word: str, annotator: str, asked: Asked) -> dict[int, str]:
    """This person's answers to the lines that they were asked for this reason, by code, the first asked first."""
    if not (taught := model.by_uses.taught(model.query(word))) or not taught.readings:
        return {}
    codes, verdicts, annotator = taught.placed.codes, taught.placed.verdicts, taught.entry.annotator(annotator)
    own = [
        codes.get(one.line.id) for one in taught.entry.annotations if (one.annotator, one.asked) == (annotator, asked)
    ]
    standing = {
        code: verdicts[code].blind[annotator].answer
        for code in own
        if code in verdicts and annotator in verdicts[code].blind and code not in taught.placed.to_check_again
    }
    found = rows_among(np.fromiter(standing, np.int64), taught.readings.codes) >= 0
    return dict(compress(standing.items(), found))


def line_to_show(model: Contents, code: int, *, whole_paragraph: bool = False) -> tuple[Line, Line]:
    """A use with the text around it, and with only as much of that as is its own sentence."""
    uses, reach = uses_of(np.array([code])), PARAGRAPH_REACH if whole_paragraph else _WORDS_A_SIDE
    (around,), (sentence,) = model.corpus.lines(uses, reach), model.corpus.lines(uses, reach, SENTENCE)
    return around, sentence


def _lines_of(model: Contents, word: str, count: int) -> tuple[Readings, dict[int, Verdict]]:
    if not (isinstance(count, int | np.integer) and 0 <= count <= MOST_ASKED):
        raise PolysemeError(f"Ask for a whole number of lines from 0 to {MOST_ASKED:,}, not {count!r}.")
    model.line_editor()
    model.inventory(word)
    taught = model.by_uses.taught(query := model.query(word))
    return model.by_uses.desk.readings(query), taught.placed.verdicts if taught else {}
