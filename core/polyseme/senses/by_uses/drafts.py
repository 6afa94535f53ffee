"""A draft as an entry stores it: its senses, some lines that stand for each, and perhaps its clusters."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from polyseme.senses.by_uses.drafted import Drafted, members_of_senses
from polyseme.senses.describing.profiles import profiles_of
from polyseme.senses.describing.wording import wordings_of
from polyseme.senses.entries.clusters import saved_clusters
from polyseme.senses.entries.desk import Desk
from polyseme.senses.finding.sample import evenly
from polyseme.senses.inventory import Heading
from polyseme.senses.tagging.groups import Groups
from polyseme.spaces.vectors import Spaces
from polyseme.text.query import Query

# So many lines stand for a draft, and at least so many for each of its senses. One with no clusters needs more.
_LINES, _LINES_WITHOUT_CLUSTERS, _LINES_OF_A_SENSE = 300, 1000, 25


def model_draft(desk: Desk, query: Query, drafted: Drafted, headings: Sequence[Heading]) -> dict[str, Any]:
    """The senses that the model shows for a word that has no entry."""
    rows = senses = np.zeros(0, np.int64)
    if desk.part.corpus:
        readings = desk.readings(query)
        tags = drafted.tags(readings.read(readings.uses.take(readings.counted)), readings.codes[readings.counted])
        rows, senses = readings.counted, tags.probabilities.argmax(axis=1)
    labels, supports = [heading.label for heading in headings], [profile.support for profile in drafted.profiles]
    body = draft_body(desk, query, [one.id for one in headings], labels, supports, rows, senses, drafted.groups)
    return body | {"drafted_by": desk.part.drafted_by(query)}


def draft_body(
    desk: Desk,
    query: Query,
    ids: Sequence[str],
    labels: Sequence[str],
    supports: Sequence[float],
    rows: np.ndarray,
    senses: np.ndarray,
    groups: Groups | None,
) -> dict[str, Any]:
    """`senses` has a place among `ids` for each of these `rows` of the query's uses."""
    most = _LINES if groups else _LINES_WITHOUT_CLUSTERS
    chosen = [evenly(len(rows), most)]
    chosen += [(own := np.flatnonzero(senses == n))[evenly(len(own), _LINES_OF_A_SENSE)] for n in range(len(ids))]
    kept = np.unique(np.concatenate(chosen))
    keys = desk.index(query).keys(rows[kept]) if len(kept) else []
    members = members_of_senses(groups) if groups else [[0] * (not keys)] * len(ids)
    return {
        "senses": [
            {"id": sense, "automatic": label, "support": float(support), "members": own}
            for sense, label, support, own in zip(ids, labels, supports, members, strict=True)
        ],
        "lines": [(key, ids[sense]) for key, sense in zip(keys, senses[kept].tolist(), strict=True)],
        "clusters": saved_clusters(groups) if groups else None,
        "encoder": desk.part.encoder.id,
        "source": desk.part.part.id,
        "version": version("polyseme"),
        "seed": desk.part.trained.settings.seed,
    }


def automatic_labels(desk: Desk, spaces: Spaces, query: Query, rows: np.ndarray, senses: np.ndarray) -> list[str]:
    """For groups of the query's uses, numbered from 0, none of which is empty."""
    readings, count = desk.readings(query), int(senses.max()) + 1
    uses = readings.uses.take(rows)
    vectors = readings.read(uses).vectors
    means = np.array([vectors[senses == sense].mean(axis=0) for sense in range(count)])
    profiles = profiles_of(desk.corpus, desk.part.trained, uses, senses, count, np.ones(count))
    return [wording.label for wording in wordings_of(desk.part, spaces, query, means, profiles)]
