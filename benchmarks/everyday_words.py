"""A model's senses of thirty everyday words, beside the main meanings that were listed for them beforehand.

    python benchmarks/everyday_words.py [MODEL]

The list is model-labelled, and none of its words was tuned on. Matching senses to meanings is left to the reader.
"""

import sys

import polyseme

MEANINGS = {
    "bar": ["drinking place", "rod", "legal profession", "measure of music"],
    "bass": ["fish", "low voice or instrument"],
    "board": ["plank", "governing body", "on a ship or plane", "for a game"],
    "cell": ["of an organism", "prison room", "battery", "phone"],
    "coach": ["trainer", "vehicle"],
    "court": ["of law", "royal", "for sport"],
    "crane": ["bird", "machine"],
    "current": ["present", "electric", "of water"],
    "draft": ["early version", "conscription", "selection of players"],
    "fan": ["admirer", "blower"],
    "file": ["computer data", "submit a claim", "dossier"],
    "key": ["crucial", "of a lock or cipher", "musical", "on a keyboard"],
    "lead": ["metal", "cause or guide", "main role", "advantage in a contest"],
    "letter": ["message", "of the alphabet"],
    "match": ["contest", "correspond", "for fire"],
    "note": ["musical", "written remark", "banknote", "observe"],
    "organ": ["of the body", "instrument", "of an organisation"],
    "pitch": ["of a sound", "playing field", "throw", "tilt"],
    "plant": ["organism", "factory"],
    "port": ["harbour", "computer connection or version", "left side"],
    "ring": ["jewellery", "circle", "for boxing or wrestling", "in algebra"],
    "root": ["of a plant", "origin", "of a number", "of a word"],
    "scale": ["size or extent", "musical", "of measurement", "of a fish or reptile"],
    "seal": ["animal", "emblem", "tight closure"],
    "sentence": ["of words", "punishment"],
    "shell": ["of an animal", "projectile", "outer layer", "command interpreter"],
    "stock": ["shares", "supply", "railway vehicles"],
    "suit": ["clothes", "lawsuit", "of cards", "be fitting"],
    "table": ["furniture", "of data"],
    "tank": ["armoured vehicle", "container"],
}

if __name__ == "__main__":
    model = polyseme.load(*sys.argv[1:])
    for word, meanings in MEANINGS.items():
        print(f"{word}: {'; '.join(meanings)}")
        for sense in model.senses(word):
            phrases = ", ".join(collocation.phrase for collocation in sense.phrases[:4])
            print(f"  {sense.share:4.0%} {sense.kind:<9}{'weak ' * sense.weak}{sense.label} ({phrases})")
    print(f"{sum(map(len, MEANINGS.values()))} meanings were listed.")
