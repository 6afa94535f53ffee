"""Each topic's commonest words."""

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    return request.commonest()


STRATEGY = Strategy(
    rank,
    label="Most frequent",
    meaning="Each topic's commonest words.",
    place=10,
    colour="#2a86c4",
    marker="circle",
    usual=True,
)
