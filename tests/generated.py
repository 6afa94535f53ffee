"""A generated corpus whose right answers are known.

It has four subjects. Words come in families that are used alike, and each family keeps company with a few others. Most
families belong to every subject, and some to one. *bass* stands in for a fishing word and for a music word.
"""

import json

import numpy as np

SUBJECTS = ("fish", "music", "law", "star")
TWO_SENSES = "bass"
ONE_SENSE = "commonaa"
BUILD_OPTIONS = ("--topics", "4", "--dim", "24", "--epochs", "5", "--sample", "0", "--topic-sample", "0")

_COMMON_FAMILIES, _OWN_FAMILIES, _FAMILY_SIZE, _COMPANY = 40, 8, 6, 3
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def _word(prefix, family, member):
    return f"{prefix}{_LETTERS[family % 26] * (1 + family // 26)}{_LETTERS[member]}"


def sentence_about(subject, word=TWO_SENSES):
    """A sentence that shows the word's sense in that subject."""
    return " ".join([_word(subject, 0, 1), _word(subject, 0, 2), word, _word(subject, 0, 3), _word(subject, 1, 0)])


def documents(count=400, seed=0):
    """Dictionaries with a title, url, subject and text, about 600 words each."""
    random = np.random.default_rng(seed)
    company = np.random.default_rng(0).integers(_COMMON_FAMILIES, size=(len(SUBJECTS) + 1, _COMMON_FAMILIES, _COMPANY))
    for number in range(count):
        subject, sentences = number % len(SUBJECTS), []
        for _ in range(50):
            # A sentence is a phrase of common words and one of the subject's, each a family among its company.
            common, own = random.integers(_COMMON_FAMILIES), random.integers(_OWN_FAMILIES)
            members, picks = random.integers(_FAMILY_SIZE, size=12), random.integers(_COMPANY, size=12)
            families = [("common", common if i % 2 else company[-1, common, picks[i]]) for i in range(7)]
            families += [
                (SUBJECTS[subject], own) if i != 2 else ("common", company[subject, own, picks[7]]) for i in range(5)
            ]
            words = [_word(*family, member) for family, member in zip(families, members, strict=True)]
            words = [TWO_SENSES if word in (_word("fish", 0, 0), _word("music", 0, 0)) else word for word in words]
            sentences.append(" ".join(words).capitalize() + ".")
        title = f"On {SUBJECTS[subject]}, {number}"
        yield {
            "title": title,
            "url": f"https://example.org/{number}",
            "subject": SUBJECTS[subject],
            "text": " ".join(sentences),
        }


def write_corpus(file, count=400, seed=0):
    file.write_text("".join(json.dumps(document) + "\n" for document in documents(count, seed)), encoding="utf-8")
    return file
