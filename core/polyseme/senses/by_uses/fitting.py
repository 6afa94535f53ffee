"""Makes an entry's tagger, by taking its draft through each later edit in turn."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from zlib import crc32

import numpy as np

from polyseme.encoders.base import Encoder
from polyseme.encoders.store import definition_readings
from polyseme.maths.vectors import have_length
from polyseme.senses.entries.entry import NONE_OF_THESE, Annotation
from polyseme.senses.entries.lines import LineKey
from polyseme.senses.entries.steps import Step
from polyseme.senses.entries.verdicts import LocatedEntry
from polyseme.senses.tagging.centroids import Centroids
from polyseme.senses.tagging.tagger import Tagger
from polyseme.storage.recent import Recent, lazy

# A fit takes time in the cube of its lines. Of more taught lines, a sample teaches; all keep their answers.
MOST_TEACHING = 600


def saved_centroids(draft: Step, encoder: Encoder) -> Centroids | None:
    """The draft's own, if this encoder read them."""
    data = draft.data
    if (data["encoder"], data.get("fast", encoder.fast.id)) != (encoder.id, encoder.fast.id):
        return None
    if data.get("clusters"):
        return Centroids.from_format_3(data["clusters"], [sense["members"] for sense in data["senses"]])
    return Centroids.from_json(data["centroids"]) if data.get("centroids") else None


def sampled_lessons(taught: list[tuple[int, Annotation]]) -> list[tuple[int, Annotation]]:
    """Each sense and each way of answering gets its turn, so that a bulk move crowds out no careful answer.

    Lines are ranked by a hash of their codes, so one more answer hardly changes the sample.
    """
    if len(taught) <= MOST_TEACHING:
        return taught
    taken, turns = Counter[tuple[str, str]](), {}
    for code, one in sorted(taught, key=lambda lesson: crc32(lesson[0].to_bytes(8))):
        taken[one.given, one.asked] += 1
        turns[code] = taken[one.given, one.asked]
    chosen = set(sorted(turns, key=turns.__getitem__)[:MOST_TEACHING])
    return [lesson for lesson in taught if lesson[0] in chosen]


@dataclass(frozen=True, eq=False)
class Fitting:
    """`read` gives the readings of the lines with some codes, and `centre` the word's mean reading.

    Fittings to the same lines may share their `taggers`.
    """

    located: LocatedEntry
    encoder: Encoder
    read: Callable[[np.ndarray], np.ndarray]
    centre: Callable[[], np.ndarray]
    taggers: Recent[Tagger] = field(default_factory=lambda: Recent(1))

    @lazy
    def version(self) -> Hashable:
        """It changes whenever the tagger may. A check or a second opinion leaves it as it is."""
        edits = tuple(step.id for step in self.located.entry.steps if step.action != "annotate")
        return edits, tuple((code, one.given, one.stage) for code, one in self.located.taught.items())

    @lazy
    def drafted(self) -> tuple[list[str], Centroids | None]:
        """The drafted senses that something stands for. Under another encoder, that is the draft's lines."""
        draft = self.located.entry.last_draft
        senses = [sense["id"] for sense in draft.data["senses"]]
        if centroids := saved_centroids(draft, self.encoder):
            return senses, centroids
        found, centroids = self._centroids_of(draft.lines) if len(senses) > 1 else ([], None)
        return found or senses, centroids

    @lazy
    def tagger(self) -> Tagger:
        return self.taggers.get(self.version, self._fitted)

    def _fitted(self) -> Tagger:
        entry, lessons = self.located.entry, sampled_lessons(list(self.located.taught.items()))
        tagger = self._corrected(Tagger.drafted(*self.drafted), lessons, 0)
        taught_at = {one.stage for _, one in lessons}
        for stage, (step, following) in enumerate(zip_longest(entry.regroupings, entry.regroupings[1:]), start=1):
            # Definitions that were written again before any answer are a first try, which holds no line.
            if not (following and step.action == following.action == "define" and stage not in taught_at):
                tagger = self._corrected(self._regrouped(tagger, step), lessons, stage)
        return tagger

    def _regrouped(self, tagger: Tagger, step: Step) -> Tagger:
        if step.action == "merge":
            return tagger.merged(step.data["needs"])
        if step.action == "split":
            (sense,), (new,) = step.needs, step.data["senses"]
            sides = self._centroids_of(self.located.entry.sides[step.id].items(), (sense, new["id"]))[1]
            return tagger.split(sense, new["id"], sides) if sides and len(sides.sizes) == 2 else tagger
        senses = [sense["id"] for sense in step.data["senses"]]
        definitions, codes = self._definitions(senses), self.located.codes
        sample = [codes[line.id] for line, _ in self.located.entry.last_draft.lines if definitions and line.id in codes]
        return tagger.defined({*senses, NONE_OF_THESE}, definitions, self.read(np.array(sample, np.int64)))

    def _corrected(self, tagger: Tagger, lessons: list[tuple[int, Annotation]], stage: int) -> Tagger:
        if not (answers := [one.given for _, one in lessons if one.stage == stage]):
            return tagger
        codes = np.array([code for code, one in lessons if one.stage <= stage], np.int64)
        return tagger.corrected(self.read(codes), answers, self.centre())

    def _definitions(self, senses: list[str]) -> dict[str, np.ndarray]:
        """Their readings, by sense."""
        written = {sense: text for sense in senses if (text := self.located.entry.definitions.get(sense))}
        if not (written and self.encoder.reads_definitions):
            return {}
        return dict(zip(written, self.read_definitions(written.values()), strict=True))

    def read_definitions(self, definitions: Iterable[str]) -> np.ndarray:
        headword = self.located.entry.word.partition("|")[0].partition("_")[0].strip("{}*")
        return definition_readings(self.encoder, [(headword, text) for text in definitions])

    def _centroids_of(
        self, lines: Iterable[tuple[LineKey, str]], order: Iterable[str] = ()
    ) -> tuple[list[str], Centroids | None]:
        """Of the senses that have some line in this corpus."""
        codes = self.located.codes
        found = {codes[line.id]: sense for line, sense in lines if line.id in codes}
        readings = self.read(np.fromiter(found, np.int64))
        senses = np.array(list(found.values()), str)[readable := have_length(readings)].tolist()
        present = [sense for sense in dict.fromkeys([*order, *senses]) if sense in senses]
        return present, Centroids.of(readings[readable], np.array(list(map(present.index, senses)))) if senses else None
