"""Each anchor strategy's name, meaning and look, the same on every figure."""

from typing import NamedTuple

from polyseme.alignment.anchoring import Strategy
from polyseme_dashboard.figures.style import GREY, PALETTE


class Look(NamedTuple):
    name: str
    colour: str
    symbol: str
    meaning: str


LOOKS: dict[Strategy, Look] = {
    "paper": Look(
        "Paper",
        PALETTE[1],
        "diamond",
        "Of the words that every topic has, those whose similarities to other words change least between the topics "
        "and the whole corpus.",
    ),
    "paper-scaled": Look(
        "Paper, scaled",
        PALETTE[4],
        "diamond-wide",
        "The paper's criterion with each row of similarities first scaled from 0 to 1, as in its authors' code.",
    ),
    "paper-per-topic": Look(
        "Paper, by topic", PALETTE[6], "diamond-tall", "The paper's criterion, applied to each topic's own words."
    ),
    "frequent": Look("Most frequent", PALETTE[0], "circle", "Each topic's commonest words."),
    "monosemous": Look(
        "Monosemous", PALETTE[2], "square", "Each topic's commonest words among those with one sense in WordNet."
    ),
    "variance": Look(
        "Least variance",
        PALETTE[3],
        "triangle-up",
        "Aligns, takes the words whose topic vectors then vary least, and repeats: the paper's idea for future work.",
    ),
    "random": Look("Random", GREY, "x", "Drawn at random from each topic's own words."),
    "random-shared": Look(
        "Random, shared", PALETTE[5], "cross", "Drawn at random from the words that every topic has."
    ),
    "list": Look("Your list", PALETTE[7], "star", "Words that you paste, the first of them first."),
}
