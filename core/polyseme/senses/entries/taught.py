"""A word's senses as its entry has them. Annotated lines keep their answers, and a tagger gives the others theirs."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.corpus.stream import Uses
from polyseme.encoders.choosing import encoder_at_hand
from polyseme.encoders.pretrained.encoder import Passage
from polyseme.maths.vectors import unit
from polyseme.senses.describing.found import Profile
from polyseme.senses.describing.profiles import profiles_of
from polyseme.senses.entries.entry import NONE_OF_THESE
from polyseme.senses.entries.fitting import Placed
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.inventory import SURE, Heading, Tags
from polyseme.senses.tagging.groups import doubted
from polyseme.senses.tagging.readings import Readings, codes_of, rows_among, uses_of
from polyseme.senses.tagging.tagger import Read, Tagger
from polyseme.text.query import Query

# From this many taught lines on, no line is left unsure: a check then says how often the likeliest sense is wrong.
LINES_ENDING_DOUBT = 10


class Close(NamedTuple):
    """The lines that a pretrained encoder has read: their codes, rising, their centred readings, and their chances.

    Of those that a build read, only the chances were kept. They have the fast encoder's readings, and no `tagger`.
    """

    encoder: str
    codes: np.ndarray
    points: np.ndarray
    chances: np.ndarray
    tagger: Tagger | None = None


class Counted(NamedTuple):
    """By sense id: its profile and its mean reading. Each counted use stands for `scale` of the corpus's."""

    profiles: dict[str, Profile]
    means: dict[str, np.ndarray]
    scale: float


class Taught:
    """With no text there are no `readings`, and `stored` says what was counted before."""

    def __init__(
        self,
        placed: Placed,
        tagger: Tagger,
        part: SensesPart,
        readings: Readings | None = None,
        close: Close | None = None,
        stored: Counted | None = None,
    ) -> None:
        self.placed, self.entry, self.tagger, self.readings, self.close = placed, placed.entry, tagger, readings, close
        self._part, self._clusters, self._stored = part, placed.clusters(part.encoder.id), stored
        self._answered = Counter(verdict.answer for verdict in placed.verdicts.values())

    @cached_property
    def ids(self) -> list[str]:
        """Most used first, unless the entry keeps their order. One with no line goes, unless it would be missed."""
        if self._stored:
            uses = Counter({sense: profile.uses for sense, profile in self._stored.profiles.items()})
        else:
            uses = Counter(self.counted_ids.tolist())
        senses = self.entry.senses
        shown = [sense for sense in senses if uses[sense] or self._answered[sense] or self._stays(sense)]
        if self.entry.keeps_order:
            return shown or list(senses)
        return sorted(shown or senses, key=lambda sense: (-uses[sense], -self._answered[sense]))

    @cached_property
    def to_check_again(self) -> np.ndarray:
        """The codes of this query's lines whose checks are older than its senses."""
        codes = np.array(sorted(self.placed.to_check_again), np.int64)
        return codes[rows_among(codes, self.readings.codes) >= 0] if self.readings else codes[:0]

    @cached_property
    def headings(self) -> list[Heading]:
        labels = self.entry.labels
        return [
            Heading(one.id, labels[one.id], bool(one.name), one.definition, one.owned, self._answered[one.id])
            for one in map(self.entry.senses.__getitem__, self.ids)
        ]

    @property
    def members(self) -> list[list[int]]:
        return [list(self.entry.senses[sense].members) for sense in self.ids]

    @property
    def profiles(self) -> list[Profile]:
        return [self.counted.profiles[one]._replace(support=self.entry.senses[one].support) for one in self.ids]

    @property
    def means(self) -> np.ndarray | None:
        """While the draft prevails, they are its clusters', so that a new name leaves the neighbours as they were."""
        if len(self.ids) == 1 and not self.placed.taught:
            return None
        means, clusters = np.array([self.counted.means[sense] for sense in self.ids]), self._clusters
        for row, members in enumerate(self.members):
            if clusters and members and len(self.placed.taught) < LINES_ENDING_DOUBT:
                means[row] = np.average(clusters.means[members], axis=0, weights=clusters.sizes[members])
        return means

    @property
    def scale(self) -> float:
        return self.counted.scale

    @property
    def needs_no_reading(self) -> bool:
        return len(self.ids) == 1 and self.placed.classes == self.ids and not self.placed.verdicts

    @cached_property
    def counted(self) -> Counted:
        if not (readings := self.readings):
            assert self._stored
            return self._stored
        uses, ids = readings.uses.take(readings.counted), self.ids
        members = self.counted_ids == np.array(ids)[:, None]
        senses = np.where(members.any(axis=0), members.argmax(axis=0), -1)
        profiles = profiles_of(readings.corpus, self._part.trained, uses, senses, len(ids), np.ones(len(ids)))
        sums = members.astype(np.float32) @ readings.read(uses).vectors
        means = np.where(members.any(axis=1)[:, None], sums / members.sum(axis=1).clip(1)[:, None], readings.centre)
        by_id = dict(zip(ids, profiles, strict=True)), dict(zip(ids, means.astype(np.float32), strict=True))
        return Counted(*by_id, readings.uses.size / max(uses.size, 1))

    @cached_property
    def counted_chances(self) -> np.ndarray:
        """(counted lines, classes), by the tagger alone."""
        assert self.readings
        uses = self.readings.uses.take(self.readings.counted)
        return self.chances(self.readings.read(uses), codes_of(uses))

    @cached_property
    def counted_ids(self) -> np.ndarray:
        """Each counted line's sense, or "" if it has none."""
        assert self.readings
        return self._with_answers(self._guessed(self.counted_chances), self.readings.codes[self.readings.counted])

    def chances(self, read: Read, codes: np.ndarray | None = None) -> np.ndarray:
        """(uses, classes). `codes` are given for lines of the corpus, some of which may have been read closely."""
        chances = self.tagger.probabilities(read)
        if self.close and codes is not None:
            rows = rows_among(codes, self.close.codes)
            chances[rows >= 0] = self.close.chances[rows[rows >= 0]]
        return chances

    def guesses(self, uses: Uses) -> np.ndarray:
        """The tagger's own sense, or "", for each of these lines of the corpus, whatever people have answered."""
        assert self.readings
        return self._guessed(self.chances(self.readings.read(uses), codes_of(uses)))

    def tags(self, read: Read, codes: np.ndarray | None = None) -> Tags:
        return self._tags(read, self.chances(read, codes), codes)

    def tags_of_new(self, read: Read, passages: Iterable[Passage] | None) -> Tags:
        """Of uses in other text than the corpus. Their `passages` are read closely, if the entry's encoder is here."""
        chances, close = self.chances(read), self.close
        if passages and close and close.tagger and (encoder := encoder_at_hand(close.encoder)):
            vectors = encoder.read_passages(list(passages))
            chances = close.tagger.probabilities(Read(vectors, np.full(len(vectors), np.nan)))
        chances = doubted(chances, np.where(chances.sum(axis=1) > 0.5, self._familiarity(read), 1), read.vectors)
        tags = self._tags(read, chances, None)
        return tags._replace(senses=np.where(tags.probabilities.sum(axis=1) < 0.5, -1, tags.senses))

    def _familiarity(self, read: Read) -> np.ndarray:
        """With the word's own lines. Those that people taught count too, however rare their kind."""
        readings, taught = self.readings, np.fromiter(self.placed.taught, np.int64)
        found = self._part.found(readings.query if readings else Query.of_word(self.entry.word))
        if not (found and found.groups) or (len(taught) and not readings):
            return np.ones(len(read.vectors))
        if found.groups.senses == len(self.ids) == 1 and not len(taught):
            return found.groups.probabilities(*read)[:, 0]
        return found.groups.familiarity(read.vectors, readings.read(uses_of(taught)).vectors if readings else None)

    def _tags(self, read: Read, chances: np.ndarray, codes: np.ndarray | None) -> Tags:
        classes, ids = self.placed.classes, np.array(self.ids)
        chances = chances * np.isin(classes, [*ids, NONE_OF_THESE])
        probabilities = chances @ (np.array(classes, str)[:, None] == ids) + 1e-300
        given, totals = self._guessed(chances), probabilities.sum(axis=1, keepdims=True)
        lacking = (given == "") | (chances.sum(axis=1) < 0.5) & (codes is None)
        # As in a draft, those of a use that has none of the senses add up to less than a half.
        probabilities /= np.where(lacking[:, None] & (totals < 0.5) & chances.any(axis=1)[:, None], 1, totals)
        if codes is not None:
            given, answered = self._with_answers(given, codes), np.isin(codes, list(self.placed.verdicts))
            probabilities[answered & (given != "")] = given[answered & (given != ""), None] == ids
        senses = np.where(given != "", (given[:, None] == ids).argmax(axis=1), -1)
        means = unit(np.array([self.counted.means[sense] for sense in self.ids]))[probabilities.argmax(axis=1)]
        return Tags(senses, probabilities, np.einsum("ud,ud->u", read.vectors, means) * probabilities.max(axis=1))

    def _guessed(self, chances: np.ndarray) -> np.ndarray:
        names = np.array([*("" if answer == NONE_OF_THESE else answer for answer in self.placed.classes), ""])
        doubting = self.entry.draft and len(self.placed.taught) < LINES_ENDING_DOUBT
        sure = chances.max(axis=1, initial=0) >= (SURE if doubting else 1e-9)
        return names[np.where(sure, chances.argmax(axis=1) if chances.size else 0, -1)]

    def _with_answers(self, guessed: np.ndarray, codes: np.ndarray) -> np.ndarray:
        verdicts, senses = self.placed.verdicts, self.entry.senses
        answers = np.array([*(one.answer if one.answer in senses else "" for one in verdicts.values()), ""])
        rows = rows_among(codes, np.fromiter(verdicts, np.int64))
        return np.where(rows >= 0, answers[rows], guessed)

    def _stays(self, sense: str) -> bool:
        """It was written by hand, or has a name and lines that are lost or that nobody has moved."""
        own, entry = self.entry.senses[sense], self.entry
        if own.written or not (own.name or own.definition):
            return own.written
        lines = [line for line, drafted in entry.lines.items() if drafted == sense]
        lines += [one.line for one in entry.annotations if one.answer == sense]
        return any(self.placed.codes.get(line.id) not in self.placed.verdicts for line in lines)
