"""One build, from the user's request to a model folder."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from polyseme.alignment.aligning import align
from polyseme.alignment.anchoring import PAPER_ANCHORING, anchoring_suited_to
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme.senses.by_topics.control import Control, words_passing
from polyseme.senses.by_topics.derived import Derived, provenance
from polyseme.senses.by_topics.ranking import rank_words, tested_words
from polyseme.senses.corrections import Corrections
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.folder import Part, publish_model
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build import plan, planting
from polyseme_pipelines.build.cluster import cluster_workers
from polyseme_pipelines.build.request import Request
from polyseme_pipelines.build.stages import Stages, prepare
from polyseme_pipelines.build.tasks import read_info
from polyseme_pipelines.build.workers import local_workers
from polyseme_pipelines.corpus.folders import WORK_SUFFIX
from polyseme_pipelines.progress import progress, say
from polyseme_pipelines.refresh import add_map, derive, wordnet_part

_WORK_ENTRY = re.compile(r"lock|\..*|[a-z]+-[0-9a-f]{12}(\..+)?")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def build(request: Request) -> Model | None:
    """The model, or None after a dry run."""
    request.check()
    with _work_folder(request) as work, threadpool_limits(request.workers):
        try:
            return _build(request, work)
        except KeyboardInterrupt:
            say("Stopped. The same command resumes.")
            raise
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            places = f"{request.out} or {request.work}" if request.work else request.out
            raise PolysemeError(
                f"There is no room to write {places} ({os.strerror(error.errno)}). "
                "Free some space; the same command resumes."
            ) from error


@contextmanager
def _work_folder(request: Request) -> Iterator[Path]:
    """The folder for the stages' files. The default one is kept only while there is something to resume."""
    beside = request.beside
    if beside.exists() and not all(_WORK_ENTRY.fullmatch(path.name) for path in beside.iterdir()):
        raise PolysemeError(f"{beside} is not a build's folder. It was left alone; move it, or choose another --out.")
    beside.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(beside / "lock").acquire(blocking=False)
    except Timeout as error:
        raise PolysemeError(f"Another build is writing {request.out}; wait for it, or choose another --out.") from error
    work = request.work.resolve() / f"stages{WORK_SUFFIX}" if request.work else beside
    with lock:
        resuming, finished = _worth_keeping(beside), False
        try:
            work.mkdir(parents=True, exist_ok=True)
            yield work
            finished = not (request.dry_run and resuming)
        finally:
            if finished or not _worth_keeping(beside):
                shutil.rmtree(beside, ignore_errors=True)


def _worth_keeping(work: Path) -> bool:
    """Whether more was done than tokenising one part, which takes a second."""
    return any(work.glob("tokens-*/000001")) or any(work.glob("ids-*/000000"))


def _build(request: Request, work: Path) -> Model | None:
    with cluster_workers(request.scheduler, work) if request.scheduler else local_workers(request.workers) as workers:
        tokeniser = Tokeniser(request.training.get("tokeniser", "icu"))
        corpus = prepare(request.inputs, request.reading, tokeniser, work, workers)
        say("\n".join(plan.describe_corpus(corpus)))
        groups = plan.choose_groups(corpus, request.reading.group_by is not None)
        settings = plan.choose_settings(corpus, request.training, request.paper, groups)
        usual = PAPER_ANCHORING if request.paper else anchoring_suited_to(corpus.sizes["words"], settings.dim)
        anchoring = replace(replace(usual, seed=settings.seed), **request.anchoring)
        anchoring.check_enough_for(settings.dim)
        stages = Stages(corpus, settings, groups, work, workers)
        say("\n".join(plan.describe_plan(corpus, stages.counts, settings, groups)))
        say(plan.estimate(stages.counts, settings, workers.count, bool(groups), request.control))
        if request.dry_run:
            return None

        pairs = stages.plant() if request.plant else []
        about: dict[str, Any] = {name: corpus.sizes[name] for name in ("documents", "sentences", "words")}
        about |= {"groups": groups, "credit": request.credit}
        trained_folder, control_folder = stages.train(about, request.control)

    trained = open_trained(trained_folder)
    added = {"wordnet": wordnet_part(trained, request.wordnet)} if request.wordnet else {}
    monosemous = added["wordnet"].arrays["monosemous"] if added else None
    derived = derive(trained, anchoring, monosemous, request.map)
    model = Model(
        request.out,
        trained,
        derived,
        derived.space,
        {"derived": derived.to_part(), **added},
        {},
        Corrections(),
        "topics",
    )
    for topic in np.setdiff1d(np.arange(settings.topics), trained.topics):
        say(f"Too small for a space of its own: {model.topic_names[topic]} ({trained.topic_use[topic]:,.0f} words).")
    if control_folder:
        added["control"] = _calibrate(derived, open_trained(control_folder), monosemous)
    if pairs:
        rows = planting.score_planted(model, pairs, planting.sample_contexts(corpus.tokenised, pairs, settings.seed))
        added["planted"] = Part({"rows": rows, "words": [pair.name for pair in pairs]}).made_from(
            provenance(derived.space)
        )

    parts = {"derived": derived.to_part()} | {f"added-{name}": part for name, part in added.items()}
    publish_model(request.out, {"trained": (trained_folder / "part", read_info(trained_folder)), **parts})
    add_map(request.out)
    return Model.open(request.out)


def open_trained(folder: Path) -> Trained:
    """The trained part in the folder of the stage that assembled it."""
    documents = {"documents.parquet": (folder / "part" / "documents.parquet").read_bytes()}
    return Trained(Part(read_info(folder), dict(ArrayFolder(folder / "part")), documents))


def _calibrate(derived: Derived, control: Trained, monosemous: np.ndarray | None) -> Part:
    anchoring = derived.space.anchoring
    with progress("Finding the control's senses") as update:
        space = align(open_spaces(control, anchoring.centre), anchoring, monosemous)
        scores = rank_words(space, update)[0].scores
    scale = len(tested_words(derived.space)) / max(len(tested_words(space)), 1)
    control_part = Control(words_passing(derived.ranking.scores), words_passing(scores), scale).to_part()
    return control_part.made_from(provenance(derived.space))
