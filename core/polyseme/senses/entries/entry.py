"""What is known of one word: the sum of its steps. It depends on no model, since steps name senses by id."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from polyseme.errors import PolysemeError
from polyseme.senses.entries.lines import LineKey
from polyseme.senses.entries.steps import Step
from polyseme.senses.sense import By
from polyseme.storage.recent import lazy

# The two answers that are no sense.
NONE_OF_THESE, CANNOT_TELL = "none of these", "cannot tell"
MAX_NAME_LENGTH = 80
MAX_DEFINITION_LENGTH = 1000
MAX_SENSES = 50
MOST_ANSWERS = 20_000
# Why a line was answered. "corrected" and "settled" were given in sight of the line's sense, and overrule it.
Asked = Literal["teach", "check", "chosen", "corrected", "settled"]


@dataclass(frozen=True)
class EntrySense:
    """`automatic` is its label if it has no `name`. `members` are its draft's clusters or, by topics, leading topics.

    A `written` sense was defined or added, and stays even with no line. An `owned` one has been touched by a person.
    `gloss` is the dictionary's definition that a person has picked, or "" if they found that none fits.
    """

    id: str
    automatic: str = ""
    name: str = ""
    definition: str = ""
    support: float = 1.0
    members: tuple[int, ...] = ()
    written: bool = False
    owned: bool = False
    gloss: str | None = None


class Answer(NamedTuple):
    """To be saved, for the line with this `code`. With no `annotator` or `time`, they are the editor's and now."""

    code: int
    answer: str
    asked: Asked
    within: str = ""
    annotator: str = ""
    time: str = ""


class Annotation(NamedTuple):
    """`answer` is a sense's id, or one of the two that are no sense. A check was drawn `within` some groups.

    It is `outdated` if a sense has come since that the annotator might have chosen. It was the entry's answer number
    `turn`, and was `given` for that sense, after so many regroupings as its `stage` says.
    """

    line: LineKey
    answer: str
    asked: Asked
    within: str
    annotator: str
    time: str
    turn: int
    stage: int
    given: str
    outdated: bool = False


@dataclass(eq=False)
class Entry:
    """`regroupings` are the merges, splits and definitions since the `last_draft`, and `sides` has each split's lines.

    `draft` is that draft too, unless the senses have been defined since. `lines` stand for the senses. `encoder` is
    one that was chosen in place of the model's. `retired` has the labels of the senses that `define` has replaced, to
    which annotations may still point, and `definitions` has what was last written under each id.
    """

    word: str
    by: By
    steps: Sequence[Step]
    last_draft: Step
    regroupings: list[Step] = field(default_factory=list)
    sides: dict[str, dict[LineKey, str]] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    senses: dict[str, EntrySense] = field(default_factory=dict)
    draft: Step | None = None
    lines: dict[LineKey, str] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)
    encoder: str = ""
    retired: dict[str, str] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, steps: Sequence[Step], earlier: "Entry | None" = None) -> "Entry":
        """Goes on from the `earlier` entry if these steps begin with its own, so that a long history costs nothing."""
        entry, taken = cls(steps[0].word, steps[0].by, steps, steps[0]), 0
        if earlier and earlier.leads_to(steps):
            vars(entry).update((one.name, _unshared(getattr(earlier, one.name))) for one in fields(cls))
            entry.steps, taken = steps, len(earlier.steps)
        for step in steps[taken:]:
            # Answers that are redone after a merge go to the merged sense.
            needs = set(map(entry.heir, step.needs)) if step.action == "annotate" else step.needs
            if not needs <= entry.senses.keys():
                raise PolysemeError(f"This change is about a sense that “{entry.word}” no longer has.")
            getattr(entry, f"_{step.action}")(step)
        return entry

    def leads_to(self, steps: Sequence[Step]) -> bool:
        """Whether its own steps are the first of these."""
        pairs = zip(self.steps, steps, strict=False)
        return len(self.steps) <= len(steps) and all(a is b or (a.id, a.body) == (b.id, b.body) for a, b in pairs)

    def has_only_answers_since(self, earlier: "Entry") -> bool:
        later = self.steps[len(earlier.steps) :]
        return earlier.leads_to(self.steps) and all(step.action == "annotate" and not step.shapes for step in later)

    @lazy
    def version(self) -> tuple[str, ...]:
        return tuple(step.id for step in self.steps)

    @property
    def regroups(self) -> bool:
        """Whether anything but names and definitions has changed."""
        return any(step.action not in ("start", "rename") for step in self.steps)

    @lazy
    def keeps_order(self) -> bool:
        """Someone who answers by number needs senses that stay in their places as their shares move."""
        return not self.draft or any(one.asked in ("teach", "check") for one in self.annotations)

    @property
    def keys(self) -> list[LineKey]:
        """Of every line that its tagger or its record needs."""
        sides = (line for lines in self.sides.values() for line in lines)
        return [*(line for line, _ in self.last_draft.lines), *sides, *(one.line for one in self.annotations)]

    def heir(self, sense: str) -> str:
        """The sense that it was merged into, or itself."""
        return self.merged.get(sense, sense)

    def annotator(self, typed: str) -> str:
        """As it was first written, so that "cd" is no second person beside "CD"."""
        name, known = checked_name(typed), dict.fromkeys(one.annotator for one in self.annotations)
        return next((other for other in known if other.casefold() == name.casefold()), name)

    @property
    def labels(self) -> dict[str, str]:
        """By id. No two are alike, since people answer with them."""
        labels: dict[str, str] = {}
        for sense in sorted(self.senses.values(), key=lambda sense: not sense.name):
            label, taken = (stem := sense.name or sense.automatic), {other.casefold() for other in labels.values()}
            for number in range(2, len(taken) + 2):
                label = f"{stem} ({number})" if label.casefold() in taken else label
            labels[sense.id] = label
        return {sense: labels[sense] for sense in self.senses}

    def _start(self, step: Step) -> None:
        # A start that is redone finds a newer one in its place.
        if not self.senses:
            self._draft(step)

    def _draft(self, step: Step) -> None:
        """A sense that a person has touched stays, even if the new draft gives it no line."""
        if any(drafted["id"] not in self.senses for drafted in step.data["senses"]):
            self._outdate(self.senses)
        kept = {sense.id: replace(sense, members=()) for sense in self.senses.values() if sense.owned}
        self.senses = {key: replace(sense, written=sense.written or bool(sense.name)) for key, sense in kept.items()}
        for drafted in map(_sense, step.data["senses"]):
            old = self.senses.get(drafted.id)
            self.senses[drafted.id] = replace(old, members=drafted.members, support=drafted.support) if old else drafted
        self.draft, self.lines, self.encoder = step, dict(step.lines), step.data.get("reader", "")
        self.last_draft, self.regroupings, self.sides = step, [], {}
        self.annotations = [one._replace(stage=0, given=one.answer) for one in self.annotations]

    def _read(self, step: Step) -> None:
        self.encoder = step.data.get("reader", "")

    def _define(self, step: Step) -> None:
        self.retired |= self.labels
        self.senses = {one["id"]: self.senses[one["id"]] for one in step.data["senses"] if one["id"] in self.senses}
        self._add(step)
        self.senses = {one["id"]: self.senses[one["id"]] for one in step.data["senses"]}
        self.draft, self.lines = None, {line: sense for line, sense in self.lines.items() if sense in self.senses}
        self.regroupings.append(step)

    def _add(self, step: Step) -> None:
        if any(one["id"] not in self.senses for one in step.data["senses"]):
            self._outdate(())
        self.senses |= {one["id"]: replace(_sense(one), written=True, owned=True) for one in step.data["senses"]}
        self.definitions |= {one["id"]: one["definition"] for one in step.data["senses"] if one["definition"]}

    def _rename(self, step: Step) -> None:
        (sense,) = step.needs
        self._change(sense, name=step.data["name"], definition=step.data["definition"])
        if "gloss" in step.data:
            self._change(sense, gloss=step.data["gloss"])
        if step.data["definition"]:
            self.definitions[sense] = step.data["definition"]

    def _merge(self, step: Step) -> None:
        first, *others = senses = [self.senses[sense] for sense in step.data["needs"]]
        heirs = {other.id: first.id for other in others}
        self._change(
            first.id,
            name=next((sense.name for sense in senses if sense.name), ""),
            definition=next((sense.definition for sense in senses if sense.definition), ""),
            gloss=next((sense.gloss for sense in senses if sense.gloss is not None), None),
            support=max(sense.support for sense in senses),
            members=tuple(member for sense in senses for member in sense.members),
            written=any(sense.written for sense in senses),
        )
        self.senses = {key: sense for key, sense in self.senses.items() if key not in heirs}
        self.lines = {line: heirs.get(sense, sense) for line, sense in self.lines.items()}
        self.annotations = [one._replace(answer=heirs.get(one.answer, one.answer)) for one in self.annotations]
        self.merged = {old: heirs.get(heir, heir) for old, heir in self.merged.items()} | heirs
        self.regroupings.append(step)

    def _split(self, step: Step) -> None:
        (sense,), (new,), leaving = step.needs, map(_sense, step.data["senses"]), set(step.data["leaving"])
        staying = tuple(member for member in self.senses[sense].members if member not in new.members)
        self._outdate([sense])
        self._change(sense, members=staying, automatic=step.data["automatic"])
        self.senses[new.id] = replace(new, owned=True)
        # In format 3 a split brought no lines, and parted the draft's.
        lines = [line for line, own in step.lines or self.lines.items() if own == sense]
        self.sides[step.id] = {line: new.id if line.id in leaving else sense for line in lines}
        self.lines = {line: own for line, own in self.lines.items() if own != sense} | self.sides[step.id]
        self.regroupings.append(step)

    def _annotate(self, step: Step) -> None:
        if new := {one["id"]: _sense(one) for one in step.data.get("senses", ())}:
            self._outdate(self.senses)
            self.senses |= new
        for sense in map(self.heir, step.needs | step.shapes):
            if not self.senses[sense].owned:
                self._change(sense)
        for line, answer, asked, within, annotator, time in step.lines:
            said = line, self.heir(answer), asked, within, annotator, time or step.time
            self.annotations.append(Annotation(*said, len(self.annotations), len(self.regroupings), self.heir(answer)))

    def _sign(self, step: Step) -> None:
        """Puts a `name` to the answers that have none, of those given `since` a time."""
        self.annotations = [
            one._replace(annotator=step.data["name"]) if not one.annotator and one.time >= step.data["since"] else one
            for one in self.annotations
        ]

    def _outdate(self, senses: Collection[str]) -> None:
        """A new sense takes uses from these, and from those that had none."""
        losing = {*senses, NONE_OF_THESE}
        self.annotations = [one._replace(outdated=True) if one.answer in losing else one for one in self.annotations]

    def _change(self, sense: str, **changes: Any) -> None:
        self.senses[sense] = replace(self.senses[sense], owned=True, **changes)


def checked_name(typed: str) -> str:
    if len(name := " ".join(unicodedata.normalize("NFC", _whole(typed)).split())) > MAX_NAME_LENGTH:
        raise PolysemeError(f"A name has at most {MAX_NAME_LENGTH} characters, and this one has {len(name):,}.")
    return name


def checked_definition(typed: str) -> str:
    if len(definition := " ".join(_whole(typed).split())) > MAX_DEFINITION_LENGTH:
        raise PolysemeError(f"A definition has at most {MAX_DEFINITION_LENGTH:,} characters, not {len(definition):,}.")
    return definition


def _whole(typed: str) -> str:
    """A terminal in another encoding gives lone surrogates, which cannot be saved."""
    if "Cs" in map(unicodedata.category, typed):
        raise PolysemeError(f"{typed[:MAX_NAME_LENGTH]!r} has a broken character. Type it again.")
    return typed


def _unshared(value: object) -> object:
    return value.copy() if isinstance(value, dict | list) else value


def _sense(saved: dict[str, Any]) -> EntrySense:
    return replace(sense := EntrySense(**saved), members=tuple(sense.members))
