"""Every entry of a model, as its store held them at one moment."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.steps import Step
from polyseme.senses.sense import By


class Book:
    """`steps` stand oldest first. `undone` has, by id, the number of the undoing that took a step back.

    Its entries go on from those of an `earlier` book, where they can.
    """

    def __init__(
        self,
        steps: Sequence[Step] = (),
        undone: Mapping[str, int] = {},
        revision: str = "",
        earlier: "Book | None" = None,
    ) -> None:
        self.steps, self.undone, self.revision = steps, undone, revision
        self._entries: dict[tuple[str, By], Entry] = {}
        self._latest: dict[tuple[str, By], Entry] = earlier._latest if earlier else {}

    def adding(self, *steps: Step) -> "Book":
        ids = {step.id for step in steps}
        undone = {step: number for step, number in self.undone.items() if step not in ids}
        return Book([*(step for step in self.steps if step.id not in ids), *steps], undone, earlier=self)

    def words(self, by: By) -> list[str]:
        """Those that have an entry."""
        return [word for word, kind in self._live if kind == by and word]

    def entry(self, word: str, by: By) -> Entry | None:
        if word and (key := (word, by)) in self._live and key not in self._entries:
            self._entries[key] = self._latest[key] = Entry.of(self._live[key], self._latest.get(key))
        return self._entries.get((word, by))

    def history(self, word: str, by: By) -> list[Step]:
        """With the steps that were undone."""
        return [step for step in self.steps if (step.word, step.by) == (word, by)]

    def draws(self, *words: str) -> list[Step]:
        """The steps that record which lines of these words were handed out."""
        return [step for step in self._live.get(("", "uses"), ()) if step.effect["word"] in words]

    def topic_names(self, trained: str) -> dict[int, str]:
        """Another training has other topics."""
        named = (step.data for step in self._live.get(("", "topics"), ()))
        return {one["topic"]: one["name"] for one in named if one["trained"] == trained}

    def named_topics(self) -> dict[str, int]:
        """How many topics of each training have a name."""
        trainings = {step.data["trained"] for step in self._live.get(("", "topics"), ())}
        return {trained: sum(map(bool, self.topic_names(trained).values())) for trained in trainings}

    @cached_property
    def _live(self) -> dict[tuple[str, By], list[Step]]:
        live: dict[tuple[str, By], list[Step]] = {}
        for step in self.steps:
            if step.id not in self.undone:
                live.setdefault((step.word, step.by), []).append(step)
        return live
