"""The paper's recipe, as far as a model allows it."""

from typing import NamedTuple

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.alignment.anchoring import PAPER_ANCHORING
from polyseme.contents import Contents
from polyseme.errors import PolysemeError

PAPER, OURS, CONTROLS = "The paper's recipe", "This model's alignment", "Controls"


class PaperRecipe(NamedTuple):
    """The paper's alignment with its anchors in each topic, or no `space` if the model cannot have it."""

    space: UnifiedSpace | None
    anchors: int
    note: str


def paper_recipe(model: Contents) -> PaperRecipe:
    try:
        space = model.realigned(PAPER_ANCHORING).space
    except PolysemeError as error:
        return PaperRecipe(None, 0, f"The paper's rows are left out. {error}")
    trained = model.trained
    anchors = len(space.anchors) // len(trained.topics)
    note = f"The paper's recipe: this model's vectors, uncentred, aligned on {anchors:,} anchors."
    if anchors < PAPER_ANCHORING.count:
        note += (
            f" The paper has {PAPER_ANCHORING.count:,}, but these are all the words that every topic shares, less "
            "those held out, so its criterion has nothing to choose."
        )
    return PaperRecipe(space, anchors, note)
