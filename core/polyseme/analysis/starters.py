"""What each page shows before the visitor has chosen anything. These only choose examples; results are computed."""

import numpy as np

from polyseme.analysis.overview import topic_vector_count
from polyseme.analysis.word.examples import file_examples
from polyseme.contents import Contents

# The demo holds no sentence of its corpus, so these were written for it. A word's two senses take turns.
DEMO_SENTENCES = {
    "java": (
        "Volcanoes and rice terraces cover much of Java, the most crowded island of Indonesia.",
        "The compiler turns Java source code into instructions for a virtual machine.",
        "Dutch ships sailed from Java to the spice islands in the east.",
        "She wrote the server in Java and the scripts in Python.",
    ),
    "mercury": (
        "The spacecraft photographed craters on Mercury as it orbited close to the Sun.",
        "Fish from the lake contain toxic levels of mercury and lead.",
    ),
    "mouse": (
        "Click the left button of the mouse to move the cursor across the screen.",
        "The gene was first found in the mouse and later in other mammals.",
    ),
    "rock": (
        "The band played loud rock with two guitars and a drummer.",
        "The river has cut a canyon through layers of sandstone and volcanic rock.",
    ),
}
_SENTENCES_IN_A_PATH = 6
_PHRASES_IN_A_LINE = 4
# Those of the paper's Figure 3.
_PAPER_WORDS = ("python", "java", "adobe", "snake", "microsoft", "malay")
# And those of its Table 4.
_PAPER_TABLE = ("drug", "act", "python", "rock", "nursery")
_CANDIDATES = 200
_PLAIN_WORDS = 4
LEAST_COUNTS = (1, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
# A word that occurs once in this many is one that most readers know.
_FAMILIAR = 150_000


def starting_word(model: Contents) -> str:
    """A polysemous word that is common enough to show well; failing that, the commonest word."""
    if model.is_demo:
        return next(iter(DEMO_SENTENCES))
    scores, counts = model.ranking.scores, model.vocabulary.counts
    best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
    return model.vocabulary.words[best[np.argmax(scores[best] * np.log(counts[best]))]]


def starting_words(model: Contents) -> list[str]:
    """The words of Figure 3: the paper's in the demo, and otherwise the starting word with its companions."""
    if model.is_demo:
        return [word for word in _PAPER_WORDS if word in model.vocabulary]
    return companions(model, starting_word(model))


def table_words(model: Contents) -> list[str]:
    """The words of Table 4: the paper's in the demo, and otherwise common words that are split by topics."""
    if model.is_demo:
        return [word for word in _PAPER_TABLE if word in model.vocabulary]
    scores = model.using("topics").ranking.scores * np.log(model.vocabulary.counts)
    best = np.argsort(-scores, kind="stable")
    in_two_topics = np.diff(model.trained.pair_offsets)[best] >= 2
    return model.vocabulary.spell(best[in_two_topics][: len(_PAPER_TABLE)])


def starting_least_count(model: Contents) -> int:
    """The least count of a familiar word, provided that some such word is split."""
    counts = model.vocabulary.counts[model.ranking.scores > 0]
    most = max(min(model.trained.corpus["words"] / _FAMILIAR, counts.max(initial=0)), 1)
    return max(count for count in LEAST_COUNTS if count <= most)


def starting_topics(model: Contents) -> tuple[int, int]:
    """Two topics that have spaces: where possible, those of the starting word's first two senses by topics."""
    spaces = model.trained.topics.tolist()
    model = model.using("topics") if spaces else model
    leading = [topic for topic in model.inventory(starting_word(model)).topic_mix.argmax(1).tolist() if topic in spaces]
    first, second, *_ = dict.fromkeys([*leading, *spaces, 0, 1])
    return first, second


def companions(model: Contents, word: str) -> list[str]:
    """The word, and a few neighbours of its main senses that have enough topic vectors for an ellipse."""
    senses = model.inventory(word).senses
    chosen = [senses[0].word]
    for sense in senses:
        sizes = {other: topic_vector_count(model, other) for other in sense.neighbours}
        fit = [other for other in sizes if sizes[other] >= 3 and other not in chosen]
        chosen += sorted(fit, key=lambda other: -sizes[other])[: max(1, _PLAIN_WORDS // len(senses))]
    return chosen[: 1 + _PLAIN_WORDS]


def starting_sentences(model: Contents, word: str) -> tuple[str, str]:
    """Two sentences that show different senses, if there are any. One is empty if the model has none to offer."""
    if model.is_demo and word in DEMO_SENTENCES:
        return DEMO_SENTENCES[word][0], DEMO_SENTENCES[word][1]
    filed = [[example.sentence for example in usage.examples] for usage in file_examples(model, word)]
    found = [own[0] for own in filed if own] + [sentence for own in filed for sentence in own[1:]]
    first, second, *_ = *found, "", ""
    return first, second


def starting_path(model: Contents, word: str) -> list[str]:
    """Sentences for Bi-RAE: the model's examples, a sense at a time, or else any that were written for the demo."""
    by_sense = [usage.examples for usage in file_examples(model, word)]
    examples = [one.sentence for own in by_sense for one in own[: max(1, _SENTENCES_IN_A_PATH // len(by_sense))]]
    written = DEMO_SENTENCES.get(word, ())
    return examples or [*written[0::2], *written[1::2]]


def phrases_as_path(model: Contents, word: str) -> list[str]:
    """Stand-ins for Bi-RAE's sentences: a line for each main sense, of its phrases or else of its neighbours."""
    return [
        ", ".join(one.phrase for one in sense.phrases[:_PHRASES_IN_A_LINE])
        or ", ".join([word, *sense.neighbours[:_PHRASES_IN_A_LINE]])
        for sense in model.senses(word)[:_SENTENCES_IN_A_PATH]
    ]
