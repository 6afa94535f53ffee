"""Files a word's example sentences and documents under the sense that each one shows."""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.senses.inventory import main_senses
from polyseme.spaces.trained import Document, Example

# A topic with less than this share of the use in its sense's leading topic mostly holds strays from other senses.
_TELLING_SHARE = 0.1


class Occurrences(NamedTuple):
    """Where one sense occurs, clearest first."""

    examples: list[Example]
    documents: list[Document]


def file_examples(model: Contents, word: str) -> list[Occurrences]:
    """For each of `model.senses(word)`.

    A sentence goes to its likeliest sense, whichever topic it was kept for. Of a document the model has only the title,
    and the topics in which it uses the word most, so both of these have a say.
    """
    trained, senses = model.trained, model.inventory(word).senses
    pairs = trained.pairs_of(trained.vocabulary.id(word))
    sense_of = main_senses(model.inventory(word))
    examples: dict[str, Example] = {}
    votes: dict[Document, np.ndarray] = {}
    leading: dict[int, float] = {}
    for pair in pairs[np.argsort(-trained.pair_shares[pairs], kind="stable")]:
        for example in trained.examples_of_pair(pair):
            examples.setdefault(example.sentence, example)
        sense, share = sense_of[trained.pair_topics[pair]], float(trained.pair_shares[pair])
        if share >= _TELLING_SHARE * leading.setdefault(sense, share):
            for place, document in enumerate(trained.documents_of_pair(pair), start=1):
                votes.setdefault(document, np.zeros(len(senses)))[sense] += (share + 1e-6) / place

    probabilities = model.inventory(word).assign(
        [model.context(word, text) for text in (*examples, *(one.title for one in votes))]
    )
    by_sentence, by_title = np.split(probabilities, [len(examples)])
    by_topics = np.array(list(votes.values())).reshape(-1, len(senses))
    # The title's evidence alone, since the votes hold the senses' shares already.
    evidence = by_title / np.maximum([sense.share for sense in senses], 1e-6)
    by_document = by_topics * evidence / evidence.max(axis=1, keepdims=True)
    sentences, documents = list(examples.values()), list(votes)
    return [
        Occurrences(
            [sentences[row] for row in _won_by(by_sentence, sense)],
            [documents[row] for row in _won_by(by_document, sense)],
        )
        for sense in range(len(senses))
    ]


def _won_by(scores: np.ndarray, sense: int) -> np.ndarray:
    """The rows of `scores` (items, senses) in which the sense is best, highest score first."""
    rows = np.flatnonzero(scores.argmax(axis=1) == sense)
    return rows[np.argsort(-scores[rows, sense], kind="stable")]
