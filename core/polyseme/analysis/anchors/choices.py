"""Which anchors hold a model's topic spaces together, and how else could they be chosen?"""

import pandas as pd

from polyseme.alignment.aligning import anchor_words, anchors_by_topic
from polyseme.alignment.anchoring import Anchoring
from polyseme.contents import Contents


def has_topic_spaces(model: Contents) -> bool:
    return len(model.trained.topics) > 0


def anchoring_of(model: Contents) -> Anchoring:
    return model.space.anchoring


def describe_count(fewest: int, most: int) -> str:
    return f"{most:,} anchors" if fewest == most else f"{fewest:,} to {most:,} anchors"


def describe_centring(centre: bool) -> str:
    return "centred" if centre else "not centred"


def describe_alignment(model: Contents) -> str:
    """Describes the anchors really used, as in "Paper, 2,700 anchors for each topic, centred"."""
    if not has_topic_spaces(model):
        return "None, since there are no topic spaces"
    anchoring, used = model.space.anchoring, anchors_by_topic(model.space).tolist()
    count = describe_count(min(used), max(used))
    return f"{anchoring.chooser.label}, {count} for each topic, {describe_centring(anchoring.centre)}"


def alignment_has_dependants(model: Contents) -> bool:
    """Whether saving another alignment would leave parts stale that a refresh does not make again."""
    kept = [part for name, part in model.parts.items() if name not in ("derived", "map")]
    return any("anchoring" in part.info["made_from"] for part in kept)


def anchors_table(model: Contents) -> pd.DataFrame:
    """Each anchor `word`, the number of `topics` that it anchors, and its `count`."""
    words, topics = anchor_words(model.space)
    vocabulary = model.vocabulary
    return pd.DataFrame({"word": vocabulary.spell(words), "topics": topics, "count": vocabulary.counts[words]})
