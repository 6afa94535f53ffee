"""What moved in a word's use? The meanings that fell and rose, with a line and collocations for each side."""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.change.design import Sides, design_of
from polyseme.analysis.change.word_change import MEANING, SUBJECT, draw_uses, parts_meaning, read_uses
from polyseme.analysis.lines.uses import find_uses
from polyseme.analysis.word.examples import as_examples
from polyseme.contents import Contents
from polyseme.corpus.collocations import Phrase, adjoining, find_collocations
from polyseme.corpus.grouping import Grouping
from polyseme.corpus.stream import Uses
from polyseme.maths.deferred import pd
from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import evenly
from polyseme.senses.by_uses.wording import Thesaurus
from polyseme.senses.inventory import Inventory
from polyseme.spaces.trained import Example, are_grammar
from polyseme.text.query import Query
from polyseme.text.tokenised import SENTENCE
from polyseme.text.vocabulary import informativeness

_PHRASES = 3
_WORDS_A_SIDE = 10
_LINES_TRIED = 5
_WORDS_IN_A_LABEL = 3
# A word's senses say what moved if one of them fell, and another rose, by this much of its score.
_EXPLAINED_BY_SENSES = 0.5
_USES_A_SIDE = 20_000
# A phrase is listed if it is this many times as common on its side, and this many standard errors commoner.
_LEAST_RATIO, _LEAST_ERRORS = 2, 1.96


class Move(NamedTuple):
    """Some of a word's uses, and their share of the sampled uses on each side.

    They may be a `sense`, counted from 0. Otherwise they are the uses that are more like one side's than the
    other's, or those that stand near certain words. A sense's `definition` is a person's, or else the dictionary's.
    """

    label: str
    shares: tuple[float, float]
    sense: int | None = None
    definition: str = ""

    @property
    def change(self) -> str:
        return f"{self.shares[0]:.0%} → {self.shares[1]:.0%}"


class Evidence(NamedTuple):
    """`moves`, `phrases` and `examples` have one entry for each side: first what fell, and then what rose.

    `course` (groups, 2) has each move's share of a group's `sampled` uses, or NaN.
    """

    word: str
    sides: tuple[str, str]
    moves: list[Move]
    course: np.ndarray
    sampled: np.ndarray
    phrases: list[list[str]]
    examples: list[Example]

    @property
    def moved(self) -> str:
        """What fell and what rose, as in "lack 25% → 2%; desire 28% → 84%"."""
        return "; ".join(f"{move.label} {move.change}" for move in self.moves)


class Shift(NamedTuple):
    """A phrase, its words `before` and `after` the word, and its share of the word's uses on each side."""

    phrase: str
    before: list[str]
    after: list[str]
    shares: tuple[float, float]


def gather_evidence(
    model: Contents, grouping: Grouping, table: "pd.DataFrame", *, subjects: bool = False, definitions: bool = True
) -> list[Evidence]:
    """Explains each row of a `changes_table` that was made with the same `subjects`. `definitions` take a moment."""
    model = model.using("uses")
    thesaurus, kind = Thesaurus(model.senses_part, model.space.spaces), SUBJECT if subjects else MEANING
    evidence = [
        _evidence(model, thesaurus, grouping, word, Sides.at(grouping, group), kind, score)
        for word, group, score in zip(table["word"], table.index, table["score"], strict=True)
    ]
    return [_defined(model, one) for one in evidence] if definitions else evidence


def with_evidence(table: "pd.DataFrame", evidence: list[Evidence]) -> "pd.DataFrame":
    """Adds columns for the `evidence`, which is of the table's first rows. Any others get empty texts."""
    columns = {"moved": [one.moved for one in evidence]}
    for side, name in enumerate(("first", "second")):
        columns[f"{name}_definition"] = [one.moves[side].definition for one in evidence]
        columns[f"{name}_collocations"] = [" | ".join(one.phrases[side]) for one in evidence]
        columns[f"{name}_line"] = [one.examples[side].sentence for one in evidence]
    rest = [""] * (len(table) - len(evidence))
    table = table.reset_index(drop=True)
    table.insert(table.columns.get_loc("uses"), "moved", columns.pop("moved") + rest)
    return table.assign(**{name: texts + rest for name, texts in columns.items()})


def middle_group(model: Contents, word: str, grouping: Grouping) -> int:
    """The period that best halves the word's uses, or the category that has most."""
    groups = grouping.groups[model.corpus.documents_of(find_uses(model, word).places)]
    uses = np.bincount(groups + 1, minlength=len(grouping.labels) + 1)[1:]
    if not grouping.ordered or len(uses) < 2:
        return int(uses.argmax())
    return 1 + int(np.abs(uses.cumsum()[:-1] - uses.sum() / 2).argmin())


def shifting_phrases(model: Contents, word: str, grouping: Grouping, sides: Sides) -> tuple[list[Shift], list[Shift]]:
    """The collocations that mark the first side and those that mark the second, the largest difference first."""
    corpus, vocabulary, design = model.corpus, model.vocabulary, design_of(model.corpus, grouping)
    uses = design.counted(corpus, find_uses(model, word))
    side = sides.of_groups[design.groups[design.stretches_of(uses)]]
    halves = [(own := np.flatnonzero(side == number))[evenly(len(own), _USES_A_SIDE)] for number in range(2)]
    found: tuple[list[Shift], list[Shift]] = [], []
    if not all(map(len, halves)):
        return found
    uses, side = uses.take(np.concatenate(halves)), side[np.concatenate(halves)]
    around = corpus.lexicon.translate(adjoining(corpus.windows(uses, 2)), vocabulary)
    units = np.unique(design.units[design.stretches_of(uses)], return_inverse=True)[1]
    for number, shifts in enumerate(found):
        own = side == number
        for phrase in find_collocations(around[own], vocabulary.counts, model.trained.corpus["words"]):
            has = _stands_in(around, phrase)
            # A score test whose variance comes from whole units, so that one text's or author's refrain is no change.
            by_unit = np.bincount(units, (has - has.mean()) * (own - own.mean()))
            clear = by_unit.sum() >= _LEAST_ERRORS * np.linalg.norm(by_unit)
            if clear and has[own].mean() >= _LEAST_RATIO * has[~own].mean():
                before, after = vocabulary.spell(phrase.before), vocabulary.spell(phrase.after)
                shares = float(has[side == 0].mean()), float(has[side == 1].mean())
                shifts.append(Shift(" ".join([*before, model.query(word).name, *after]), before, after, shares))
        shifts.sort(key=lambda shift: -abs(shift.shares[0] - shift.shares[1]))
    return found


def _evidence(
    model: Contents, thesaurus: Thesaurus, grouping: Grouping, word: str, sides: Sides, kind: int, score: float
) -> Evidence:
    drafter, design, query = model.senses_part.drafter(), design_of(model.corpus, grouping), model.query(word)
    read = read_uses(drafter, draw_uses(drafter, query, design), design)
    groups, units = design.groups[read.stretches], design.units[read.stretches]
    on_sides = members_of(sides.of_groups[groups]) > 0
    leanings = _leanings(read.likeness(np.arange(read.uses.size))[kind], units, on_sides)

    found = _senses_that_moved(model, query, read.uses, on_sides, score) if kind == MEANING else None
    if found:
        moves, members = found
    else:
        members, labels = np.stack([leanings <= 0, leanings > 0]), []
        if kind == MEANING and parts_meaning(drafter.encoder):
            means = members @ read.vectors / members.sum(axis=1, keepdims=True).clip(1)
            labels = [wording.label for wording in thesaurus.wordings(query, drafter.encoder, means)]
        if not labels or _overlap(*labels):
            labels, members = _nearby_words(model, query, read.uses, units, members)
        moves = [Move(label, _shares(own, on_sides)) for label, own in zip(labels, members, strict=True)]

    sampled = np.bincount(groups, minlength=len(grouping.labels))
    counts = np.column_stack([np.bincount(groups, own, len(sampled)) for own in members])
    examples = [
        _example(model, read.uses, own & side if (own & side).any() else side, merits)
        for own, side, merits in zip(members, on_sides, (-leanings, leanings), strict=True)
    ]
    shifts = shifting_phrases(model, word, grouping, sides)
    phrases = [list(dict.fromkeys(shift.phrase for shift in own))[:_PHRASES] for own in shifts]
    course = counts / np.where(sampled, sampled, np.nan)[:, None]
    return Evidence(word, sides.labels, moves, course, sampled, phrases, examples)


def _leanings(likeness: np.ndarray, units: np.ndarray, on_sides: np.ndarray) -> np.ndarray:
    """How much nearer each use is to the second side's uses than to the first's.

    A use is not compared with those of its own document or author, which would flatter it.
    """
    pairs = (units[:, None] != units) & on_sides[:, None]
    with_sides = (likeness * pairs).sum(axis=2) / pairs.sum(axis=2).clip(1)
    first, second = (2 * own - own[side].mean() for own, side in zip(with_sides, on_sides, strict=True))
    return second - first


def _senses_that_moved(
    model: Contents, query: Query, uses: Uses, on_sides: np.ndarray, score: float
) -> tuple[list[Move], np.ndarray] | None:
    """The sense that fell most and the one that rose most, with masks of their uses. None if they moved little."""
    inventory = _inventory(model, query.name)
    if len(headings := inventory.headings) < 2:
        return None
    tags = inventory.tag(model.corpus, uses)
    # A draft gives each of the corpus's lines a sense, while an entry may have answers that give none.
    senses = tags.senses if model.version_of(query.name) else tags.probabilities.argmax(axis=1)
    members = senses == np.arange(len(headings))[:, None]
    shares = [_shares(own, on_sides) for own in members]
    rises = np.diff(shares)[:, 0]
    if min(-rises.min(), rises.max()) <= _EXPLAINED_BY_SENSES * score:
        return None
    chosen = [int(rises.argmin()), int(rises.argmax())]
    return [Move(headings[one].label, shares[one], one) for one in chosen], members[chosen]


def _defined(model: Contents, evidence: Evidence) -> Evidence:
    """Adds the definitions of the senses that moved, except one that the dictionary gives to both."""
    senses = [_inventory(model, evidence.word).senses[move.sense] for move in evidence.moves if move.sense is not None]
    if not senses:
        return evidence
    glosses = [sense.gloss for sense in senses] if senses[0].gloss != senses[1].gloss else [None, None]
    described = zip(evidence.moves, senses, glosses, strict=True)
    moves = [move._replace(definition=sense.definition or gloss or "") for move, sense, gloss in described]
    return evidence._replace(moves=moves)


def _inventory(model: Contents, word: str) -> Inventory:
    """The word's senses. A common word's saved draft serves, so that a slow encoder need read no more uses."""
    return model.inventory(word, read=not (word in model.vocabulary and model.senses_part.encoder().slow))


def _shares(members: np.ndarray, on_sides: np.ndarray) -> tuple[float, float]:
    return float(members[on_sides[0]].mean()), float(members[on_sides[1]].mean())


def _overlap(first: str, second: str) -> bool:
    """Whether two labels have a word in common, and so would not say how their uses differ."""
    return not (first and second) or not set(first.split(", ")).isdisjoint(second.split(", "))


def _nearby_words(
    model: Contents, query: Query, uses: Uses, units: np.ndarray, members: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """For each of two sets of uses, the words near it and not the other, and a mask of the uses near those."""
    vocabulary = model.vocabulary
    around = model.corpus.lexicon.translate(model.corpus.windows(uses, _WORDS_A_SIDE).words, vocabulary)
    words = np.setdiff1d(around, [-1, *vocabulary.ids(query.single_words)])
    words = words[~are_grammar(model.trained, words)]
    has = np.array([np.isin(words, row) for row in around])
    first, second = (has[own].sum(axis=0) / max(own.sum(), 1) for own in members)
    weights = informativeness(vocabulary.counts[words], vocabulary.counts.sum())
    # One document's or author's refrain names nothing.
    weights *= (members_of(np.unique(units, return_inverse=True)[1]) @ has > 0).sum(axis=0) > 1
    labels, near = [], []
    for own, merits in zip(members, (weights * (first - 2 * second), weights * (second - 2 * first)), strict=True):
        best = np.argsort(-merits, kind="stable")[: min(_WORDS_IN_A_LABEL, np.count_nonzero(merits > 0))]
        labels.append(f"near {', '.join(vocabulary.spell(words[best]))}" if len(best) else "uses like the line shown")
        near.append(has[:, best].any(axis=1) if len(best) else own)
    return labels, np.array(near)


def _example(model: Contents, uses: Uses, among: np.ndarray, merits: np.ndarray) -> Example:
    """Of the few lines with most merit `among` those in a mask, picks the one with most text on both sides."""
    rows = np.flatnonzero(among)
    best = uses.take(rows[np.argsort(-merits[rows], kind="stable")[:_LINES_TRIED]])
    lines = model.corpus.lines(best, _WORDS_A_SIDE, SENTENCE)
    return as_examples(model, [max(lines, key=lambda line: min(len(line.before), len(line.after), 30))])[0]


def _stands_in(around: np.ndarray, phrase: Phrase) -> np.ndarray:
    return (around[:, 2 - len(phrase.before) : 2 + len(phrase.after)] == [*phrase.before, *phrase.after]).all(axis=1)
