"""Finds a finished model's senses by uses anew: in the text that it keeps, or in its corpus read again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from polyseme.contents import NO_TEXT, Contents, open_contents
from polyseme.corpus.kept import Corpus
from polyseme.encoders.fast import fast_within
from polyseme.errors import PolysemeError
from polyseme.maths.threads import available_cores
from polyseme.storage.folder import Part, PartSource, open_part, publish_parts, read_manifest
from polyseme_pipelines.build import plan
from polyseme_pipelines.build.carrying import carry_entries
from polyseme_pipelines.build.deriving import add_map
from polyseme_pipelines.build.lending import DEMO_LANGUAGE, OWN, Encoders, check_encoder, choose_encoders
from polyseme_pipelines.build.reading import Files, origin_of
from polyseme_pipelines.build.sense_stages import calibrating, first_senses, survey_of
from polyseme_pipelines.build.tasks import Output, PartFolder, Task, stage_folder
from polyseme_pipelines.build.text_removal import forget_readings, remove_traces, without_sources
from polyseme_pipelines.build.text_stages import TextStages
from polyseme_pipelines.build.work_folder import work_folder
from polyseme_pipelines.build.workers import Runner, local_workers
from polyseme_pipelines.reading import ReadOptions
from polyseme_pipelines.running.progress import say

# A later version's readers may find a little more or less text in the same files.
_SAME_SIZE = 0.02


def survey_model(folder: Path, runner: Runner) -> None:
    """Drafts the common words of a model that keeps its text. It can be used meanwhile."""
    corpus, trained, senses = (PartFolder.of_model(folder, name) for name in ("corpus", "trained", "senses"))
    # Each round replaces the model's part, so the tasks work from a copy.
    copying = Task(stage_folder(runner.work, "unsurveyed", senses.id), _copy_part, (senses,))
    copying.tidy()
    copying.run()

    def publish(part: Part) -> None:
        publish_parts(folder, {"senses": part}, trained.info["id"])

    publish(survey_of(corpus, trained, replace(senses, folder=copying.folder), with_text=True).run(runner, publish))


def _copy_part(output: Output, part: PartFolder) -> None:
    output.save(**part.open().arrays)


def finish_model(folder: Path) -> None:
    """Does whatever a build has left for after the model opens: its survey, and its map."""
    if not read_manifest(folder)["parts"].get("senses", {"info": {}})["info"].get("surveyed", True):
        with work_folder(folder) as work, local_workers(work, available_cores()) as runner:
            survey_model(folder, runner)
    add_map(folder)


def find_senses_again(model: Contents, encoder: str | None = None) -> None:
    """In a model that keeps its text."""
    check_encoder(encoder)
    model.part("corpus", NO_TEXT)
    with work_folder(model.folder) as work, local_workers(work, available_cores()) as runner:
        senses = _senses(model, PartFolder.of_model(model.folder, "corpus"), encoder, True, runner)
        carry_entries(Contents.of_parts(model.folder, model.trained, model.parts | {"senses": senses}), keeps_text=True)
        publish_parts(model.folder, {"senses": senses}, model.trained.id)
        survey_model(model.folder, runner)


def reread(
    folder: Path,
    inputs: Sequence[Path],
    options: ReadOptions,
    encoder: str | None,
    keep_text: bool,
    kept: Path | None,
) -> None:
    """Gives the model its text, or takes it away, and senses by uses in either case."""
    check_encoder(encoder)
    model = open_contents(folder)
    files = Files(inputs, options.for_tokeniser(model.tokeniser.name))
    with work_folder(model.folder, kept, text=keep_text) as work, local_workers(work, available_cores()) as runner:
        _reread(model, files, encoder, keep_text, runner)
        if keep_text:
            survey_model(model.folder, runner)
    if not keep_text:
        del model
        remove_traces(folder.expanduser())


def _reread(model: Contents, files: Files, encoder: str | None, keep_text: bool, runner: Runner) -> None:
    text, built_from = TextStages(files, model.tokeniser, runner), model.trained.corpus["words"]
    if abs(text.sizes["words"] - built_from) > _SAME_SIZE * built_from:
        raise PolysemeError(
            f"The model was built from {built_from:,} words, and these files have {text.sizes['words']:,}. "
            "Give the same files and reading options; `polyseme tag` tags any others."
        )
    for message in text.report:
        say(*message)
    say(*((plan.HOLDS_TEXT,) if keep_text else plan.HOLDS_NO_TEXT))
    text.count(model.trained.settings.keep_repeats, {})
    corpus = PartFolder.of_stage(runner.run("Keeping the text", [text.keeping()])[0])
    senses = _senses(model, corpus, encoder, keep_text, runner)
    new = Contents.of_parts(model.folder, model.trained, model.parts | {"senses": senses, "corpus": corpus.open()})
    carry_entries(new, keeps_text=keep_text)
    parts: dict[str, PartSource | None] = {"senses": senses, "corpus": None}
    if keep_text:
        # The groups that the model was trained on stay, though this command is not told of them.
        earlier = model.parts["corpus"].info.get("reading", {}) if model.has_text else {}
        origin = origin_of(files.inputs, replace(files.options, group_by=earlier.get("group_by")))
        parts["corpus"] = corpus.folder, corpus.info | model.made_from.only().as_info() | origin
    else:
        parts["senses"] = without_sources(senses, text.texts, files.options)
        trained = open_part(model.folder, read_manifest(model.folder), "trained")
        if (stripped := without_sources(trained, text.texts, files.options)) is not trained:
            parts["trained"] = stripped
    forget_readings(model.folder, corpus.folder, keeps_text=keep_text)
    publish_parts(model.folder, parts, model.trained.id)


def _senses(model: Contents, corpus: PartFolder, encoder: str | None, keep_text: bool, runner: Runner) -> Part:
    """With text, it is still to be surveyed."""
    trained, birae = PartFolder.of_model(model.folder, "trained"), model.parts.get("birae")
    calibration = calibrating(runner.work, corpus, trained, _encoders(model, corpus, encoder), birae)
    return first_senses(corpus, trained, calibration, runner, with_text=keep_text)


def _encoders(model: Contents, corpus: PartFolder, encoder: str | None) -> Encoders:
    """Unless one is named, the model keeps its own. One that had an earlier format's default gets today's."""
    if encoder is None and (old := model.parts.get("senses")):
        encoder, lender = old.info.get("encoder") or old.info.get("pretrained"), old.info["reader"]["borrowed_from"]
        had_the_default = "source" not in old.info and lender == "the demo" and model.language == DEMO_LANGUAGE
        if not (encoder or had_the_default):
            return Encoders(fast_within(old) if lender else None, model.language)
    elif encoder is None and model.guessing_birae:
        # Bi-RAE weights of the model's own were meant to be used.
        encoder = OWN
    return choose_encoders(encoder, Corpus(corpus.open()).lexicon, model.language)
