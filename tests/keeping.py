"""Runs a build only as far as its corpus part."""

import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import Phase

from in_process import InProcess
from polyseme.corpus.kept import Corpus
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build import corpus_part, reading
from polyseme_pipelines.build.tasks import PartFolder
from polyseme_pipelines.build.text_stages import TextStages

TOKENISER = Tokeniser()
EXECUTOR = InProcess()
# Each try runs five stages, so shrinking a failure would take many minutes.
NO_SHRINKING = (Phase.explicit, Phase.generate)


def kept(source):
    """In parts, blocks and batches so small that every edge is crossed."""
    with (
        tempfile.TemporaryDirectory() as work,
        mock.patch.object(reading, "PART_CHARACTERS", 150),
        mock.patch("polyseme.corpus.kept.TOKENS_IN_A_BLOCK", 4),
        mock.patch.object(corpus_part, "_PLACES_AT_ONCE", 9),
    ):
        stages = TextStages(source, TOKENISER, runner := EXECUTOR.runner(Path(work)))
        stages.count(False, {})
        return Corpus(PartFolder.of_stage(runner.run("", [stages.keeping()])[0]).open())
