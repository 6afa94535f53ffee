"""The papers: their figures, under the keys of our rows, and the first one's recipe.

Briakou, Athanasiou and Potamianos, "Cross-Topic Distributional Semantic Representations Via Unsupervised Mappings",
NAACL 2019, Tables 1 to 3; and for `birae`, Bouraoui, Jamoussi and Ben Hamadou.
"""

from dataclasses import replace

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.alignment.anchoring import PAPER_ANCHORING
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_pipelines.evaluation.report import ScoreTable

CORPUS = "The paper (Briakou et al., 2019): 8.5 million Wikipedia articles, 50 topics, 300 or 500 dimensions."

# On SCWS, by dimensions.
BIRAE_SCWS = {50: 64.9, 300: 67.2, 400: 67.9}

# At 300 dimensions, and at 500.
SCWS: dict[str, tuple[float, ...]] = {
    "global": (67.1, 67.6),
    "random-avgsimc": (69.1, 69.4),
    "random-maxsimc": (66.4, 66.5),
    "paper-avgsimc": (69.6, 70.2),
    "paper-maxsimc": (67.1, 68.0),
    "mixture1-avgsimc": (67.4, 67.6),
    "mixture1-maxsimc": (67.4, 67.6),
    "mixture2-avgsimc": (68.4, 68.8),
    "mixture2-maxsimc": (68.3, 68.6),
    "mixture3-avgsimc": (68.9, 69.0),
    "mixture3-maxsimc": (68.3, 68.5),
    "mixture8-avgsimc": (69.1, 69.5),
    "mixture8-maxsimc": (68.0, 68.5),
    "mixture10-avgsimc": (69.0, 69.2),
    "mixture10-maxsimc": (67.8, 68.0),
    "birae": (BIRAE_SCWS[300],),
}
SCWS_SPREADS = {"random-avgsimc": (0.1, 0.1), "random-maxsimc": (0.2, 0.3)}
BIRAE = (
    "The figure beside our Bi-RAE variant is the published form's, from its own paper (Bouraoui et al.), "
    f"which gives {BIRAE_SCWS[50]} at 50 dimensions and {BIRAE_SCWS[400]} at 400."
)
BIRAE_VARIANT = "Our Bi-RAE variant alone"
BIRAE_NOTE = (
    "The Bi-RAE here is our variant, with no decoder and no topics: it learns to guess a hidden word. The published "
    "form, an auto-encoder, scored like chance when we trained it."
)

# Precision, recall, F1 and accuracy, at 500 dimensions.
CLASSIFICATION = {
    "20news": {
        "lda": (39.7, 41.8, 38.8, 41.8),
        "global": (62.9, 63.3, 62.9, 63.3),
        "maxc": (61.9, 63.0, 62.0, 63.0),
        "avg": (63.5, 64.6, 63.3, 64.3),
        "avgc": (64.6, 65.5, 64.5, 65.5),
    },
    "mrpc": {
        "global": (68.6, 69.2, 62.0, 69.2),
        "maxc": (69.0, 69.3, 62.1, 69.3),
        "avg": (67.7, 69.4, 64.0, 69.4),
        "avgc": (68.8, 69.4, 62.6, 69.4),
    },
}

BEST = {"scws": max(map(max, SCWS.values()))} | {
    benchmark: max(figures[-1] for figures in rows.values()) for benchmark, rows in CLASSIFICATION.items()
}


def credited(table: ScoreTable) -> ScoreTable:
    """The table with each published figure under its authors' names. A saved one has both papers' in one column."""
    columns = {key: heading.replace("Paper", "Briakou et al.") for key, heading in table.columns.items()}
    rows = dict(table.rows)
    if "birae" in rows and "paper_300" in (figures := dict(rows["birae"].figures)):
        figures["paper_birae"] = figures.pop("paper_300")
        rows["birae"], columns["paper_birae"] = replace(rows["birae"], figures=figures), "Bouraoui et al., 300d"
    return ScoreTable(table.title, columns, rows)


def paper_recipe(model: Contents) -> tuple[UnifiedSpace | None, str]:
    """The model's spaces under the paper's alignment, or None if it cannot have that, and a note that says so."""
    try:
        space = model.realigned(PAPER_ANCHORING).space
    except PolysemeError as error:
        return None, f"The paper's rows are left out. {error}"
    anchors = len(space.anchors) // len(model.trained.topics)
    note = f"The paper's recipe: this model's vectors, uncentred, aligned on {anchors:,} anchors."
    if anchors < PAPER_ANCHORING.count:
        note += (
            f" The paper has {PAPER_ANCHORING.count:,}, but these are all the words that every topic shares, less "
            "those held out, so its criterion has nothing to choose."
        )
    return space, note
