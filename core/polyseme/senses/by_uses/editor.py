"""The changes that need the corpus's lines: defining senses, annotating, splitting, and drafting again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polyseme.encoders.protocol import UseEncoder
from polyseme.errors import PolysemeError
from polyseme.senses.by_uses.drafts import automatic_labels, draft_body
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.by_uses.splitting import sides_of_clusters
from polyseme.senses.entries.editor import Change, Editor, Plan, allowed_name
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
from polyseme.senses.entries.fitting import Placed
from polyseme.senses.entries.taught import Taught
from polyseme.senses.entries.verdicts import OVERRULING
from polyseme.senses.finding.drafting import Draft, Progress, draft_senses
from polyseme.senses.inventory import SenseGiven
from polyseme.senses.tagging.readings import rows_among, uses_of
from polyseme.text.query import Query

# When a new draft's groups are matched with a person's senses, an annotated line counts as this many tagged ones.
_WEIGHT_OF_AN_ANNOTATION = 10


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
            placed = _taught(method, query).placed
            new = _new_answers(placed, self._signed(entry, answers))
            return _annotating(method, query, new, _told(placed, new)) if new else None

        return self.change(query, plan)

    def move(self, query: Query, codes: Sequence[int], sense: SenseGiven | None, name: str = "") -> Change:
        """With no `sense`, the lines start a new one, which may have a `name`."""
        if not len(rows := _rows(self.method, query, codes := sorted(set(codes)))):
            raise PolysemeError(f"Choose some lines of “{query.name}” to move.")

        def plan(method: ByUses, entry: Entry) -> Plan:
            new: list[dict[str, str]] = []
            if sense is None:
                (label,) = automatic_labels(method.desk, method.spaces, query, rows, np.zeros(len(rows), int))
                new.append(self.new_sense(entry, name) | {"automatic": label})
                target, called = new[0]["id"], f"a new sense, “{new[0]['name'] or label}”"
            else:
                called = f"“{entry.labels[target := self.sense_id(method, query, sense)]}”"
            answers = self._signed(entry, [Answer(code, target, "corrected") for code in codes])
            told = f"Moved {len(rows):,} line{'s' * (len(rows) > 1)} to {called}"
            return _annotating(method, query, answers, told, new)

        return self.change(query, plan)

    def split(self, query: Query, sense: SenseGiven, sides: Sequence[Sequence[int]] = ()) -> Change:
        """In two, where the hierarchy of its uses first parts it, or else around two `sides`' codes.

        The larger part keeps the id, the name and the annotated lines.
        """

        def plan(method: ByUses, entry: Entry) -> Plan:
            own, desk, taught = self.sense_id(method, query, sense), method.desk, _taught(method, query)
            finder, readings = desk.part.finder(query), desk.readings(query)
            sampled = taught.guesses(finder.uses.take(finder.sample.rows)) == own
            given = [readings.read(uses_of(np.array(side))).vectors for side in sides]
            leaves = sides_of_clusters(finder, sampled, given)

            def leaving(vectors: np.ndarray) -> np.ndarray:
                return leaves[finder.groups.cosines(vectors).argmax(axis=1)]

            codes = taught.placed.codes
            lines = [line.id for line, drafted in entry.lines.items() if drafted == own and line.id in codes]
            left = leaving(readings.read(uses_of(np.array([codes[line] for line in lines], np.int64))).vectors)
            members, parted = entry.senses[own].members, leaves[finder.tree.clusters[sampled]].astype(int)
            if clusters := taught.placed.clusters(desk.part.encoder.id):
                members = tuple(np.array(members)[leaving(clusters.means[list(members)])].tolist()) if members else ()
            else:
                members = ()
            if left.all() or not left.any() or parted.all() or not parted.any() or (clusters and not members):
                raise PolysemeError(
                    "This sense has too few kinds of use to be split, or was taught and not drafted. Move some of its "
                    "lines to a new sense instead."
                )
            labels = automatic_labels(desk, method.spaces, query, finder.sample.rows[sampled], parted)
            new = self.new_sense(entry, "") | {"automatic": labels[1], "members": members}
            body = {"needs": [own], "senses": [new], "automatic": labels[0], "leaving": np.array(lines)[left].tolist()}
            return Plan("split", body, f"Split “{labels[1]}” from “{entry.labels[own]}”")

        return self.change(query, plan)

    def redraft(
        self, query: Query, encoder: UseEncoder, count: int | None = None, progress: Progress | None = None
    ) -> Change:
        """The reading is done before the store is locked, so it holds up nobody."""
        desk = self.method.desk
        self.method.inventory(query)
        finder, fast = desk.part.finder(query), encoder.id == desk.part.encoder.id
        draft = draft_senses(finder, encoder, count, progress)

        def plan(method: ByUses, entry: Entry) -> Plan:
            close = {"close_encoder": "" if fast else encoder.id}
            if not (entry.draft or count) and close["close_encoder"] != entry.encoder:
                return Plan("read", close, f"Read the lines with {encoder.id}")
            heirs, groups = _heirs(_taught(method, query), draft), None
            ids = [heirs.get(number) or self.new_id() for number in range(len(draft.supports))]
            if fast and len(draft.rows):
                labels_of_clusters = np.zeros(len(finder.groups.sizes), int)
                labels_of_clusters[finder.tree.clusters] = draft.senses
                groups = finder.groups.with_labels(labels_of_clusters)
            labels = automatic_labels(desk, method.spaces, query, draft.rows, draft.senses)
            body = draft_body(desk, query, ids, labels, draft.supports.tolist(), draft.rows, draft.senses, groups)
            told = f"Drafted {len(ids)} sense{'s' * (len(ids) > 1)} with {encoder.id}"
            return Plan("draft", body | close | {"needs": list(heirs.values())}, told)

        if not len(draft.rows):
            raise PolysemeError(f"No use of “{query.name}” has a context to read.")
        return self.change(query, plan, own_entry=True)

    def _signed(self, entry: Entry, answers: Sequence[Answer]) -> list[Answer]:
        names = {name: entry.annotator(name.strip() or self.annotator) for name in {one.annotator for one in answers}}
        return [one._replace(annotator=names[one.annotator]) for one in answers]


def answering_told(asked: Sequence[Asked]) -> str:
    verb = "Checked" if set(asked) == {"check"} else "Settled" if set(asked) == {"settled"} else "Annotated"
    return f"{verb} {len(asked):,} line{'s' * (len(asked) > 1)}"


def _told(placed: Placed, answers: Sequence[Answer]) -> str:
    disputed = sum(
        one.asked not in OVERRULING
        and one.annotator != verdict.standing.annotator
        and len({one.answer, verdict.answer} - {CANNOT_TELL}) > 1
        for one in answers
        if (verdict := placed.verdicts.get(one.code)) and one.code not in placed.to_check_again
    )
    told = answering_told([one.asked for one in answers])
    return told + f"; on {disputed:,}, another's answer differs, and stands until it is settled" * bool(disputed)


def _taught(method: ByUses, query: Query) -> Taught:
    taught = method.taught(query)
    assert taught
    return taught


def _rows(method: ByUses, query: Query, codes: Sequence[int]) -> np.ndarray:
    if ((rows := rows_among(np.array(codes, np.int64), method.desk.readings(query).codes)) < 0).any():
        raise PolysemeError(f"Some of these are no lines of “{query.name}”.")
    return rows


def _new_answers(placed: Placed, answers: Sequence[Answer]) -> list[Answer]:
    new = []
    for one in answers:
        verdict = placed.verdicts.get(one.code)
        if not verdict or one.code in placed.to_check_again:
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
    keys = method.desk.index(query).keys(_rows(method, query, [one.code for one in answers]))
    needs = {one.answer for one in answers} - {NONE_OF_THESE, CANNOT_TELL, *(sense["id"] for sense in new)}
    body: dict[str, Any] = {"needs": sorted(needs), "senses": list(new)}
    body["lines"] = [(key, *one[1:]) for key, one in zip(keys, answers, strict=True)]
    return Plan("annotate", body, told, [key.code for key in keys])


def _heirs(taught: Taught, draft: Draft) -> dict[int, str]:
    """A new group takes the id of the sense of a person's that has most of its lines, if no other group has more."""
    assert taught.readings
    uses, codes = taught.readings.uses.take(draft.rows), taught.readings.codes[draft.rows]
    old = np.array([*taught.ids, ""])[taught.tags(taught.readings.read(uses), codes).senses]
    weights = np.where(np.isin(codes, list(taught.placed.taught)), _WEIGHT_OF_AN_ANNOTATION, 1)
    sizes, claims = np.bincount(draft.senses, weights), []
    for sense in [sense for sense, own in taught.entry.senses.items() if own.owned]:
        shared = np.bincount(draft.senses, weights * (old == sense), len(sizes))
        claims += [(shared[group], int(group), sense) for group in np.flatnonzero(shared > sizes / 2)]
    heirs: dict[int, str] = {}
    for _, group, sense in sorted(claims, reverse=True):
        heirs |= {} if sense in heirs.values() else {group: sense}
    return heirs
