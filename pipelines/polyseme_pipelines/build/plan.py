"""What a build will do with this corpus, and what the user should know before the time is spent."""

from dataclasses import replace
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.settings import MAX_TOPICS, PAPER_TRAINING, WORDS_FOR_SENSES, Training, suited_to
from polyseme_pipelines.build.stages import Corpus
from polyseme_pipelines.progress import duration

MIN_WORDS = 2000
# Measured with planted words: see docs/your-own-corpus.md.
OCCURRENCES_FOR_A_SPLIT = 400

# Words a second on one core at 128 dimensions, and how much of the corpus the topic spaces see between them.
_RATES = {
    ("polyseme", "skipgram"): 2.0e6,
    ("polyseme", "cbow"): 2.3e6,
    ("gensim", "skipgram"): 0.25e6,
    ("gensim", "cbow"): 0.5e6,
}
_TOPIC_COVERAGE = 2.0
# Words a second on one core, for all the other stages together.
_OTHER_RATE = 0.2e6


def choose_groups(corpus: Corpus, grouped: bool) -> list[str]:
    groups = sorted(group for group, words in corpus.groups.items() if words) if grouped else []
    if grouped and not 2 <= len(groups) <= MAX_TOPICS:
        raise PolysemeError(
            f"--group-by needs from 2 to {MAX_TOPICS} groups, and finds {len(groups):,} ({', '.join(groups[:3])})."
        )
    return groups


def choose_settings(corpus: Corpus, given: dict[str, Any], paper: bool, groups: list[str]) -> Training:
    """What the user gave, then the preset, then what suits the corpus."""
    words = corpus.sizes["words"]
    if words < MIN_WORDS:
        raise PolysemeError(
            f"The corpus has {words:,} words. "
            f"A model needs at least {MIN_WORDS:,}, and senses about {WORDS_FOR_SENSES:,}."
        )
    settings = Training(**(PAPER_TRAINING if paper else suited_to(words)) | given)
    return replace(settings, topics=len(groups)) if groups else settings


def describe_corpus(corpus: Corpus) -> list[str]:
    sizes = corpus.sizes
    lines = [f"{sizes['documents']:,} documents, {sizes['sentences']:,} sentences, {sizes['words']:,} words."]
    if sizes["wordless_documents"]:
        lines.append(f"{sizes['wordless_documents']:,} of the documents hold no word.")
    return lines + corpus.report


def describe_plan(corpus: Corpus, counts: np.ndarray, settings: Training, groups: list[str]) -> list[str]:
    words, testable = corpus.sizes["words"], int((counts >= OCCURRENCES_FOR_A_SPLIT).sum())
    lines = [
        f"{len(counts):,} different words occur {settings.min_count} times or more; the rarer ones, which make up "
        f"{1 - counts.sum() / words:.1%} of the text, get no vector.",
        f"{settings.topics} {'groups' if groups else 'topics'}, {settings.dim} dimensions, {settings.epochs} epochs.",
    ]
    if words < WORDS_FOR_SENSES:
        lines.append(
            f"This corpus is too small for senses that can be trusted. A word needs about {OCCURRENCES_FOR_A_SPLIT} "
            f"occurrences to be split in two, and {testable:,} words have that many. It would help to have "
            f"{WORDS_FOR_SENSES:,} words or more ({WORDS_FOR_SENSES / words:.1f} times this), on varied subjects."
        )
    return lines


def estimate(counts: np.ndarray, settings: Training, workers: int, grouped: bool, control: bool) -> str:
    """Rough, from rates measured on one machine."""
    words, coverage = int(counts.sum()), 1 if grouped else _TOPIC_COVERAGE
    passes = settings.epochs * (1 + coverage * (2 if control else 1))
    training = words * passes / _RATES[settings.trainer, settings.architecture] * (0.3 + 0.7 * settings.dim / 128)
    seconds = 15 + (training + words / _OTHER_RATE) / workers
    memory = 0.5e9 + workers * 0.4e9 + len(counts) * settings.dim * 4 * (4 + workers)
    cores = f"{workers} core{'s' * (workers > 1)}"
    return f"Estimate: about {duration(seconds)} on {cores}, and {memory / 1e9:.1f} GB of memory."
