"""How many words of one meaning a model leaves whole.

    python benchmarks/plain_words.py [MODEL]

All the lists are model-labelled. English senses were tuned on the first, and never on the second. A German or Russian
model, such as one of Debian's fortunes-de or fortunes-ru, is asked about its own language's words.
"""

import sys

import polyseme
from polyseme.model import contents_of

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
GERMAN = """
mann frau geld wasser minuten kinder salz mathematiker ehe krieg computer auto butter zucker pfeffer arzt tod baum huhn
stunde bier vater buch stadt zwei drei jahre nacht freund dummheit menschheit augen mutter
""".split()  # noqa: SIM905
RUSSIAN = """
женщина мужчина жена муж деньги девушка ребенок ошибка счастье ночь смерть истина красота утро вода водка пиво врач
компьютер программист собака дурак неделя минута мать два три друг глаз год любовник поцелуй зло ум книга нога глупость
одиночество
""".split()  # noqa: SIM905
MIN_USES = 50
LISTS = {"de": {"German": GERMAN}, "ru": {"Russian": RUSSIAN}}


def split_words(model: polyseme.Model, words: list[str]) -> list[str]:
    return [word for word in words if len(model.senses(word)) > 1]


if __name__ == "__main__":
    model = polyseme.load(*sys.argv[1:])
    for name, words in LISTS.get(contents_of(model).language, {"Tuning": TUNING, "Check": CHECK}).items():
        known = [word for word in words if contents_of(model).count(word) >= MIN_USES]
        split = split_words(model, known)
        print(f"{name}: {len(known) - len(split)} of {len(known)} whole. Split: {', '.join(split) or 'none'}.")
