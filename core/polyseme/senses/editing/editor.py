"""The changes that need no lines: naming, merging, undoing and redoing. Each is one transaction."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from polyseme.errors import PolysemeError, counted
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.entry import (
    CANNOT_TELL,
    MAX_SENSES,
    NONE_OF_THESE,
    Entry,
    checked_definition,
    checked_name,
)
from polyseme.senses.entries.steps import Action, Step, with_dependents
from polyseme.senses.entries.store import Store
from polyseme.senses.inventory import Method, SenseGiven, sense_place
from polyseme.text.query import Query

M = TypeVar("M", bound=Method)


class Change(NamedTuple):
    """What was done, and how many other lines it gave another sense. With no lines, that is not known."""

    told: str
    other_lines: int | None = None

    def __repr__(self) -> str:
        if self.other_lines is None:
            return f"{self.told}."
        lines = counted(self.other_lines, "other line") if self.other_lines else "No other line"
        return f"{self.told}. {lines} changed sense."


class Plan(NamedTuple):
    """A step to be taken. `touched` are the codes of the lines that it names itself."""

    action: Action
    body: dict[str, Any]
    told: str
    touched: Sequence[int] = ()


class RestingStepsError(PolysemeError):
    """Later steps rest on one that was to be undone. `steps` has them all."""

    steps: Sequence[Step] = ()


class Editor(Generic[M]):
    """Senses are named as `sense_place` takes them, and are looked up in the store as it is when the change is made."""

    def __init__(self, method: M, store: Store, annotator: str = "", ids: Random | None = None) -> None:
        self.method, self.store, self.annotator = method, store, checked_name(annotator)
        self._ids = ids or Random()

    def rename(self, query: Query, sense: SenseGiven, name: str | None, definition: str | None = None) -> Change:
        """None keeps a name or a definition, and "" takes it away."""
        return self.change(query, partial(self._renaming, query, sense, name, definition))

    def pick_gloss(self, query: Query, sense: SenseGiven, gloss: str) -> Change:
        """One of the dictionary's definitions of the word, or "" if none of them fits."""

        def plan(method: M, entry: Entry) -> Plan | None:
            inventory = method.inventory(query)
            shown = inventory.senses[sense_place(inventory.headings, sense, query.name)]
            if gloss and not (shown.looked_up and gloss in shown.looked_up.offered):
                raise PolysemeError(f"The dictionary does not define “{query.name}” so. Give it as a definition.")
            own = entry.senses[shown.id]
            body = {"needs": [own.id], "name": own.name, "definition": own.definition, "gloss": gloss}
            told = f"Picked a definition for “{shown.label}”" if gloss else f"Found no definition of “{shown.label}”"
            return None if gloss == own.gloss else Plan("rename", body, told)

        return self.change(query, plan)

    def merge(self, query: Query, senses: Sequence[SenseGiven]) -> Change:
        """The first keeps its id."""
        return self.change(query, partial(self._merging, query, senses))

    def rename_and_merge(
        self, query: Query, written: Mapping[str, tuple[str | None, str | None]], merged: Sequence[str]
    ) -> Change:
        """Gives senses, by id, these names and definitions, and then merges some. All of it is saved, or none."""
        renamings = [partial(self._renaming, query, sense, *own) for sense, own in written.items()]
        return self.change(query, *renamings, *([partial(self._merging, query, merged)] if merged else []))

    def name_topic(self, trained: str, topic: int, name: str) -> None:
        body = json.dumps({"trained": trained, "topic": topic, "name": checked_name(name)})
        with self.store.writing() as transaction:
            transaction.append([Step("", "topics", "name topic", body, self.annotator)])

    def undo(self, query: Query, steps: Sequence[str] | None = None, *, later: bool = False) -> Change:
        """By default, the last step. Those that rest on the `steps` go too, but only with `later`."""
        self.method.counted_senses(query)
        with self.store.writing() as transaction:
            before = self.method.with_book(book := transaction.book)
            live = [step for step in history_of(before, book, query) if step.id not in book.undone]
            own = [step.id for step in live if step.action != "start"]
            if not (chosen := set(own[-1:] if steps is None else steps)) or not chosen <= set(own):
                raise PolysemeError(f"“{query.name}” has no such change to undo.")
            going = with_dependents(chosen, live)
            if len(going) > len(chosen) and not later:
                resting = "; ".join(step.effect["told"] for step in going if step.id not in chosen)
                error = RestingStepsError(f"Later changes rest on it: {resting}. With later=True, they are undone too.")
                error.steps = going
                raise error
            transaction.undo(undone := live if len(going) == len(own) else going)
            after = Book(book.steps, {**book.undone, **dict.fromkeys((step.id for step in undone), 1)})
            return _change(before, before.with_book(after), query, f"Undid: {_listed(going)}", _answered(going))

    def redo(self, query: Query, step: str | None = None) -> Change:
        """What was undone together comes back together: by default, what was undone last."""
        self.method.counted_senses(query)
        with self.store.writing() as transaction:
            before = self.method.with_book(book := transaction.book)
            history = history_of(before, book, query)
            undone = {one.id: book.undone[one.id] for one in history if one.id in book.undone}
            if not (number := max(undone.values(), default=0) if step is None else undone.get(step)):
                raise PolysemeError(f"“{query.name}” has no such change to redo.")
            coming = [one for one in history if undone.get(one.id) == number]
            if len(undone) == len(history) and coming[0].action != "start":
                # The entry is gone, so the draft that these steps began from comes back first.
                coming.insert(0, [one for one in history[: history.index(coming[0])] if one.action == "start"][-1])
            after = before.with_book(book.adding(*coming))
            after.entry(query)
            transaction.append(coming)
            return _change(before, after, query, f"Redid: {_listed(coming)}", _answered(coming))

    def change(self, query: Query, *plans: Callable[[M, Entry], Plan | None], own_entry: bool = False) -> Change:
        """A word gets its entry with its first change. With `own_entry`, a related query's does not serve."""
        # The uses are read before the store is locked, so that nobody waits for that.
        self.method.counted_senses(query)
        with self.store.writing() as transaction:
            method, steps = self.method.with_book(book := transaction.book), list[Step]()
            change, entry = Change("Nothing was new"), method.entry(query)
            if not entry or (own_entry and entry.word != query.name):
                steps.append(self._opening(method, book, query))
            opened = len(steps)
            for plan in plans:
                entry = (before := method.with_book(book.adding(*steps))).entry(query)
                assert entry
                if planned := plan(before, entry):
                    steps.append(
                        step := Step(entry.word, entry.by, planned.action, json.dumps(planned.body), self.annotator)
                    )
                    after = method.with_book(book.adding(*steps))
                    change = _change(before, after, query, planned.told, planned.touched)
                    step.effect.update(told=change.told, changed=change.other_lines, shares=shares_of(after, query))
            if len(steps) > opened:
                transaction.append(steps)
            return change

    def new_id(self) -> str:
        return f"s{self._ids.getrandbits(28):07x}"

    def new_sense(self, entry: Entry, name: str, definition: str = "") -> dict[str, Any]:
        if len(entry.senses) >= MAX_SENSES:
            raise PolysemeError(f"A word has at most {MAX_SENSES} senses.")
        return {"id": self.new_id(), "name": free_name(entry, name), "definition": checked_definition(definition)}

    @staticmethod
    def sense_id(method: Method, query: Query, sense: SenseGiven) -> str:
        headings = method.inventory(query).headings
        return headings[sense_place(headings, sense, query.name)].id

    def _renaming(
        self, query: Query, sense: SenseGiven, name: str | None, definition: str | None, method: M, entry: Entry
    ) -> Plan | None:
        own = entry.senses[self.sense_id(method, query, sense)]
        new = own.name if name is None else free_name(entry, name, own.id)
        meaning = own.definition if definition is None else checked_definition(definition)
        if not (new or own.automatic):
            raise PolysemeError("A sense that you wrote yourself needs a name.")
        label = entry.labels[own.id]
        told = f"Named “{label}” “{new}”" if new else f"Gave “{label}” its automatic name again"
        body = {"needs": [own.id], "name": new, "definition": meaning}
        unchanged = (new, meaning) == (own.name, own.definition)
        return None if unchanged else Plan("rename", body, told if new != own.name else f"Defined “{label}”")

    def _merging(self, query: Query, senses: Sequence[SenseGiven], method: M, entry: Entry) -> Plan:
        if len(ids := list(dict.fromkeys(self.sense_id(method, query, sense) for sense in senses))) < 2:
            raise PolysemeError("Choose two senses or more to merge.")
        return Plan("merge", {"needs": ids}, f"Merged {' and '.join(f'“{entry.labels[one]}”' for one in ids)}")

    def _opening(self, method: M, book: Book, query: Query) -> Step:
        """An entry that could not follow a new build keeps what people wrote, and takes the model's new draft."""
        action: Action = "draft" if book.entry(query.name, method.by) else "start"
        effect = {"told": "Started again from the model's draft"}
        return Step(query.name, method.by, action, json.dumps(method.draft(query)), self.annotator, effect)


def history_of(method: Method, book: Book, query: Query) -> list[Step]:
    """The steps, undone or not, of the entry that answers for the query."""
    if entry := method.entry(query):
        return book.history(entry.word, entry.by)
    return book.history(query.name, method.by)


def free_name(entry: Entry, typed: str, sense: str = "") -> str:
    """People answer with names, so no two may be alike."""
    name = allowed_name(typed)
    if name and any(other != sense and label.casefold() == name.casefold() for other, label in entry.labels.items()):
        raise PolysemeError(f"“{entry.word}” has a sense called “{name}” already.")
    return name


def allowed_name(typed: str) -> str:
    if (name := checked_name(typed)).casefold() in (NONE_OF_THESE, CANNOT_TELL):
        raise PolysemeError(f"“{name}” is an answer of its own, and cannot name a sense.")
    return name


def _listed(steps: Sequence[Step]) -> str:
    told = [step.effect["told"] for step in steps if step.action != "start"]
    return "; ".join(told) if len(told) <= 3 else f"{len(told):,} changes"


def _answered(steps: Sequence[Step]) -> list[int]:
    return [line.code for step in steps if step.action == "annotate" for line, *_ in step.lines]


def _change(before: Method, after: Method, query: Query, told: str, touched: Sequence[int] = ()) -> Change:
    if not ((old := before.counted_senses(query)) and (new := after.counted_senses(query))):
        return Change(told)
    # Another encoder may count more lines, or fewer.
    codes, old_rows, new_rows = np.intersect1d(old[0], new[0], assume_unique=True, return_indices=True)
    changed = (old[1][old_rows] != new[1][new_rows]) & ~np.isin(codes, touched)
    return Change(told, round(max(old[2], new[2]) * np.count_nonzero(changed)))


def shares_of(method: Method, query: Query) -> dict[str, float]:
    lines = method.counted_senses(query)
    uses = Counter(lines[1][lines[1] != ""].tolist() if lines else ())
    return {sense: round(count / uses.total(), 4) for sense, count in uses.items()}
