"""The paper's criterion as its authors' code has it."""

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    return request.shared(request.spaces.scaled_criterion)


STRATEGY = Strategy(
    rank,
    label="Paper, scaled",
    meaning="The paper's criterion with each row of similarities first scaled from 0 to 1, as in its authors' code.",
    place=30,
    colour="#d55e00",
    marker="triangle-down",
    criterion=lambda spaces: spaces.scaled_criterion,
)
