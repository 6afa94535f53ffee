"""Which anchors hold a model's topic spaces together?"""

from polyseme.alignment.anchor_lists import anchors_by_topic
from polyseme.contents import Contents


def has_topic_spaces(model: Contents) -> bool:
    return len(model.trained.topics) > 0


def describe_alignment(model: Contents) -> str:
    anchoring = model.space.anchoring
    return f"{anchoring.strategy}, up to {anchors_by_topic(model.space).max():,} anchors for each topic"
