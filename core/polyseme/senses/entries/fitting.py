"""Fits a tagger to an entry: to its draft's clusters or lines, and to the lines that people have taught."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.senses.entries.clusters import restored_clusters
from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE, Annotation, Entry
from polyseme.senses.entries.verdicts import Answers, Verdict
from polyseme.senses.finding.sample import evenly
from polyseme.senses.tagging.groups import Groups
from polyseme.senses.tagging.readings import rows_among
from polyseme.senses.tagging.tagger import Examples, Prior, Read, Tagger, prior_from_lines

# A fit takes time in the cube of its lines. Of more taught lines, an even sample teaches; all keep their answers.
MOST_TEACHING = 2500
_MOST_HOLDING = 300


class Lines(NamedTuple):
    """Some lines' codes, rising, each with its reading, and the word's mean reading."""

    codes: np.ndarray
    read: Read
    centre: np.ndarray


@dataclass(frozen=True, eq=False)
class Placed:
    """An entry in one corpus. `codes` has those of its lines that were found there, by their keys' ids."""

    entry: Entry
    codes: Mapping[str, int]

    @cached_property
    def _answers(self) -> dict[int, Answers]:
        lines: dict[int, list[Annotation]] = {}
        for one in self.entry.annotations:
            if one.line.id in self.codes:
                lines.setdefault(self.codes[one.line.id], []).append(one)
        return {code: Answers.of(lines[code], self.entry.senses) for code in sorted(lines)}

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """By code. Answers with a sense that has been replaced do not count."""
        return {code: verdict for code, answers in self._answers.items() if (verdict := answers.verdict)}

    @cached_property
    def to_check_again(self) -> set[int]:
        """The checked lines that nobody has answered since the senses changed."""
        return {code for code, answers in self._answers.items() if answers.check and not answers.current}

    @cached_property
    def taught(self) -> dict[int, str]:
        """A line that was drawn for a check never teaches."""
        return {code: one.answer for code, one in self.verdicts.items() if not one.check and one.answer != CANNOT_TELL}

    @cached_property
    def drafted(self) -> dict[int, str]:
        """The draft's lines that nobody has taught."""
        found = {self.codes[line.id]: sense for line, sense in self.entry.lines.items() if line.id in self.codes}
        return {code: found[code] for code in sorted(found) if code not in self.taught}

    @cached_property
    def classes(self) -> list[str]:
        """What a tagger can answer: the senses that something stands for, and perhaps "none of these"."""
        senses = self.entry.senses
        known = {*self.taught.values(), *self.entry.lines.values(), *(key for key in senses if senses[key].members)}
        return [answer for answer in (*senses, NONE_OF_THESE) if answer in known]

    def clusters(self, encoder: str) -> Groups | None:
        """The draft's, if this encoder read them."""
        data = self.entry.draft.data if self.entry.draft else {}
        return restored_clusters(data["clusters"]) if data.get("clusters") and data["encoder"] == encoder else None

    def members(self, clusters: Groups) -> np.ndarray:
        """(clusters, classes): 1 where a cluster belongs."""
        members = np.zeros((len(clusters.sizes), len(self.classes)))
        for column, answer in enumerate(self.classes):
            members[list(self.entry.senses[answer].members) if answer in self.entry.senses else [], column] = 1
        return members

    def fit(self, encoder: str, lines: Lines, drafted: Examples | None = None) -> Tagger:
        """From those of its lines that are among `lines`. `drafted` stands in for the draft's own."""
        prior = None if drafted else self._own_prior(encoder)
        drafted = drafted or self._examples(self.drafted, lines)
        if not prior and len(drafted.senses):
            prior = prior_from_lines(len(self.classes), lines.centre, drafted)
        taught = _thinned(self._examples(self.taught, lines), MOST_TEACHING)
        return Tagger.fit(len(self.classes), lines.centre, prior, _thinned(drafted, _MOST_HOLDING), taught)

    def _own_prior(self, encoder: str) -> Prior | None:
        drafted = [key for key, sense in self.entry.senses.items() if sense.members]
        if len(drafted) == 1 and set(self.entry.lines.values()) <= set(drafted):
            return _constant(np.eye(len(self.classes))[self.classes.index(drafted[0])])
        if clusters := self.clusters(encoder):
            members = self.members(clusters)
            return lambda read: clusters.probabilities(*read) @ members
        return None

    def _examples(self, answers: Mapping[int, str], lines: Lines) -> Examples:
        rows = rows_among(np.fromiter(answers, np.int64), lines.codes)
        senses = np.array([self.classes.index(answer) for answer in answers.values()], np.int64)
        return Examples(lines.read.take(rows[rows >= 0]), senses[rows >= 0])


def _constant(probabilities: np.ndarray) -> Callable[[Read], np.ndarray]:
    return lambda read: np.tile(probabilities, (len(read.vectors), 1))


def _thinned(examples: Examples, most: int) -> Examples:
    """Each sense keeps its share, and at least one line."""
    order = np.argsort(examples.senses, kind="stable")
    rows = np.union1d(order[evenly(len(order), most)], np.unique(examples.senses, return_index=True)[1])
    return Examples(examples.read.take(rows), examples.senses[rows])
