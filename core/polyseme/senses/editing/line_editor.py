"""The changes that need the corpus's lines: defining senses, annotating, splitting, and drafting again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError, counted
from polyseme.maths.vectors import evenly, have_length, rows_among
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.by_uses.word import Word
from polyseme.senses.drafts.draft import SAMPLED_USES, Found, attestation
from polyseme.senses.editing.editor import Change, Editor, Plan, allowed_name
from polyseme.senses.entries.entry import (
    CANNOT_TELL,
    MAX_SENSES,
    MOST_ANSWERS,
    NONE_OF_THESE,
    Answer,
    Asked,
    Entry,
    checked_definition,
)
from polyseme.senses.entries.verdicts import OVERRULING, LocatedEntry
from polyseme.senses.finding.finder import Tree
from polyseme.senses.inventory import SenseGiven
from polyseme.senses.tagging.centroids import Centroids
from polyseme.text.query import Query

# When a new draft's groups are matched with a person's senses, an annotated line counts as this many tagged ones.
_WEIGHT_OF_AN_ANNOTATION = 10
# A split that takes less of a sense than this is passed over, if a finer one takes more.
_LEAST_PART = 0.1
_USES_OF_A_SENSE = 3


class LineEditor(Editor[ByUses]):
    def define(self, query: Query, senses: Sequence[tuple[str, str]]) -> Change:
        """Names and definitions, in place of the word's senses. A name that stays keeps its id and lines."""
        written = [(allowed_name(name), checked_definition(definition)) for name, definition in senses]
        names = [name.casefold() for name, _ in written]
        if not (0 < len(names) <= MAX_SENSES and all(names) and len(set(names)) == len(names)):
            raise PolysemeError(f"Give from 1 to {MAX_SENSES} senses, each with a name of its own.")

        def plan(method: ByUses, entry: Entry) -> Plan | None:
            if not entry.draft and written == [(one.name, one.definition) for one in entry.senses.values()]:
                return None
            ids = {label.casefold(): sense for sense, label in entry.labels.items()}
            new = [{"id": ids.get(n.casefold()) or self.new_id(), "name": n, "definition": d} for n, d in written]
            body = {"senses": new, "needs": [ids[name] for name in names if name in ids]}
            return Plan("define", body, f"Defined {', '.join(f'“{name}”' for name, _ in written)}")

        return self.change(query, plan, own_entry=True)

    def add(self, query: Query, name: str, definition: str = "") -> Change:
        def plan(method: ByUses, entry: Entry) -> Plan:
            if not (sense := self.new_sense(entry, name, definition))["name"]:
                raise PolysemeError("A sense that you write yourself needs a name.")
            return Plan("add", {"senses": [sense]}, f"Added “{sense['name']}”")

        return self.change(query, plan)

    def annotate(self, query: Query, answers: Sequence[Answer]) -> Change:
        """Each answer is a sense's id, or one of the two that are no sense. One that is there already adds nothing."""

        def plan(method: ByUses, entry: Entry) -> Plan | None:
            located = method.word(query).located
            new = _new_answers(located, self._signed(entry, answers))
            return _annotating(method, query, new, _told(located, new)) if new else None

        return self.change(query, plan)

    def move(self, query: Query, codes: Sequence[int], sense: SenseGiven | None, name: str = "") -> Change:
        """With no `sense`, the lines start a new one, which may have a `name`."""
        if not len(rows := _rows(self.method, query, codes := sorted(set(codes)))):
            raise PolysemeError(f"Choose some lines of “{query.name}” to move.")

        def plan(method: ByUses, entry: Entry) -> Plan:
            new: list[dict[str, str]] = []
            if sense is None:
                (label,) = _labels(method, method.word(query), np.array(codes), np.zeros(len(rows), int))
                new.append(self.new_sense(entry, name) | {"automatic": label})
                target, called = new[0]["id"], f"a new sense, “{new[0]['name'] or label}”"
            else:
                called = f"“{entry.labels[target := self.sense_id(method, query, sense)]}”"
            answers = self._signed(entry, [Answer(code, target, "corrected") for code in codes])
            told = f"Moved {counted(len(rows), 'line')} to {called}"
            return _annotating(method, query, answers, told, new)

        return self.change(query, plan)

    def split(self, query: Query, sense: SenseGiven, sides: Sequence[Sequence[int]] = ()) -> Change:
        """In two, where its uses differ most, or else around two `sides`' codes.

        The larger part keeps the id, the name and the annotated lines.
        """

        def plan(method: ByUses, entry: Entry) -> Plan:
            own, word = self.sense_id(method, query, sense), method.word(query)
            if sides:
                codes, parts = np.concatenate(sides), np.repeat([0, 1], list(map(len, sides)))
            else:
                codes, parts = _halves_of_sense(method, word, own)
            staying, leaving = _labels(method, word, codes, parts)
            keys = method.cache.index(query).keys(_rows(method, query, codes.tolist()))
            body = {
                "needs": [own],
                "senses": [self.new_sense(entry, "") | {"automatic": leaving}],
                "automatic": staying,
            }
            body["lines"] = [(key, own) for key in keys]
            body["leaving"] = [key.id for key, part in zip(keys, parts, strict=True) if part]
            return Plan("split", body, f"Split “{leaving}” from “{entry.labels[own]}”")

        return self.change(query, plan)

    def redraft(self, query: Query, encoder: str | None = None, count: int | None = None) -> Change:
        """With the pretrained `encoder` that has this id, or else the model's. `count` fixes the number of senses.

        If an encoder is named and no count, senses that were all defined stay, and their lines are read with it.
        """
        cache = self.method.cache
        reader = "" if encoder in (None, cache.part.encoder_id) else str(encoder)
        drafter = cache.part.drafter(reader)
        most = min(max(drafter.sample(query).size // _USES_OF_A_SENSE, 1), MAX_SENSES)
        if count is not None and not 1 <= count <= most:
            room = "1 sense" if most == 1 else f"1 to {most} senses"
            raise PolysemeError(f"The {len(cache.codes(query)):,} uses of {query.name!r} allow {room}, not {count}.")
        # All the reading is done before the store is locked, so it holds up nobody.
        cache.lines(query, drafter.encoder).centre()
        if not (found := drafter.find(query, count)).uses.size:
            raise PolysemeError(f"No use of “{query.name}” has a context to read.")
        senses, supports = found.split
        centroids = Centroids.of(found.readings, senses)

        def plan(method: ByUses, entry: Entry) -> Plan | None:
            if encoder and not (entry.draft or count):
                told = f"Read the lines with {drafter.encoder.id}"
                return None if reader == entry.encoder else Plan("read", {"reader": reader}, told)
            last = entry.last_draft
            if last.action == "draft" and not entry.regroupings and last.data.get("centroids") == centroids.to_json():
                return None
            heirs = _heirs(method.word(query), found) if method.counted_senses(query) else {}
            ids = [heirs.get(number) or self.new_id() for number in range(len(supports))]
            attested = supports.tolist() if len(ids) > 1 else [attestation(len(cache.codes(query)))]
            body = cache.draft_body(query, drafter.encoder, ids, attested, centroids)
            keys = cache.index(query).keys(_rows(method, query, found.uses.codes.tolist()))
            body |= {"lines": [(key, ids[sense]) for key, sense in zip(keys, senses.tolist(), strict=True)]}
            told = f"Drafted {counted(len(ids), 'sense')} with {drafter.encoder.id}"
            return Plan("draft", body | {"reader": reader, "needs": list(heirs.values())}, told)

        return self.change(query, plan, own_entry=True)

    def _signed(self, entry: Entry, answers: Sequence[Answer]) -> list[Answer]:
        names = {name: entry.annotator(name.strip() or self.annotator) for name in {one.annotator for one in answers}}
        return [one._replace(annotator=names[one.annotator]) for one in answers]


def answering_told(asked: Sequence[Asked]) -> str:
    verb = "Checked" if set(asked) == {"check"} else "Settled" if set(asked) == {"settled"} else "Annotated"
    return f"{verb} {counted(len(asked), 'line')}"


def _told(located: LocatedEntry, answers: Sequence[Answer]) -> str:
    disputed = sum(
        one.asked not in OVERRULING
        and one.annotator != verdict.standing.annotator
        and len({one.answer, verdict.answer} - {CANNOT_TELL}) > 1
        for one in answers
        if (verdict := located.verdicts.get(one.code)) and one.code not in located.to_check_again
    )
    told = answering_told([one.asked for one in answers])
    return f"{told}; on {disputed:,}, another's answer differs, and stands until it is settled" if disputed else told


def _halves_of_sense(method: ByUses, word: Word, sense: str) -> tuple[np.ndarray, np.ndarray]:
    """The codes of some of its lines, and 0 or 1 for each."""
    lines = word.lines
    rows = np.flatnonzero((word.counted_ids == sense) & have_length(lines.counted_readings))
    rows = rows[evenly(len(rows), SAMPLED_USES)]
    uses, drafter = lines.uses.take(lines.counted[rows]), method.cache.part.drafter(word.entry.encoder)
    tree = Tree(drafter.without_inflection(word.query, uses, lines.counted_readings[rows]))
    if len(rows) < 2 * _USES_OF_A_SENSE or not (parts := tree.cut_into(2, _LEAST_PART)).any():
        raise PolysemeError("This sense has too few kinds of use to be split. Move some of its lines to a new sense.")
    return uses.codes, parts


def _labels(method: ByUses, word: Word, codes: np.ndarray, groups: np.ndarray) -> list[str]:
    """For groups of the word's lines, numbered from 0. One group is labelled as it differs from all the lines."""
    means = Centroids.of(word.lines.read(codes), groups).means
    beside = means if len(means) > 1 else np.vstack([means, word.lines.centre()])
    return [one.label for one in method.cache.thesaurus.wordings(word.query, word.encoder, beside)[: len(means)]]


def _rows(method: ByUses, query: Query, codes: Sequence[int]) -> np.ndarray:
    if ((rows := rows_among(np.array(codes, np.int64), method.cache.codes(query))) < 0).any():
        raise PolysemeError(f"Some of these are no lines of “{query.name}”.")
    return rows


def _new_answers(located: LocatedEntry, answers: Sequence[Answer]) -> list[Answer]:
    new = []
    for one in answers:
        verdict = located.verdicts.get(one.code)
        if not verdict or one.code in located.to_check_again:
            known = False
        elif one.asked in OVERRULING:
            known = verdict.answer == one.answer and not verdict.disputed
        elif not one.annotator and "" not in verdict.blind:
            # With no name, it may be the same sheet again, which would agree with itself.
            known = any(other.answer == one.answer for other in verdict.blind.values())
        else:
            known = one.annotator in verdict.blind and verdict.blind[one.annotator].answer == one.answer
        new += [] if known else [one]
    return new


def _annotating(
    method: ByUses, query: Query, answers: Sequence[Answer], told: str, new: Sequence[dict[str, str]] = ()
) -> Plan:
    if len(answers) > MOST_ANSWERS:
        raise PolysemeError(f"At most {MOST_ANSWERS:,} lines are annotated at once, not {len(answers):,}.")
    keys = method.cache.index(query).keys(_rows(method, query, [one.code for one in answers]))
    needs = {one.answer for one in answers} - {NONE_OF_THESE, CANNOT_TELL, *(sense["id"] for sense in new)}
    body: dict[str, Any] = {"needs": sorted(needs), "senses": list(new)}
    body["lines"] = [(key, *one[1:]) for key, one in zip(keys, answers, strict=True)]
    return Plan("annotate", body, told, [key.code for key in keys])


def _heirs(word: Word, found: Found) -> dict[int, str]:
    """A new group takes the id of the sense of a person's that has most of its lines, if no other group has more."""
    old, groups = np.array([*word.ids, ""])[word.tag(word.lines.corpus, found.uses).senses], found.split.senses
    weights = np.where(np.isin(found.uses.codes, list(word.located.taught)), _WEIGHT_OF_AN_ANNOTATION, 1)
    sizes, claims = np.bincount(groups, weights), []
    for sense in [sense for sense, own in word.entry.senses.items() if own.owned]:
        shared = np.bincount(groups, weights * (old == sense), len(sizes))
        claims += [(shared[group], int(group), sense) for group in np.flatnonzero(shared > sizes / 2)]
    heirs: dict[int, str] = {}
    for _, group, sense in sorted(claims, reverse=True):
        heirs |= {} if sense in heirs.values() else {group: sense}
    return heirs
