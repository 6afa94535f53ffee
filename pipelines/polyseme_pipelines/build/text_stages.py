"""The stages from documents to the corpus part, as tasks."""

from collections import Counter
from pathlib import Path

from polyseme.corpus.lexicon import Lexicon
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.corpus_part import count_words, index_part, open_lexicon, write_corpus
from polyseme_pipelines.build.reading import DocumentSource, read_corpus
from polyseme_pipelines.build.repeats import find_repeats
from polyseme_pipelines.build.tasks import Task, read_info, stage_folder
from polyseme_pipelines.build.tokenising import tokenise_part
from polyseme_pipelines.build.workers import Runner


class TextStages:
    """The constructor reads and tokenises concurrently. `groups` counts each group's words."""

    def __init__(self, source: DocumentSource, tokeniser: Tokeniser, runner: Runner) -> None:
        self._source, self.tokeniser, self._runner = source, tokeniser, runner
        self.texts, self.report = read_corpus(source, runner.work, lambda part: runner.start(self._tokenising(part)))
        self.tokenised = runner.run("Tokenising", [self._tokenising(part) for part in self.texts])
        self.sizes: Counter[str] = Counter()
        self.groups: Counter[str] = Counter()
        for info in map(read_info, self.tokenised):
            self.groups.update(info.pop("groups"))
            self.sizes.update(info)
        self.repeats = runner.single("Finding repeated text", "repeats", find_repeats, self.texts, self.tokenised)

    def count(self, keep_repeats: bool, merged: dict[str, str]) -> Path:
        """Counts the words, and returns the lexicon's folder."""
        self._left_out = None if keep_repeats else self.repeats
        counting = (self.tokenised, self._left_out, merged)
        self._lexicon = self._runner.single("Counting words", "lexicon", count_words, *counting)
        return self._lexicon

    @property
    def lexicon(self) -> Lexicon:
        return open_lexicon(self._lexicon)

    def index(self) -> list[Path]:
        indexing = [(part, self._lexicon, self._left_out) for part in self.tokenised]
        return self._runner.each("Indexing", "index", index_part, indexing)

    def keeping(self) -> Task:
        """The task that writes the corpus part."""
        parts = (self.texts, self.tokenised, self.index())
        return self._runner.task("corpus", write_corpus, *parts, self._lexicon, self.repeats, self._source.kinds)

    def _tokenising(self, part: Path) -> Task:
        stage = stage_folder(self._runner.work, "tokens", part.parent.name, self.tokeniser)
        return Task(stage / part.name, tokenise_part, (part, self.tokeniser))
