"""One query's senses by uses. Annotated lines keep their answers, and the entry's tagger gives the others theirs."""

from collections import Counter

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Stream, Uses, sampled_rows
from polyseme.encoders.base import Encoder
from polyseme.encoders.store import readings_of
from polyseme.maths.vectors import have_length, rows_among, unit
from polyseme.senses.by_uses.fitting import Fitting
from polyseme.senses.by_uses.textless import Counted
from polyseme.senses.describing.profiles import profiles_of
from polyseme.senses.entries.entry import NONE_OF_THESE
from polyseme.senses.inventory import Heading, Tags
from polyseme.senses.tagging.centroids import Centroids
from polyseme.senses.tagging.tagger import Tagger
from polyseme.spaces.trained import Trained
from polyseme.storage.recent import Recent, lazy
from polyseme.text.query import Query

# A word with more uses has its counts estimated from a sample.
COUNTED_USES, COUNTED_IF_SLOW = 5000, 1000


class Lines:
    """A query's uses in the corpus. `counted` are the rows from which counts are taken, whose readings are kept."""

    def __init__(self, corpus: Corpus, encoder: Encoder, query: Query) -> None:
        self.corpus, self._encoder, self.uses = corpus, encoder, corpus.find(query)
        self.codes = self.uses.codes
        self.counted = sampled_rows(corpus, self.uses, COUNTED_IF_SLOW if encoder.slow else COUNTED_USES)
        self.taggers, self.probabilities = Recent[Tagger](2), Recent[np.ndarray](2)

    @lazy
    def counted_readings(self) -> np.ndarray:
        return readings_of(self._encoder, self.corpus, self.uses.take(self.counted))

    def centre(self) -> np.ndarray:
        return self.counted_readings.sum(axis=0) / np.float32(max(have_length(self.counted_readings).sum(), 1))

    def read(self, codes: np.ndarray) -> np.ndarray:
        """Of any lines of the corpus."""
        rows = rows_among(codes, self.codes[self.counted])
        if "counted_readings" in vars(self) and rows.min(initial=0) >= 0:
            return self.counted_readings[rows]
        return readings_of(self._encoder, self.corpus, Uses.of_codes(codes))


class Word:
    """A word that nobody has `edited` has an entry all the same, with the model's draft as its only step.

    With no text there are no `lines`, and `stored` says what was counted before.
    """

    def __init__(
        self,
        query: Query,
        trained: Trained,
        fitting: Fitting,
        edited: bool,
        lines: Lines | None,
        stored: Counted | None,
    ) -> None:
        self.query, self.fitting, self.edited, self._lines, self._stored = query, fitting, edited, lines, stored
        self.located, self.entry, self.encoder = fitting.located, fitting.located.entry, fitting.encoder
        self._trained, self._answered = trained, Counter(self.located.answers.values())

    @property
    def lines(self) -> Lines:
        assert self._lines
        return self._lines

    @lazy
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

    @lazy
    def headings(self) -> list[Heading]:
        labels = self.entry.labels
        return [
            Heading(one.id, labels[one.id], bool(one.name), one.definition, one.owned, self._answered[one.id])
            for one in map(self.entry.senses.__getitem__, self.ids)
        ]

    @lazy
    def to_check_again(self) -> np.ndarray:
        """The codes of this query's lines whose checks are older than its senses."""
        codes = np.array(sorted(self.located.to_check_again), np.int64)
        return codes[rows_among(codes, self._lines.codes) >= 0] if self._lines else codes[:0]

    @lazy
    def counted(self) -> Counted:
        if self._stored:
            return self._stored
        lines, ids = self.lines, self.ids
        members = self.counted_ids == np.array(ids)[:, None]
        senses, uses = np.where(members.any(axis=0), members.argmax(axis=0), -1), lines.uses.take(lines.counted)
        profiles, means = profiles_of(lines.corpus, self._trained, uses, senses, np.ones(len(ids))), {}
        if not self.is_whole:
            means = {
                one: lines.counted_readings[own].mean(axis=0)
                for one, own in zip(ids, members, strict=True)
                if own.any()
            }
        return Counted(dict(zip(ids, profiles, strict=True)), means, lines.uses.size / max(uses.size, 1))

    @lazy
    def means(self) -> np.ndarray | None:
        """(senses, width). They are the draft's until its senses are regrouped, so that its neighbours stay too."""
        senses, centroids = self.fitting.drafted
        means = dict(self.counted.means)
        if centroids and (self.is_whole or not self.entry.regroups):
            means |= dict(zip(senses, centroids.means, strict=True))
        usual = np.mean(list(means.values()), axis=0) if means else None
        return None if usual is None else np.array([means.get(sense, usual) for sense in self.ids])

    @lazy
    def directions(self) -> np.ndarray | None:
        """Of the `means`. Those of a rounded draft are longer than 1, which makes up for what their cosines lose."""
        if self.means is not None:
            centroids = self.fitting.drafted[1] if self.is_whole or not self.entry.regroups else None
            return unit(self.means) * (np.linalg.norm(centroids.directions, axis=1).mean() if centroids else 1)
        is_rare = self._lines and self.entry.last_draft.data.get("too_few_uses") and len(self.ids) == 1
        return unit(self.lines.centre())[None] if is_rare else None

    @lazy
    def is_whole(self) -> bool:
        """Whether every line has the one sense, which takes no reading to tell."""
        entry = self.entry
        return len(entry.last_draft.data["senses"]) == len(entry.senses) == 1 and not entry.regroups

    @lazy
    def counted_ids(self) -> np.ndarray:
        """Each counted line's sense, or "" if it has none."""
        lines = self.lines
        if self.is_whole:
            return np.array(list(self.entry.senses) * len(lines.counted))
        return self._with_answers(self._guessed(self.counted_probabilities), lines.codes[lines.counted])

    @lazy
    def counted_probabilities(self) -> np.ndarray:
        """By the tagger alone, with a column for each of its answers."""
        lines, fitting = self.lines, self.fitting
        return lines.probabilities.get(fitting.version, lambda: fitting.tagger.probabilities(lines.counted_readings))

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        """Of lines of the corpus, or of uses in new text, which get no sense if they are unlike all the lines."""
        own = bool(self._lines and text is self._lines.corpus)
        centroids = self.fitting.drafted[1]
        if self.is_whole and not (centroids and (typicality or not own)):
            return Tags.of_one_sense(uses.size)
        readings = self.lines.read(uses.codes) if own else readings_of(self.encoder, text, uses)
        chances, ids = self._probabilities(readings), np.array(self.ids)
        if centroids and not own:
            chances *= self._familiarity(centroids, readings)[:, None]
        given = np.where(chances.sum(axis=1) > 0.5, self._guessed(chances), "")
        probabilities = chances @ (np.array(self.fitting.tagger.senses, str)[:, None] == ids)
        # They add up to 1, or to less than a half for a use that has none of the senses.
        totals = probabilities.sum(axis=1, keepdims=True)
        probabilities /= np.where((given != "")[:, None] | (totals >= 0.5), totals, 1)
        if own:
            given, answered = self._with_answers(given, uses.codes), np.isin(uses.codes, list(self.located.verdicts))
            probabilities[answered & (given != "")] = given[answered & (given != ""), None] == ids
        senses, typical = np.where(given != "", (given[:, None] == ids).argmax(axis=1), -1), probabilities.max(axis=1)
        if typicality and self.means is not None:
            typical *= np.vecdot(readings, unit(self.means)[probabilities.argmax(axis=1)])
        return Tags(senses, probabilities, typical)

    def _familiarity(self, centroids: Centroids, readings: np.ndarray) -> np.ndarray:
        """1, or under a half for a use that is unlike every sense, and every line that was taught or counted."""
        familiarity, with_text = np.ones(len(readings)), bool(self._lines)
        far = (centroids.familiarity(readings, readings[:0], with_text=with_text) < 0.5) & have_length(readings)
        if far.any():
            lines = [self.fitting.read(np.fromiter(self.located.taught, np.int64))]
            lines += [self._lines.counted_readings] if self._lines else []
            familiarity[far] = centroids.familiarity(readings[far], np.vstack(lines), with_text=with_text)
        return np.where(familiarity < 0.5, familiarity.clip(0.001), 1)

    def _probabilities(self, readings: np.ndarray) -> np.ndarray:
        """A sense that is not shown, having no counted line, takes no other line either."""
        tagger = self.fitting.tagger
        chances = tagger.probabilities(readings) * np.isin(tagger.senses, [*self.ids, NONE_OF_THESE])
        return chances / chances.sum(axis=1, keepdims=True).clip(1e-300)

    def _guessed(self, chances: np.ndarray) -> np.ndarray:
        names = np.array(["", *("" if answer == NONE_OF_THESE else answer for answer in self.fitting.tagger.senses)])
        return names[np.column_stack([np.zeros(len(chances)), chances]).argmax(axis=1)]

    def _with_answers(self, guessed: np.ndarray, codes: np.ndarray) -> np.ndarray:
        answers, senses = self.located.answers, self.entry.senses
        pairs = zip(codes.tolist(), guessed.tolist(), strict=True)
        return np.array([one if (one := answers.get(code, guess)) in senses else "" for code, guess in pairs], str)

    def _stays(self, sense: str) -> bool:
        """It was written by hand, or has a name and lines that are lost or that nobody has moved."""
        own, entry = self.entry.senses[sense], self.entry
        if own.written or not (own.name or own.definition):
            return own.written
        lines = [line for line, drafted in entry.lines.items() if drafted == sense]
        lines += [one.line for one in entry.annotations if one.answer == sense]
        return any(self.located.codes.get(line.id) not in self.located.verdicts for line in lines)
