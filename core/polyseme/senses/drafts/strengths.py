"""How plainly does each pair of a word's senses make it polysemous? Discover ranks words by their strongest pair."""

from collections.abc import Sequence

import numpy as np

from polyseme.maths.vectors import unit
from polyseme.senses.describing.profiles import Profile
from polyseme.senses.drafts.part import SensesPart

# The subject has this share of the distance. A word's noun and verb are read far apart, but have the same subject.
_SUBJECT, _FAR_APART = 0.2, 0.7
# A sense counts in full from this share of the uses.
_WELL_USED = 0.25
# A word that occurs once in so many words is half familiar.
_HALF_FAMILIAR = 120_000
# A name, a compound and a single letter count for less: *Wi-Fi* and *sci-fi* do not make *fi* a polysemous word. So
# does every form of a lemma but its commonest.
_MINOR = 0.7


def strengths_of(
    part: SensesPart, word: int, profiles: Sequence[Profile], means: np.ndarray, encoder: str = ""
) -> tuple[np.ndarray, np.ndarray]:
    """(senses, senses) from 0 to 1, and which senses are names. `means` are their mean readings."""
    trained, spelt = part.trained, part.trained.vocabulary.words[word]
    directions, subjects = unit(means), part.encoder(encoder).subjects(means)
    apart = 1 - (1 - _SUBJECT) * directions @ directions.T - _SUBJECT * subjects @ subjects.T
    uses, supports = np.array([(one.uses, one.support) for one in profiles], float).T
    kinds = np.array([one.kind(trained, part.capitals_mark_names) for one in profiles])
    signs = (uses / max(uses.sum(), 1) / _WELL_USED).clip(max=1) ** 0.25, np.sqrt(supports)
    weights = np.prod([np.minimum.outer(own, own) for own in (*signs, np.where(kinds == "meaning", 1, _MINOR))], axis=0)
    count = float(trained.vocabulary.counts[word])
    familiarity = np.sqrt(count / (count + trained.corpus["words"] / _HALF_FAMILIAR))
    is_minor = part.lemma(spelt) != spelt or (len(spelt) == 1 and spelt.islower())
    strengths = (apart / _FAR_APART).clip(0, 1) * weights * familiarity * (_MINOR if is_minor else 1)
    return np.triu(strengths, 1), kinds == "name"
