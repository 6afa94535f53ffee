"""The generated corpus as CoNLL-U with years. The noun *bass* has two senses and a plural, and there is a verb too."""

import numpy as np
import pytest

import dated
import polyseme
from in_process import take_over_builds

_DOCUMENTS = 140


def analysed(word, random):
    """Form, lemma and tag."""
    if word == "bass":
        return random.choice(["bass", "basses"]), "bass", "NOUN"
    if word == "lawaa":
        return random.choice(["bass", "bassed"]), "bass", "VERB"
    return word, word, "NOUN" if word[-1] < "f" else "ADJ"


def write(file):
    random, lines = np.random.default_rng(0), []
    for number, row in dated.table().head(_DOCUMENTS).iterrows():
        lines += [f"# newdoc id = d{number}", f"# year = {row['year']}", f"# domain = {row['subject']}"]
        for sentence in row["text"].lower().split(".")[:-1]:
            words = [analysed(word, random) for word in sentence.split()]
            words = [(words[0][0].capitalize(), *words[0][1:]), *words[1:], (".", ".", "PUNCT")]
            lines += ["\t".join([str(place), *word, *"______"]) for place, word in enumerate(words, 1)] + [""]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return file


def build(folder):
    pytest.importorskip("numba")
    folder.parent.mkdir(parents=True, exist_ok=True)
    options = {"dim": 24, "epochs": 5, "sample": 0, "topic_sample": 0, "map": False, "workers": 1}
    with pytest.MonkeyPatch.context() as patch:
        take_over_builds(patch)
        polyseme.build(write(folder.with_suffix(".conllu")), folder, group_by="domain", **options)


def folder(made_once):
    return made_once("tagged/model", build)
