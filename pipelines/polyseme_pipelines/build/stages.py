"""The stages from text to a trained part, as tasks. Each folder's name records what its content depends on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.settings import Training
from polyseme.storage.arrays import map_array
from polyseme.text.tokeniser import Tokeniser
from polyseme.training.planting import PlantedPair
from polyseme.training.word2vec import Word2Vec
from polyseme_pipelines.build import planting, topics
from polyseme_pipelines.build.assembling import assemble
from polyseme_pipelines.build.indexing import count_words, index_part
from polyseme_pipelines.build.reading import read_corpus
from polyseme_pipelines.build.request import available_cores
from polyseme_pipelines.build.spaces import Selection, train_space
from polyseme_pipelines.build.tasks import Task, read_info, stage_folder
from polyseme_pipelines.build.tokenising import first_numbers, tokenise_part
from polyseme_pipelines.build.workers import Workers
from polyseme_pipelines.corpus import ReadOptions


@dataclass(frozen=True)
class Corpus:
    """The parts as text and as tokens, and what they hold. `groups` has each group's words."""

    texts: list[Path]
    tokenised: list[Path]
    sizes: dict[str, int]
    groups: dict[str, int]
    report: list[str]


def prepare(inputs: Sequence[Path], options: ReadOptions, tokeniser: Tokeniser, work: Path, workers: Workers) -> Corpus:
    """Reads and tokenises, the one while the other goes on."""

    def tokenising(part: Path) -> Task:
        return Task(
            stage_folder(work, "tokens", part.parent.name, tokeniser.name) / part.name, tokenise_part, (part, tokeniser)
        )

    texts, report = read_corpus(inputs, options, work, lambda part: workers.start(tokenising(part)))
    tokenised = workers.run("Tokenising", [tokenising(part) for part in texts])
    sizes: Counter[str] = Counter()
    groups: Counter[str] = Counter()
    for info in map(read_info, tokenised):
        groups.update(info.pop("groups"))
        sizes.update(info)
    return Corpus(texts, tokenised, dict(sizes), dict(groups), report)


class Stages:
    """Everything after tokenising. `groups`, if there are any, take LDA's place."""

    def __init__(self, corpus: Corpus, settings: Training, groups: list[str], work: Path, workers: Workers) -> None:
        self.corpus, self.settings, self.groups, self.work, self.workers = corpus, settings, groups, work, workers
        self._count({})

    def plant(self) -> list[PlantedPair]:
        """From here on, each of these pairs is one word."""
        choosing = (self.corpus.tokenised, self.vocabulary, self.settings.seed)
        pairs = planting.read_pairs(self._single("Choosing words to plant", "planted", planting.plant, *choosing))
        if not pairs:
            raise PolysemeError("The corpus has too few common words for --plant.")
        self._count(planting.merged_names(pairs))
        return pairs

    def train(self, about: dict[str, Any], control: bool) -> tuple[Path, Path | None]:
        """The trained part; and the control's, whose topics are as large but hold sentences dealt at random."""
        indexing = [(part, self.vocabulary) for part in self.corpus.tokenised]
        self.indexed = self._each("Indexing", "ids", index_part, indexing)
        self._global_space = self._space(None, self.settings.topics, int(self.counts.sum()))
        if self.workers.count > 1:
            self.workers.start(self._global_space)
        self.topic_model, members = self._deal_by_group() if self.groups else self._deal_by_topic()
        trained = self._train("Training the spaces", members, self.settings, about)
        if not control:
            return trained, None
        shares = (self._topic_sizes(members) / self.counts.sum()).tolist()
        dealing = [(part, shares, [self.settings.seed, number]) for number, part in enumerate(self.indexed)]
        members = self._each("Dealing sentences at random", "members", topics.deal_at_random, dealing)
        return trained, self._train("Training the control", members, replace(self.settings, examples=0), about)

    def _count(self, merged: dict[str, str]) -> None:
        counting = (self.corpus.tokenised, self.settings.min_count, merged)
        self.vocabulary = self._single("Counting words", "vocabulary", count_words, *counting)
        self.counts = map_array(self.vocabulary / "counts.npy")

    def _deal_by_topic(self) -> tuple[Path, list[Path]]:
        chosen = self.settings
        for_lda = Training(topics=chosen.topics, passage_words=chosen.passage_words, lda=chosen.lda, seed=chosen.seed)
        model = self._single("Finding topics", "topics", topics.fit_lda, self.indexed, self.vocabulary, for_lda)
        for_dealing = replace(for_lda, threshold=chosen.threshold, document_weight=chosen.document_weight)
        dealing = [(part, self.vocabulary, model, for_dealing) for part in self.indexed]
        return model, self._each("Sorting sentences into topics", "members", topics.deal_by_topic, dealing)

    def _deal_by_group(self) -> tuple[Path, list[Path]]:
        fitting = (self.indexed, self.corpus.texts, self.vocabulary, self.groups)
        model = self._single("Learning the groups", "topics", topics.fit_groups, *fitting)
        dealing = [(part, text, self.groups) for part, text in zip(self.indexed, self.corpus.texts, strict=True)]
        return model, self._each("Sorting sentences into groups", "members", topics.deal_by_group, dealing)

    def _train(self, label: str, members: list[Path], settings: Training, corpus_info: dict[str, Any]) -> Path:
        tasks = [self._space(members, topic, int(size)) for topic, size in enumerate(self._topic_sizes(members))]
        global_space, *topic_spaces = self.workers.run(label, [self._global_space, *tasks])
        sources = (self.corpus.texts, self.corpus.tokenised, self.vocabulary, self.topic_model)
        return self._single(
            "Assembling", "trained", assemble, *sources, global_space, topic_spaces, settings, corpus_info
        )

    def _space(self, members: list[Path] | None, topic: int, words: int) -> Task:
        chosen, infos = self.settings, [read_info(part) for part in self.corpus.tokenised]
        firsts = [first_numbers([info[unit] for info in infos]) for unit in ("sentences", "documents")]
        selections = [
            Selection(part, members[number] if members else None, topic, firsts[0][number], firsts[1][number])
            for number, part in enumerate(self.indexed)
        ]
        sample = chosen.topic_sample if members else chosen.sample
        seed = chosen.seed + (topic + 1 if members else 0)
        skipgram = chosen.architecture == "skipgram"
        word2vec = Word2Vec(chosen.dim, chosen.epochs, skipgram, chosen.window, chosen.learning_rate, sample, seed)
        options = (chosen.trainer, chosen.topic_min_count, chosen.examples) if members else (chosen.trainer, 1, 0)
        # The global space is about a third of all the training, and must not be left running alone.
        threads = 1 if members else max(1, min(self.workers.count // 3, available_cores()))
        # LDA's topics depend on the seed, which so names them; a group is named by its number.
        which = [topic] if members and self.groups else []
        folder = stage_folder(self.work, "space", (members or self.indexed)[0], word2vec, options, *which)
        return Task(folder, train_space, (selections, len(self.counts), word2vec, *options, threads), words + 1)

    @staticmethod
    def _topic_sizes(members: list[Path]) -> np.ndarray:
        return np.sum([read_info(part) for part in members], axis=0)

    def _single(self, label: str, name: str, function: Any, *arguments: Any) -> Path:
        folder = stage_folder(self.work, name, function.__name__, arguments)
        return self.workers.run(label, [Task(folder, function, arguments)])[0]

    def _each(self, label: str, name: str, function: Any, arguments: list[tuple[Any, ...]]) -> list[Path]:
        stage = stage_folder(self.work, name, function.__name__, arguments[0])
        tasks = [Task(stage / f"{number:06}", function, of_part) for number, of_part in enumerate(arguments)]
        return self.workers.run(label, tasks)
