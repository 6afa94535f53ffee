"""How many words of one meaning a model leaves whole.

    python benchmarks/plain_words.py [MODEL]

Both lists are model-labelled. The senses were tuned on the first, and never on the second.
"""

import sys

import polyseme

TUNING = """
january february april june july september october november december monday tuesday wednesday thursday friday saturday
two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred thousand
teacher lawyer farmer physician painter poet journalist soldier merchant carpenter plumber dentist novelist astronomer
mathematician historian economist sculptor nurse blacksmith priest philosopher politician scientist musician
oxygen hydrogen nitrogen sodium calcium helium chlorine sulfur potassium uranium ethanol methane glucose ammonia zinc
magnesium aluminium phosphorus lithium dioxide
""".split()  # noqa: SIM905
CHECK = """
sunday thirteen fourteen sixteen seventeen eighteen nineteen sixty seventy eighty ninety million billion
fifth sixth seventh eighth ninth tenth
architect biologist chemist physicist geologist botanist linguist psychologist surgeon pharmacist librarian photographer
playwright pianist violinist fisherman tailor butcher shoemaker accountant banker diplomat clergyman actress
argon fluorine bromine iodine boron titanium tungsten manganese chromium plutonium benzene methanol acetone insulin
cellulose sucrose nitrate sulfate chloride hydroxide
""".split()  # noqa: SIM905


def split_words(model: polyseme.Model, words: list[str]) -> list[str]:
    return [word for word in words if len(model.senses(word)) > 1]


if __name__ == "__main__":
    model = polyseme.load(*sys.argv[1:])
    for name, words in (("Tuning", TUNING), ("Check", CHECK)):
        known = [word for word in words if word in model]
        split = split_words(model, known)
        print(f"{name}: {len(known) - len(split)} of {len(known)} whole. Split: {', '.join(split) or 'none'}.")
