"""A model's senses of thirty everyday words, beside the main meanings that were listed for them beforehand.

    python benchmarks/everyday_words.py [MODEL]

The list is model-labelled, and none of its words was tuned on. Matching senses to meanings, and judging their
definitions, is left to the reader. Each word comes with its place in Discover.
"""

import sys

import polyseme
from polyseme.senses.dictionary.folding import folded

MEANINGS = {
    "band": ["musical group", "strip or ring", "range of frequencies", "group of people"],
    "bat": ["animal", "in sport"],
    "beam": ["of light or particles", "of a building", "width of a ship"],
    "chip": ["integrated circuit", "small piece or snack", "gambling token"],
    "column": ["pillar", "of a table", "in a newspaper", "of troops"],
    "degree": ["extent", "academic", "of angle or temperature", "of a polynomial"],
    "drill": ["tool", "training exercise"],
    "film": ["movie", "thin layer", "photographic"],
    "flat": ["level", "in music", "apartment", "of a fixed rate"],
    "gas": ["state of matter", "fuel"],
    "horn": ["of an animal", "instrument", "cape or peninsula"],
    "jam": ["fruit preserve", "blockage", "playing music together"],
    "joint": ["shared", "of the body", "between parts"],
    "lap": ["of a race", "of a seated person"],
    "mass": ["quantity of matter", "large-scale", "church service"],
    "mine": ["for ore", "explosive", "belonging to me"],
    "mint": ["for coins", "herb"],
    "net": ["mesh", "after deductions", "internet"],
    "novel": ["book", "new"],
    "palm": ["tree", "of the hand"],
    "patient": ["of a doctor", "willing to wait"],
    "plot": ["of a story", "conspiracy", "of land", "graph"],
    "race": ["contest", "ethnic group"],
    "score": ["in a game", "of music", "in a test"],
    "solution": ["to a problem", "liquid"],
    "staff": ["employees", "of an army", "stick", "in music"],
    "strike": ["stoppage of work", "attack", "in baseball"],
    "tissue": ["of the body", "paper"],
    "volume": ["amount of space", "book", "loudness"],
    "wave": ["of water", "in physics", "surge or movement"],
}

if __name__ == "__main__":
    model = polyseme.load(*sys.argv[1:])
    ranks = {word: rank for rank, word in enumerate(model.polysemous(10**6)["word"], start=1)}
    for word, meanings in MEANINGS.items():
        print(f"{word} (rank {ranks.get(word)}): {'; '.join(meanings)}")
        for fold in folded(model.senses(word)):
            print(f"  {fold.share:4.0%} {'main' if fold.is_main else fold.kind:<9}{fold.senses[0].explanation}")
            for sense in fold.senses:
                print(f"{'':18}{sense.label} ({', '.join(one.phrase for one in sense.phrases[:3])})")
    print(f"{sum(map(len, MEANINGS.values()))} meanings were listed.")
