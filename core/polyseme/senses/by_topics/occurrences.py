"""In a model with no text, files what was kept for each topic vector under the sense that it shows."""

import numpy as np

from polyseme.senses.inventory import Inventory, Occurrences, main_senses
from polyseme.spaces.trained import Citation, Example, Trained
from polyseme.text.context import Context
from polyseme.text.query import Query

# A topic with less than this share of the use in its sense's leading topic mostly holds strays from other senses.
_TELLING_SHARE = 0.1


def file_occurrences(trained: Trained, inventory: Inventory) -> list[Occurrences]:
    """For each sense.

    A sentence goes to its likeliest sense, whichever topic it was kept for. Of a document the model has only the title,
    and the topics in which it uses the word most, so both of these have a say.
    """
    senses, word = inventory.senses, inventory.senses[0].word
    pairs = trained.pairs_of(trained.vocabulary.id(word))
    sense_of = main_senses(inventory)
    examples: dict[str, Example] = {}
    votes: dict[Citation, np.ndarray] = {}
    leading: dict[int, float] = {}
    for pair in pairs[np.argsort(-trained.pair_shares[pairs], kind="stable")]:
        for example in trained.examples_of_pair(pair):
            examples.setdefault(example.sentence, example)
        sense, share = sense_of[trained.pair_topics[pair]], float(trained.pair_shares[pair])
        if share >= _TELLING_SHARE * leading.setdefault(sense, share):
            for place, document in enumerate(trained.documents_of_pair(pair), start=1):
                votes.setdefault(document, np.zeros(len(senses)))[sense] += (share + 1e-6) / place

    probabilities = inventory.assign(
        [
            Context.find(Query.of_word(word), text, trained.vocabulary.tokeniser)
            for text in (*examples, *(one.title for one in votes))
        ]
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
