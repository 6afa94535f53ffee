"""The paper's criterion."""

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    return request.shared(request.spaces.criterion)


STRATEGY = Strategy(
    rank,
    label="Paper",
    meaning="Of the words that every topic has, those whose similarities to other words change least between the "
    "topics and the whole corpus.",
    place=20,
    colour="#e69f00",
    marker="diamond",
    usual=True,
    criterion=lambda spaces: spaces.criterion,
)
