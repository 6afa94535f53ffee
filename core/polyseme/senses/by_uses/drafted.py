"""A word's senses as the model found them, for a word that has no entry."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from polyseme.encoders.pretrained.encoder import Passage
from polyseme.senses.describing.found import Found
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.inventory import Heading, Tags, draft_id
from polyseme.senses.tagging.groups import Groups
from polyseme.senses.tagging.readings import uses_of
from polyseme.senses.tagging.tagger import Read
from polyseme.text.query import Query


class Drafted:
    def __init__(self, part: SensesPart, query: Query, found: Found) -> None:
        self._part, self._query, self._found = part, query, found
        self.profiles, self.scale, self.needs_no_reading = found.profiles, found.scale, len(found.profiles) == 1

    @cached_property
    def groups(self) -> Groups | None:
        """A word of one sense may have none saved, and then has them only in a model with text."""
        return self._found.groups or (self._part.finder(self._query).groups if self._part.corpus else None)

    @cached_property
    def members(self) -> list[list[int]]:
        return members_of_senses(self._found.groups) if self._found.groups else [[0]]

    @property
    def means(self) -> np.ndarray | None:
        return self._found.groups.sense_means() if self._found.groups else None

    @property
    def headings(self) -> list[Heading]:
        """Their labels are left to be found."""
        return [Heading(draft_id(self._part.part.id, self._query.name, own[0]), "") for own in self.members]

    def tags(self, read: Read, codes: np.ndarray | None = None) -> Tags:
        """`codes` are given for lines of the corpus. Those of a word of one sense all have it."""
        if not (groups := self.groups):
            return Tags.of_one_sense(len(read.vectors))
        probabilities = groups.probabilities(*read)
        if codes is not None and groups.senses == 1:
            probabilities[:] = 1
        elif codes is not None and (settled := self._found.settled):
            probabilities = settled.overrule(uses_of(codes).places, probabilities)
        return Tags.of(probabilities, groups.typicality(read.vectors, probabilities))

    def tags_of_new(self, read: Read, passages: Iterable[Passage] | None) -> Tags:
        """Of uses in other text than the corpus. Only the fast encoder's readings are needed."""
        return self.tags(read)


def members_of_senses(groups: Groups) -> list[list[int]]:
    """Each sense's clusters, largest first."""
    order = np.argsort(-groups.sizes, kind="stable")
    return [order[groups.labels[order] == sense].tolist() for sense in range(groups.senses)]
