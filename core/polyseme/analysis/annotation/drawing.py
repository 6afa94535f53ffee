"""Draws the lines of a check where they narrow the intervals most, and records how."""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from polyseme.analysis.annotation.checked import Checks, document_groups, groups_within
from polyseme.analysis.change.shares import copy_weights, count_senses, shares_table
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.errors import PolysemeError
from polyseme.maths.checks import places_in_groups, sizes_of, systematic_order
from polyseme.senses.entries.draws import Draw, taking
from polyseme.senses.entries.entry import Answer
from polyseme.senses.entries.steps import Step

# Every group gets this many checks before any gets more for having wider intervals.
_EVEN_CHECKS = 20
# Lines that were sampled at under these shares of their group's highest rate, such as those of new documents, are
# drawn as parts of their own until they have caught up.
_BEHIND = (0.1, 0.5)


def draw_checks(
    model: Contents, word: str, count: int, within: str, skipped: Collection[int] = (), *, sheet: bool = False
) -> np.ndarray:
    """The codes of the next lines to check. Asking again gives the same, unless they were for a `sheet`."""
    checks = Checks(model.current(), word)
    rows, steps = _plan(checks, count, within, np.isin(checks.codes, list(skipped)), sheet)
    record(model, steps)
    return checks.codes[rows]


def record(model: Contents, steps: Sequence[Step]) -> None:
    """Saves a draw's steps. A folder that cannot be written goes without, which `recognise_checks` makes up for."""
    if steps:
        with suppress(PolysemeError), model.store.writing() as transaction:
            transaction.append(steps)


def recognise_checks(model: Contents, word: str, answers: Sequence[Answer]) -> None:
    """Records the draw of checks that were drawn in a copy of this model, as a read-only visitor's are.

    The same draw is made here. If it gives other lines, the answers will count in no figure.
    """
    for within in dict.fromkeys(one.within for one in answers if one.asked == "check"):
        checks = Checks(model.current(), word)
        codes = [one.code for one in answers if (one.asked, one.within) == ("check", within)]
        new = np.isin(checks.codes, codes) & ~checks.handed_out & ~checks.was_checked & (checks.answers < 0)
        if not new.any():
            continue
        with suppress(PolysemeError):
            for sheet in (False, True):
                plan = partial(_plan, checks, within=within, skipped=np.zeros_like(new), sheet=sheet)
                # Some of the lines that were drawn may have been skipped.
                found = np.flatnonzero(new[plan(2 * len(codes) + len(checks.owed) + 10)[0]])
                if len(found) == new.sum():
                    record(model, plan(found[-1] + 1)[1])
                    break


def _plan(checks: Checks, count: int, within: str, skipped: np.ndarray, sheet: bool) -> tuple[np.ndarray, list[Step]]:
    """The rows to ask, and the steps that record it. Lines that are owed an answer come first."""
    model, word, last = checks.model, checks.word.entry.word, checks.draws[-1] if checks.draws else None
    of_documents = document_groups(model, grouping := groups_within(model, within))
    documents = model.corpus.documents_of(checks.word.lines.uses.places)
    groups, weights = of_documents[documents], copy_weights(model.corpus.originals, of_documents)[documents]
    sizes = weights * sizes_of(checks.guesses.doubts)
    away = checks.on_sheets | checks.mask_of(last.taken if sheet and last else [])
    made_from = checks.prints, groups, checks.guesses.tags, sizes, checks.by_hand, checks.on_sheets
    basis = hashlib.blake2b(b"".join(one.tobytes() for one in made_from), digest_size=8).hexdigest()
    if last and last.basis == basis and not (sheet or last.sheet):
        draw = last
    else:
        frame = _frame(checks, groups, sizes, away, int(basis, 16))
        draw = Draw(f"{basis}-{len(checks.draws)}", basis, sheet, checks.word.ids, frame)

    taken, order = checks.rows_of(draw.taken), checks.rows_of(draw.frame["line"][draw.frame["size"] > 0])
    asked, is_taken = np.append(checks.owed, taken[checks.waiting[taken]]), checks.mask_of(draw.taken)
    asked, order = asked[~skipped[asked]][:count], order[(checks.waiting & ~away & ~is_taken)[order]]
    had = np.bincount(groups[checks.sample.drawn | is_taken] + 1, minlength=groups.max(initial=0) + 2)[1:]
    order = order[_in_turns(checks, grouping, groups[order], had, count - len(asked))]
    new = order[np.cumsum(~skipped[order]) - ~skipped[order] < count - len(asked)]

    steps = []
    if len(new) and draw is not last:
        # A draw that was replayed from format 3 is saved with the first new one.
        for replayed in [] if checks.recorded else checks.draws:
            steps += [replayed.step(word), taking(word, replayed.taken, replayed.id)]
        steps.append(draw.step(word))
    if len(new):
        steps.append(taking(word, checks.prints[new].tolist(), draw.id))
    # A sheet may never come back, so its lines are asked when no others are left.
    last_resort = np.flatnonzero(checks.waiting & away & (groups >= 0) & ~skipped & (not sheet))
    return np.concatenate([asked, new[~skipped[new]], last_resort])[:count], steps


def _frame(checks: Checks, groups: np.ndarray, sizes: np.ndarray, away: np.ndarray, seed: int) -> np.ndarray:
    """The groups' lines, in the order in which each group gives them. Those `away` on a sheet cannot be taken."""
    # A line whose answer has been undone is behind too, since the draws could not take it.
    rates, inside = checks.rates.sum(axis=0) * np.where(checks.waiting, checks.sample.represented, 1), groups >= 0
    greatest = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(greatest, groups[inside], rates[inside])
    parts = groups.clip(0) * (len(_BEHIND) + 1) + np.digitize(rates / greatest[groups].clip(1e-300), _BEHIND)
    strata = np.unique(np.column_stack([parts, checks.guesses.tags, sizes]), axis=0, return_inverse=True)[1].ravel()
    waiting = checks.waiting & inside
    random = np.random.default_rng([checks.model.trained.settings.seed, seed, checks.sample.drawn.sum()])
    free = np.flatnonzero(waiting & ~away)
    free = free[systematic_order(strata[free], sizes[free], random)]

    def means(values: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """For each line, the mean over the waiting lines of its kind."""
        return (np.bincount(kinds, values * waiting) / np.bincount(kinds, waiting).clip(1))[kinds]

    # The part that has been sampled least gives a group's next line.
    after = (places_in_groups(parts[free]) + 0.5) / np.bincount(parts, waiting)[parts[free]]
    free = free[np.argsort(means(rates, parts)[free] + after, kind="stable")]
    # Which lines are away is itself random, and lessens the chance of all in their stratum alike.
    sizes = sizes * means(~away, strata) * waiting
    rows = np.append(free, np.flatnonzero(inside & ~(waiting & ~away)))
    return checks.frame(rows, parts, sizes / means(sizes, parts).clip(1e-300))


def _in_turns(checks: Checks, grouping: Grouping | None, groups: np.ndarray, had: np.ndarray, count: int) -> np.ndarray:
    """An order of lines in these `groups`. The group that has `had` fewest gives the next, unless it has enough."""
    turns = had[groups] + places_in_groups(groups)
    order = np.argsort(turns, kind="stable")
    if not grouping or turns[order[:count]].max(initial=0) < _EVEN_CHECKS:
        return order
    model = checks.model
    table = shares_table(model, count_senses(model, checks.word.query.name), grouping).query("sense == 1")
    enough = np.append(table["checked"] + table["to_check"].fillna(0).astype(int), 0).clip(_EVEN_CHECKS)
    return np.lexsort((turns, turns >= enough[groups]))
