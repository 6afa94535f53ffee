"""Which of a word's lines did its draws take, within which groups, with what chances, and what was answered?"""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.analysis.change.comparison import compare
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.errors import PolysemeError
from polyseme.maths.checks import Sample, levels_of, sampling_rate
from polyseme.maths.vectors import rows_among
from polyseme.senses.by_uses.word import Lines, Word
from polyseme.senses.entries.draws import FRAME, Draw, draws_of
from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE
from polyseme.storage.recent import Recent

_LINES_AT_ONCE = 20_000
# Format 3 recorded no tags, which lines that were answered after the checks would need.
_MOST_ANSWERED_LATER = 0.05


class Guesses(NamedTuple):
    """For every line, the tagger's class and the chance that it is wrong."""

    tags: np.ndarray
    doubts: np.ndarray


_guesses: WeakKeyDictionary[Lines, Recent[Guesses]] = WeakKeyDictionary()


class Checks:
    """The record of a word's draws, laid over its present lines and answers. Each array has an entry for every line.

    A class is a sense's place. The two after those are "no sense" and "cannot tell".
    """

    def __init__(self, model: Contents, word: str) -> None:
        self.model, self.word = model, (opened := model.word(word))
        self.codes, self.steps = opened.lines.codes, model.book.draws(opened.entry.word, opened.query.name)
        self.recorded = draws_of(self.steps)
        self._classes = {sense: place for place, sense in enumerate(opened.ids)} | {CANNOT_TELL: len(opened.ids) + 1}
        verdicts = opened.located.verdicts
        rows = rows_among(np.fromiter(verdicts, np.int64), self.codes)
        # The last entry takes the answers to lines of a related query.
        answers, by_hand = np.full(len(self.codes) + 1, -1), np.zeros(len(self.codes) + 1, bool)
        answers[rows] = [self._classes.get(one.answer, len(opened.ids)) for one in verdicts.values()]
        by_hand[rows] = [not one.check for one in verdicts.values()]
        self.outdated = np.isin(self.codes, opened.to_check_again)
        self.answers, self.by_hand = np.where(self.outdated, -1, answers[:-1]), by_hand[:-1]
        self.was_checked = self.outdated | ((self.answers >= 0) & ~self.by_hand)

    @cached_property
    def prints(self) -> np.ndarray:
        return self.model.line_editor().method.cache.index(self.word.query).prints

    def rows_of(self, prints: np.ndarray | list[int]) -> np.ndarray:
        """The row of each line that the record names; -1 if it is gone."""
        places = rows_among(np.asarray(prints, np.uint64), self.prints[self._by_print])
        return np.where(places >= 0, self._by_print[places], -1)

    def mask_of(self, prints: list[int]) -> np.ndarray:
        return np.isin(self.prints, np.array(prints, np.uint64)) if prints else np.zeros(len(self.codes), bool)

    @cached_property
    def _by_print(self) -> np.ndarray:
        return np.argsort(self.prints)

    @cached_property
    def guesses(self) -> Guesses:
        """The tagger's guess for every line. A check teaches nothing, so they are kept from one check to the next."""
        opened = self.word
        kept = _guesses.setdefault(opened.lines, Recent(2))
        return kept.get((opened.fitting.version, tuple(opened.ids)), lambda: _guess(opened))

    def frame(self, rows: np.ndarray, parts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """What a draw records of the lines at these rows, in that order. The other arrays are of every line."""
        columns = self.prints, parts, sizes, self.guesses.tags, levels_of(self.guesses.doubts)
        return np.rec.fromarrays([column[rows] for column in columns], dtype=FRAME)

    @cached_property
    def draws(self) -> list[Draw]:
        """The recorded draws or, if there are none, the one that format 3 must have made."""
        if self.recorded or not self.was_checked.any():
            return self.recorded
        return [replayed] if (replayed := _replayed_draw(self)) else []

    @cached_property
    def handed_out(self) -> np.ndarray:
        """A mask of the lines that a draw has taken, whose answers are checks."""
        return self.mask_of([line for draw in self.recorded for line in draw.taken])

    @cached_property
    def on_sheets(self) -> np.ndarray:
        """A mask of the lines that went out on a sheet to check, and have no answer yet."""
        sent = self.mask_of([line for draw in self.recorded if draw.sheet for line in draw.taken])
        return sent & (self.answers < 0)

    @cached_property
    def waiting(self) -> np.ndarray:
        """A mask of the lines that have no answer, and are not in the sample."""
        return (self.answers < 0) & ~self.outdated & ~self.sample.drawn

    @cached_property
    def owed(self) -> np.ndarray:
        """The rows of the lines that are in the sample and need an answer: first the outdated, then the skipped."""
        skipped = self.sample.drawn & (self.answers < 0) & ~self.outdated
        return np.append(np.flatnonzero(self.outdated), np.flatnonzero(skipped))

    @cached_property
    def rates(self) -> np.ndarray:
        """(draws, lines): the rate at which each draw sampled each line's part, even if the line had been answered."""
        rates = np.zeros((len(self.draws), len(self.codes) + 1))
        for own, draw, taken in zip(rates, self.draws, self._reached, strict=True):
            if taken:
                own[self.rows_of(draw.frame["line"])] = _rates(draw.frame, taken)
        return rates[:, :-1]

    @cached_property
    def sample(self) -> Sample:
        """Combines the draws into one sample, in which each stands for a line in proportion to its rate.

        A draw does not stand for a line that it could not take. If that line has lost its answer since, the later
        draws that could take it stand in.
        """
        count, (tags, doubts), no_sense = len(self.codes), self.guesses, len(self.word.ids)
        earlier_tags, earlier_levels, drawn = tags.copy(), levels_of(doubts), np.zeros(count, bool)
        sizes, rates_so_far, open_rates, stood_for, rates_reopened = np.zeros((5, count))
        for draw, rates, taken in zip(self.draws, self.rates, self._reached, strict=True):
            if not taken:
                continue
            rows = self.rows_of(draw.frame["line"])
            could_take = (rows >= 0) & (draw.frame["size"] > 0) & (rates[rows] > 0)
            rows, frame = rows[could_take], draw.frame[could_take]
            rates_reopened[rows] += rates[rows] * (rates_so_far[rows] > open_rates[rows])
            rates_so_far += rates
            open_rates[rows] += rates[rows]
            stood_for[rows] = rates_so_far[rows] - open_rates[rows]
            sizes[rows] = np.where(drawn[rows], sizes[rows], frame["size"])
            drawn |= self.mask_of(taken)
            rows, frame = rows[self.by_hand[rows]], frame[self.by_hand[rows]]
            heirs = [self._classes.get(self.word.entry.heir(one), no_sense) for one in draw.senses]
            earlier_tags[rows], earlier_levels[rows] = np.array([*heirs, no_sense])[frame["tag"]], frame["level"]
        chances = 1 - np.prod(1 - (sizes * self.rates).clip(max=1), axis=0)
        chances *= np.divide(rates_reopened, rates_reopened + stood_for, out=np.ones(count), where=stood_for > 0)
        represented = ((open_rates + stood_for) / rates_so_far.clip(1e-300)).clip(max=1)
        earlier = earlier_tags, earlier_levels
        return Sample(no_sense + 2, tags, doubts, *earlier, self.answers, self.by_hand, drawn, chances, represented)

    @property
    def usable_sample(self) -> Sample | None:
        """The sample, unless no drawn line has an answer, or changed senses mean that some must be checked again."""
        usable = self.was_checked.any() and not self.outdated.any() and self.draws
        return self.sample if usable and self.sample.checked.any() else None

    @cached_property
    def _reached(self) -> list[list[int]]:
        """Each draw's lines up to the last that was checked. Those after it were not skipped, but not yet asked.

        A line that was left unasked may be taken by a later draw. Its answer then shows that the earlier one got so
        far only if it leaves no gap.
        """
        taken, reached = [self.rows_of(draw.taken) for draw in self.draws], []
        takers, last_takers = np.zeros(len(self.codes) + 1, int), np.zeros(len(self.codes) + 1, int)
        for number, rows in enumerate(taken):
            takers[rows] += 1
            last_takers[rows] = number
        for number, (draw, rows) in enumerate(zip(self.draws, taken, strict=True)):
            checked, waiting = (mask[rows] & (rows >= 0) for mask in (self.was_checked, self.answers < 0))
            end = int(np.flatnonzero(checked & (takers[rows] == 1)).max(initial=-1)) + 1
            if end or (last_takers[rows[:1]] == number).all():
                gap = np.append(np.flatnonzero((waiting & ~checked)[end:]) + end, len(rows))[0]
                end = int(np.flatnonzero(checked[:gap]).max(initial=-1)) + 1
            reached.append(draw.taken[:end])
        return reached


def checked_lines(model: Contents, word: str) -> Sample | None:
    """The word's usable sample, if any. Its tags are the present tagger's, so later teaching leaves no stale figure."""
    return Checks(model, word).usable_sample if model.has_lines and model.word(word).edited else None


def within_text(by: str | None, choices: Mapping[str, Any]) -> str:
    """How an annotation records its check's groups: the arguments of `compare` as JSON, or "" if there are none."""
    given = {name: value for name, value in choices.items() if value is not None}
    if by is None and given:
        raise PolysemeError(f"`{next(iter(given))}` goes with `by`, the column within whose groups lines are drawn.")
    return json.dumps({"by": by, **given}, ensure_ascii=False, default=_plain) if by is not None else ""


def groups_within(model: Contents, within: str) -> Grouping | None:
    try:
        return compare(model, **json.loads(within)) if within else None
    except (ValueError, TypeError) as error:
        raise PolysemeError(f"{within!r} does not say within which groups a check was drawn.") from error


def checked_grouping(model: Contents, word: str) -> Grouping | None:
    """The comparison for which the word was last checked, if the corpus still allows it."""
    annotations = model.word(word).entry.annotations if model.has_lines else []
    with suppress(PolysemeError):
        return groups_within(model, next((one.within for one in reversed(annotations) if one.within), ""))
    return None


def document_groups(model: Contents, grouping: Grouping | None) -> np.ndarray:
    """Each document's group, or -1. With no grouping all are in one, and otherwise those with no value are one too."""
    if not grouping:
        return np.zeros(model.corpus.documents, np.int64)
    return np.where(grouping.missing, len(grouping.labels), grouping.groups)


def _rates(frame: np.ndarray, taken: list[int]) -> np.ndarray:
    """For each line of the frame, the rate at which its part was sampled."""
    counts = np.bincount(frame["part"], np.isin(frame["line"], np.array(taken, np.uint64)))
    rates = np.zeros(len(counts))
    for part in np.flatnonzero(counts):
        sizes = frame["size"][(frame["part"] == part) & (frame["size"] > 0)]
        rates[part] = sampling_rate(sizes.astype(float), int(counts[part]))
    return rates[frame["part"]]


def _guess(opened: Word) -> Guesses:
    lines, ids = opened.lines, opened.ids
    if opened.is_whole:
        return Guesses(np.zeros(len(lines.codes), np.int64), np.zeros(len(lines.codes)))
    tagger, tags, doubts = opened.fitting.tagger, [], []
    # A sense that is not shown takes no line. The first class is for a line that has no chance of any.
    shown = np.isin(tagger.senses, [*ids, NONE_OF_THESE])
    classes = np.array([ids.index(sense) if sense in ids else len(ids) for sense in ("", *tagger.senses)])
    for codes in np.array_split(lines.codes, len(lines.codes) // _LINES_AT_ONCE + 1):
        chances = tagger.probabilities(lines.read(codes))
        tags.append(classes[np.column_stack([np.zeros(len(codes)), chances * shown]).argmax(axis=1)])
        doubts.append(1 - chances.max(axis=1, initial=0))
    return Guesses(np.concatenate(tags), np.concatenate(doubts))


def _replayed_draw(checks: Checks) -> Draw | None:
    """Reconstructs a draw of format 3, which kept no record of its draws but took lines in one seeded order.

    None unless the word's checks are at the head of that order, in the corpus that they were drawn from.
    """
    model, word, codes = checks.model, checks.word, checks.codes
    answers = [one for one in word.entry.annotations if one.asked == "check"]
    if {(one.line.corpus, one.line.query) for one in answers} != {(model.corpus.id, word.query.name)}:
        return None
    try:
        groupings = [groups_within(model, within) for within in sorted({one.within for one in answers})]
    except PolysemeError:
        return None
    documents = model.corpus.documents_of(word.lines.uses.places)
    groups = np.column_stack([document_groups(model, grouping)[documents] for grouping in groupings])
    parts = np.where((groups >= 0).any(axis=1), np.unique(groups, axis=0, return_inverse=True)[1].ravel(), -1)
    earlier = [one.line.code for one in word.entry.annotations[: answers[0].turn]]
    is_open, checked = ~np.isin(codes, earlier), np.isin(codes, [one.line.code for one in answers])
    order = np.random.default_rng([model.trained.settings.seed, len(codes)]).permutation(len(codes))
    order, ends = order[(is_open & (parts >= 0))[order]], np.full(parts.max() + 1, -1)
    np.maximum.at(ends, parts[order[checked[order]]], np.flatnonzero(checked[order]))
    taken = order[np.arange(len(order)) <= ends[parts[order]]]
    later = np.count_nonzero(np.isin(codes, list(word.located.verdicts)) & is_open & ~checked)
    if len(taken) > 2 * checked.sum() or later > _MOST_ANSWERED_LATER * len(codes):
        return None
    frame = checks.frame(np.flatnonzero(parts >= 0), parts, is_open)
    draw = Draw(f"3-{word.entry.steps[0].id}", "", False, word.ids, frame)
    skipped_first = taken[np.argsort(checked[taken], kind="stable")]
    draw.taken.extend(checks.prints[skipped_first].tolist())
    return draw


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range | set) else str(value)
