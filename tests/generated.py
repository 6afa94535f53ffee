"""A generated corpus whose right answers are known.

It has four subjects. Words come in families, and each word has a hidden meaning, a direction near its family's. A
sentence's words are drawn near one direction. Most families belong to every subject, and some to one. *bass* stands
in for a fishing word and for a music word.
"""

import json

import numpy as np

SUBJECTS = ("fish", "music", "law", "star")
TWO_SENSES = "bass"
ONE_SENSE = "commonaa"
BUILD_OPTIONS = ("--topics", "4", "--dim", "24", "--epochs", "5", "--sample", "0", "--topic-sample", "0")

_COMMON_FAMILIES, _OWN_FAMILIES, _FAMILY_SIZE, _HIDDEN = 24, 6, 10, 16
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def _word(prefix, family, member):
    word = f"{prefix}{_LETTERS[family]}{_LETTERS[member]}"
    return TWO_SENSES if word in ("fishaa", "musicaa") else word


def sentence_about(subject, word=TWO_SENSES):
    """A sentence that shows the word's sense in that subject."""
    return " ".join([_word(subject, 0, 1), _word(subject, 0, 2), word, _word(subject, 0, 3), _word(subject, 1, 0)])


def _families(prefix, count, centre, random):
    words = [_word(prefix, family, member) for family in range(count) for member in range(_FAMILY_SIZE)]
    meanings = (
        centre + random.normal(size=(count, 1, _HIDDEN)) + 0.3 * random.normal(size=(count, _FAMILY_SIZE, _HIDDEN))
    )
    return words, (meanings / np.linalg.norm(meanings, axis=2, keepdims=True)).reshape(-1, _HIDDEN)


def _languages():
    """For each subject, its words, and the cumulative chances of each word in a sentence about each other."""
    random = np.random.default_rng(0)
    common_words, common_meanings = _families("common", _COMMON_FAMILIES, 0, random)
    for number, subject in enumerate(SUBJECTS):
        words, meanings = _families(subject, _OWN_FAMILIES, 3 * np.eye(_HIDDEN)[number], random)
        meanings = np.concatenate([common_meanings, meanings])
        chances = np.exp(4 * meanings @ meanings.T) * np.repeat([1, 2], [len(common_words), len(words)])
        yield np.array(common_words + words), np.cumsum(chances / chances.sum(axis=1, keepdims=True), axis=1)


def documents(count=400, seed=0):
    """Dictionaries with a title, url, subject and text, 600 words each."""
    random, languages = np.random.default_rng(seed), list(_languages())
    for number in range(count):
        subject, (words, chances) = SUBJECTS[number % len(SUBJECTS)], languages[number % len(SUBJECTS)]
        drawn = [np.searchsorted(about[:-1], random.random(12)) for about in random.choice(chances, 50)]
        yield {
            "title": f"On {subject}, {number}",
            "url": f"https://example.org/{number}",
            "subject": subject,
            "text": " ".join(" ".join(words[sentence]).capitalize() + "." for sentence in drawn),
        }


def write_corpus(file, count=400, seed=0):
    file.write_text("".join(json.dumps(document) + "\n" for document in documents(count, seed)), encoding="utf-8")
    return file
