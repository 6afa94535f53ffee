"""The stages from the indexed text to a trained part, as tasks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError, Setting
from polyseme.maths.threads import available_cores
from polyseme.settings import Training
from polyseme.storage.arrays import ArrayFolder
from polyseme.training.planting import PlantedPair
from polyseme.training.word2vec import Word2Vec
from polyseme_pipelines.build import planting, topics
from polyseme_pipelines.build.corpus_part import choose_vocabulary, select_for_training
from polyseme_pipelines.build.spaces import Selection, assemble, train_space
from polyseme_pipelines.build.tasks import Task, read_info, stage_folder
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.build.tokenising import first_numbers
from polyseme_pipelines.build.workers import Runner

# Threads that share a space give other vectors on each run, and then a study cannot be repeated exactly.
_WORDS_FOR_THREADS = 40_000_000


class SpaceStages:
    """The constructor chooses the vocabulary. If there are `groups`, they take the place of LDA's topics."""

    def __init__(self, text: TextStages, settings: Training, groups: list[str], runner: Runner) -> None:
        self._text, self._settings, self._groups, self._runner = text, settings, groups, runner
        self._count({})

    def plant(self) -> list[PlantedPair]:
        """Chooses pairs of words, each of which the later stages take for one word."""
        choosing = (self._text.tokenised, self._vocabulary, self._settings.seed)
        chosen = self._runner.single("Choosing words to plant", "planted", planting.plant, *choosing)
        if not (pairs := [PlantedPair(*fields) for fields in read_info(chosen)]):
            raise PolysemeError("The corpus has too few common words for ", Setting("plant"), ".")
        self._count({word: pair.name for pair in pairs for word in (pair.first, pair.second)})
        return pairs

    def train(self, about: dict[str, Any], control: bool, topics_needed: bool) -> tuple[Path, Path | None]:
        """The trained part; and the control's, whose topics are as large but hold sentences dealt at random.

        Unless `topics_needed`, a corpus that is too small for topic spaces gets the global space alone.
        """
        runner, settings = self._runner, self._settings
        selecting = [(*part, self._vocabulary) for part in zip(self._text.tokenised, self._text.index(), strict=True)]
        self._parts = runner.each("Selecting words", "ids", select_for_training, selecting)
        self._global_space = self._space(None, settings.topics, int(self.counts.sum()))
        if runner.workers > 1:
            runner.start(self._global_space)
        self._topic_model, members = self._deal_by_group() if self._groups else self._deal_by_topic(topics_needed)
        trained = self._train("Training the spaces", members, about, topics_needed)
        if not (control and read_info(trained)["topic_spaces"]):
            return trained, None
        shares = (_topic_sizes(members) / self.counts.sum()).tolist()
        dealing = [(part, shares, [settings.seed, number]) for number, part in enumerate(self._parts)]
        members = runner.each("Dealing sentences at random", "members", topics.deal_at_random, dealing)
        return trained, self._train("Training the control", members, about, True)

    def _count(self, merged: dict[str, str]) -> None:
        choosing = (self._text.count(self._settings.keep_repeats, merged), self._settings.min_count)
        self._vocabulary = self._runner.single("Choosing the vocabulary", "vocabulary", choose_vocabulary, *choosing)
        self.counts = np.array(ArrayFolder(self._vocabulary)["counts"])

    def _deal_by_topic(self, needed: bool) -> tuple[Path, list[Path]]:
        chosen = self._settings
        for_lda = Training(topics=chosen.topics, passage_words=chosen.passage_words, lda=chosen.lda, seed=chosen.seed)
        fitting = (self._parts, self._vocabulary, for_lda)
        model = self._runner.single("Finding topics", "topics", topics.fit_lda, *fitting)
        if obstacle := read_info(model):
            if needed:
                raise PolysemeError(
                    f"{obstacle}: add text, or lower ", Setting("topics"), " or ", Setting("passage_words"), "."
                )
            return model, []
        for_dealing = replace(for_lda, threshold=chosen.threshold, document_weight=chosen.document_weight)
        dealing = [(part, self._vocabulary, model, for_dealing) for part in self._parts]
        return model, self._runner.each("Sorting sentences into topics", "members", topics.deal_by_topic, dealing)

    def _deal_by_group(self) -> tuple[Path, list[Path]]:
        fitting = (self._parts, self._text.texts, self._vocabulary, self._groups)
        model = self._runner.single("Learning the groups", "topics", topics.fit_groups, *fitting)
        dealing = [(part, text, self._groups) for part, text in zip(self._parts, self._text.texts, strict=True)]
        return model, self._runner.each("Sorting sentences into groups", "members", topics.deal_by_group, dealing)

    def _train(self, label: str, members: list[Path], about: dict[str, Any], needed: bool) -> Path:
        tasks = [self._space(members, topic, int(size)) for topic, size in enumerate(_topic_sizes(members))]
        global_space, *topic_spaces = self._runner.run(label, [self._global_space, *tasks])
        sources = (self._text.texts, self._text.tokenised, self._vocabulary, self._topic_model, global_space)
        trained = self._runner.single("Assembling", "trained", assemble, *sources, topic_spaces, self._settings, about)
        if needed and not read_info(trained)["topic_spaces"]:
            kind, fewer = ("groups", ()) if self._groups else ("topics", (" or ", Setting("topics")))
            cause = f"Fewer than two {kind} have enough different words to be aligned in {self._settings.dim}"
            raise PolysemeError(f"{cause} dimensions: add text, or lower ", Setting("dim"), *fewer, ".")
        return trained

    def _space(self, members: list[Path] | None, topic: int, words: int) -> Task:
        chosen = self._settings
        firsts = first_numbers([read_info(part)["pieces"] for part in self._text.tokenised])
        selections = [
            Selection(part, members[number] if members else None, topic, firsts[number])
            for number, part in enumerate(self._parts)
        ]
        sample = chosen.topic_sample if members else chosen.sample
        seed = chosen.seed + (topic + 1 if members else 0)
        skipgram = chosen.architecture == "skipgram"
        word2vec = Word2Vec(chosen.dim, chosen.epochs, skipgram, chosen.window, chosen.learning_rate, sample, seed)
        options = (chosen.trainer, chosen.topic_min_count if members else 1)
        # The global space is about a third of all the training, so a large one must not be left running alone.
        alone = members or words < _WORDS_FOR_THREADS
        threads = 1 if alone else max(1, min(self._runner.workers // 3, available_cores()))
        # The seed tells the folders of LDA's topics apart. A group's folder also gets its number.
        which = [topic] if members and self._groups else []
        folder = stage_folder(self._runner.work, "space", (members or self._parts)[0], word2vec, options, *which)
        return Task(folder, train_space, (selections, len(self.counts), word2vec, *options, threads), words + 1)


def _topic_sizes(members: list[Path]) -> np.ndarray:
    return np.sum([read_info(part) for part in members] or [[]], axis=0)
