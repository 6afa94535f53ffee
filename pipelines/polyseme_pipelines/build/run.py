"""One build, from the user's request to a model folder."""

from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.alignment.aligning import align
from polyseme.alignment.anchoring import PAPER_ANCHORING, Anchoring
from polyseme.contents import Contents
from polyseme.senses.by_topics.ranking import Control, rank_words, tested_words, words_passing
from polyseme.settings import Training, anchors_suited_to
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces
from polyseme.storage.folder import Part, PartSource, entry_name, publish_model
from polyseme.storage.provenance import MadeFrom
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build import plan, planting
from polyseme_pipelines.build.carrying import carry_entries
from polyseme_pipelines.build.deriving import FINDING, add_map, deriving, report_scarce_anchors, wordnet_part
from polyseme_pipelines.build.lending import choose_encoders
from polyseme_pipelines.build.reading import Files, origin_of
from polyseme_pipelines.build.request import Request
from polyseme_pipelines.build.resensing import survey_model
from polyseme_pipelines.build.sense_stages import calibrating, first_senses
from polyseme_pipelines.build.space_stages import SpaceStages
from polyseme_pipelines.build.tasks import PartFolder
from polyseme_pipelines.build.text_removal import forget_readings, remove_traces, without_sources
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.build.work_folder import work_folder
from polyseme_pipelines.build.workers import Runner, cluster_workers, local_workers
from polyseme_pipelines.running.progress import progress, say


def build(request: Request, *, finish: bool = True) -> Contents | None:
    """The model, or None after a dry run. Unless it is to `finish`, its survey and map are left to `finish_model`."""
    request.check()
    with (
        work_folder(request.out, request.work, request.dry_run, request.text) as work,
        threadpool_limits(request.workers),
    ):
        cluster = request.scheduler
        with cluster_workers(work, cluster) if cluster else local_workers(work, request.workers) as runner:
            _build(request, runner)
            if finish and request.text and not request.dry_run:
                say(f"{request.out} can be opened now. Discover fills in as its common words are read.")
                survey_model(request.out, runner)
    if request.dry_run:
        return None
    if not request.text:
        remove_traces(request.out)
    if finish:
        add_map(request.out)
    return Contents.open(request.out.absolute())


def _build(request: Request, runner: Runner) -> None:
    given = Training(**request.training)
    source = request.table or Files(request.inputs, request.reading)
    text = TextStages(source, Tokeniser(given.tokeniser, given.language), runner)
    plan.describe_corpus(text, request)
    groups = plan.choose_groups(text, request.reading.group_by is not None)
    settings = plan.choose_settings(text, request, groups)
    usual = PAPER_ANCHORING if request.paper else Anchoring(count=anchors_suited_to(text.sizes["words"], settings.dim))
    anchoring = replace(replace(usual, seed=settings.seed), **request.anchoring)
    anchoring.check_enough_for(settings.dim)
    spaces = SpaceStages(text, settings, groups, runner)
    plan.describe_plan(text, spaces.counts, settings, groups)
    encoders = choose_encoders(request.encoder, text.lexicon, settings.language, fetch=not request.dry_run)
    say(plan.estimate(spaces.counts, settings, runner.workers, bool(groups), request, encoders.pretrained))
    if request.dry_run:
        return

    pairs = spaces.plant() if request.plant else []
    about: dict[str, Any] = {name: text.sizes[name] for name in ("documents", "sentences", "words")}
    about |= {"groups": groups, "credit": request.credit}
    runner.start(keeping := text.keeping())
    topics_needed = bool(groups or request.paper or request.training.keys() & {"topics", "dim"})
    trained_stage, control_stage = spaces.train(about, request.control, topics_needed)
    corpus, kept = PartFolder.of_stage(runner.run("Keeping the text", [keeping])[0]), PartFolder.of_stage(trained_stage)
    trained = Trained(kept.open())
    parts = {"wordnet": wordnet_part(trained, request.wordnet)} if request.wordnet else {}
    runner.free_memory()
    runner.start(by_topics := deriving(runner, kept, anchoring, parts.get("wordnet"), request.map))
    runner.start(calibration := calibrating(runner.work, corpus, kept, encoders, None))
    parts["derived"] = PartFolder.of_stage(runner.run(FINDING, [by_topics])[0]).open()
    senses = first_senses(corpus, kept, calibration, runner, with_text=request.text)
    parts |= {"senses": senses, "corpus": corpus.open().made_from(MadeFrom(trained.id))}
    model = Contents.of_parts(request.out, trained, parts)
    report_scarce_anchors(model.space)
    _report_small_topics(model)
    if control_stage:
        parts["control"] = _control_part(model, Trained(PartFolder.of_stage(control_stage).open()), request.workers)
    if pairs:
        parts["planted"] = planting.score_planted(model, pairs).made_from(model.made_from.only("clustering"))

    carry_entries(model, keeps_text=request.text)
    sources: dict[str, PartSource] = {"trained": (kept.folder, kept.info)}
    sources |= {entry_name(name): part for name, part in parts.items() if name != "corpus"}
    if request.text:
        sources["corpus"] = corpus.folder, parts["corpus"].info | origin_of(request.inputs, request.reading)
    else:
        for name, part in {"trained": kept.open(), "senses": senses}.items():
            sources[name] = without_sources(part, text.texts, request.reading)
    forget_readings(request.out, corpus.folder, keeps_text=request.text)
    publish_model(request.out, sources)


def _report_small_topics(model: Contents) -> None:
    trained = model.trained
    if not len(trained.topics):
        say("The corpus is too small for topic spaces, so the model has senses by uses only.")
        return
    for topic in np.setdiff1d(np.arange(trained.settings.topics), trained.topics):
        say(f"Too small for a space of its own: {model.topic_names[topic]} ({trained.topic_use[topic]:,.0f} words).")


def _control_part(model: Contents, control: Trained, threads: int) -> Part:
    anchoring = model.space.anchoring
    with progress("Finding the control's senses") as update:
        space = align(open_spaces(control, anchoring.centre), anchoring, model.monosemous)
        scores = rank_words(space, update, threads)[0].scores
    scale = len(tested_words(model.space)) / max(len(tested_words(space)), 1)
    part = Control(words_passing(model.derived.ranking.scores), words_passing(scores), scale).to_part()
    return part.made_from(model.made_from.only("anchoring", "grouping"))
