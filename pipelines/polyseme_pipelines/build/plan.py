"""What a build will do with this corpus, and what the user should know before the time is spent."""

from dataclasses import replace
from typing import Any

import numpy as np

from polyseme.encoders.pretrained.checkpoint import Checkpoint
from polyseme.errors import PolysemeError, Setting, counted
from polyseme.senses.drafts import survey
from polyseme.senses.drafts.draft import SAMPLED_USES
from polyseme.settings import MAX_TOPICS, PAPER_TRAINING, WORDS_FOR_SENSES, Training, suited_to
from polyseme_pipelines.build.request import Request
from polyseme_pipelines.build.tasks import read_info
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.running.progress import Quotation, duration, say, warn

MIN_WORDS = 2000
# Measured with planted words.
OCCURRENCES_FOR_A_SPLIT = 100
HOLDS_TEXT = "The model will hold the corpus's whole text and its metadata, so whoever has the model can read them."
HOLDS_NO_TEXT = (
    "The model will hold none of the corpus's sentences or metadata: only its vocabulary, short phrases, and any "
    "column named in ",
    *(Setting("title_column"), ", ", Setting("url_column"), " or ", Setting("group_by"), "."),
)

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
# Uses a second on one core, for a fast encoder's reading and for clustering.
_SENSES_RATE = 15e3
# Words a second on one core through one layer of a base-sized model, and the layer that is read if none is named.
_READING_RATE, _USUAL_LAYER = 9000, 9
# Most of it is UMAP's compiling.
_MAP_SECONDS = 60
_NOTABLE_REPEATS = 0.03


def choose_groups(corpus: TextStages, grouped: bool) -> list[str]:
    groups = sorted(group for group, words in corpus.groups.items() if words) if grouped else []
    if grouped and not 2 <= len(groups) <= MAX_TOPICS:
        raise wrong_groups(groups)
    return groups


def wrong_groups(groups: list[str], *, whole: bool = True) -> PolysemeError:
    """The error for too few groups or too many. Unless the `whole` corpus was read, there may be more."""
    found = f"{len(groups):,}{'' if whole else ' or more'} ({', '.join(name[:40] for name in groups[:3])})"
    return PolysemeError(Setting("group_by"), f" needs from 2 to {MAX_TOPICS} groups, and finds {found}.")


def choose_settings(corpus: TextStages, request: Request, groups: list[str]) -> Training:
    """Takes each setting from the user, or else from the preset, or else from what suits the corpus."""
    words = corpus.sizes["words"]
    if words < MIN_WORDS:
        raise PolysemeError(
            f"The corpus has {words:,} words. "
            f"A model needs at least {MIN_WORDS:,}, and senses about {WORDS_FOR_SENSES:,}."
        )
    settings = Training(**(PAPER_TRAINING if request.paper else suited_to(words)) | request.training)
    return replace(settings, topics=len(groups)) if groups else settings


def describe_corpus(corpus: TextStages, request: Request) -> None:
    sizes = corpus.sizes
    say(f"{sizes['documents']:,} documents, {sizes['sentences']:,} sentences, {sizes['words']:,} words.")
    if sizes["wordless_documents"]:
        say(f"{sizes['wordless_documents']:,} of the documents hold no word.")
    for *message, examples in corpus.report:
        say(*message, Quotation(examples) if isinstance(examples, str) else examples)
    _describe_repeats(read_info(corpus.repeats), sizes["words"], request)
    say(*((f"{HOLDS_TEXT} ", Setting("no_text"), " leaves them out.") if request.text else HOLDS_NO_TEXT))


def _describe_repeats(repeats: dict[str, Any], words: int, request: Request) -> None:
    if not (share := repeats["words"] / max(words, 1)):
        return
    exact = " and ".join(f"{repeats[unit]:,} {unit}" for unit in ("documents", "sentences") if repeats[unit])
    kinds = [f"{exact} are copies"] if exact else []
    kinds += [f"{repeats['near']:,} documents are near copies"] if repeats["near"] else []
    example = f", such as “{repeats['example']}”" if request.text else ""
    found = f"{', and '.join(kinds)} of earlier ones ({share:.1%} of the text){example}. "
    kept = request.training.get("keep_repeats", request.paper)
    advice = ("Each is learnt from once, unless you give ", Setting("keep_repeats"), "; the lines hold them all.")
    (warn if share >= _NOTABLE_REPEATS else say)(found, *(("They are all learnt from.",) if kept else advice))


def describe_plan(corpus: TextStages, counts: np.ndarray, settings: Training, groups: list[str]) -> None:
    words, testable = corpus.sizes["words"], int((counts >= OCCURRENCES_FOR_A_SPLIT).sum())
    say(
        f"{len(counts):,} different words occur {settings.min_count} times or more; the rarer ones, which make up "
        f"{1 - counts.sum() / words:.1%} of the text, get no vector."
    )
    say(f"{settings.topics} {'groups' if groups else 'topics'}, {settings.dim} dimensions, {settings.epochs} epochs.")
    if words < WORDS_FOR_SENSES:
        warn(
            f"This corpus is too small for senses that can be trusted. A word needs about {OCCURRENCES_FOR_A_SPLIT} "
            f"occurrences to be split in two, and {testable:,} words have that many. It would help to have "
            f"{WORDS_FOR_SENSES:,} words or more ({WORDS_FOR_SENSES / words:.1f} times this)."
        )


def estimate(
    counts: np.ndarray, settings: Training, workers: int, grouped: bool, request: Request, pretrained: Checkpoint | None
) -> str:
    """A sentence on the time and memory that the build will take, by rates measured on one machine."""
    words, coverage = int(counts.sum()), 1 if grouped else _TOPIC_COVERAGE
    passes = settings.epochs * (1 + coverage * (2 if request.control else 1))
    training = words * passes / _RATES[settings.trainer, settings.architecture] * (0.3 + 0.7 * settings.dim / 128)
    senses = np.minimum(counts[counts >= survey.LEAST_USES], SAMPLED_USES).sum() / _SENSES_RATE
    read = min(words, survey.WORDS_READ_WITH_TEXT if request.text else survey.WORDS_READ_WITHOUT_TEXT)
    closely = read * (pretrained.layer or _USUAL_LAYER) / _READING_RATE if pretrained else 0
    seconds = 15 + (training + senses + closely + words / _OTHER_RATE) / workers
    memory = (1e9 if pretrained else 0.5e9) + workers * 0.4e9 + len(counts) * settings.dim * 4 * (4 + workers)
    cores = counted(workers, "core")
    then = f" The map then takes up to {duration(_MAP_SECONDS)} more." if request.map else ""
    then += f" Reading the common words is {duration(closely / workers)} of it." if pretrained else ""
    return f"Estimate: about {duration(seconds)} on {cores}, and {memory / 1e9:.1f} GB of memory.{then}"
