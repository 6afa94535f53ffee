"""What is each topic about, and how well is its space aligned?"""

import numpy as np

from polyseme.alignment.quality import HeldOutTest
from polyseme.contents import Contents
from polyseme.maths.deferred import pd
from polyseme.spaces.trained import Citation


def topics_table(model: Contents, top_words: int = 10) -> "pd.DataFrame":
    """A row for each topic, by number: `topic` (its name), `share` of the text, `topic_vectors` and `words`."""
    trained = model.trained
    return pd.DataFrame(
        {
            "topic": model.topic_names,
            "share": trained.topic_use / trained.topic_use.sum(),
            "topic_vectors": np.bincount(trained.pair_topics, minlength=len(model.topic_names)),
            "words": [model.vocabulary.spell(words) for words in trained.topic_model.top_words(top_words)],
        }
    )


def topic_accuracies(model: Contents) -> np.ndarray:
    """Each topic's held-out accuracy. NaN for one with no space, or in a model with no held-out words."""
    trained = model.trained
    accuracies = np.full(len(trained.topic_model), np.nan)
    if len(trained.held_out) and len(trained.topics):
        accuracies[trained.topics] = HeldOutTest(model.space.spaces).score(model.space.rotations).topic_accuracies
    return accuracies


def typical_documents(model: Contents, topic: int) -> list[Citation]:
    return model.trained.documents_of_topic(topic)
