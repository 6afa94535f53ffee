"""The commands that make a model, renew its parts or add to it."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from polyseme.encoders.birae.settings import PAPER, Settings, Start
from polyseme.errors import PolysemeError, Setting
from polyseme.settings import Architecture, Precision, TokeniserName, TrainerName
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import argument, given, open_model, option
from polyseme_pipelines.cli.reading_options import with_reading_options
from polyseme_pipelines.running.libraries import require
from polyseme_pipelines.running.progress import progress, say, warn

_FORM, _VARIANT, _TRAINING = "The published form", "The variant", "Training"

_DOWNLOADED = "`pretrained`, a name on the Hugging Face hub, or a folder."


@with_reading_options
def build(
    inputs: options.Inputs,
    out: Annotated[Path, option(None, "The model folder to make or replace.")],
    *,
    dry_run: Annotated[bool, option(None, "Read and count, estimate the build, and stop.", "--dry-run")] = False,
    preset: Annotated[Literal["paper"] | None, option(None, "The paper's recipe; other options override it.")] = None,
    control: Annotated[
        bool, option(None, "Also train on shuffled topics, for false-discovery rates.", "--control")
    ] = False,
    plant: Annotated[
        bool, option(None, "Merge pairs of words, and report how many are split again.", "--plant")
    ] = False,
    with_map: options.Map = True,
    credit: Annotated[str, option(None, "The corpus's source and licence, shown with the model.")] = "",
    reading: dict[str, Any],
    tokeniser: Annotated[TokeniserName | None, option("Reading", "`whitespace` takes tokens as they are.")] = None,
    language: Annotated[
        str | None, option("Reading", "The text's language, such as de or tr, for words' forms.")
    ] = None,
    keep_repeats: Annotated[
        bool | None, option("Reading", "Learn from every copy and near copy.", "--keep-repeats/--no-keep-repeats")
    ] = None,
    encoder: options.EncoderName = None,
    group_by: Annotated[
        str | None, option("Topics", "A column, or `folder`, whose values replace LDA's topics.")
    ] = None,
    topics: Annotated[int | None, option("Topics", "The number of topics, K.")] = None,
    threshold: Annotated[float | None, option("Topics", "The posterior above which a sentence joins a topic.")] = None,
    passage_words: Annotated[int | None, option("Topics", "LDA cuts documents to this length; 0 leaves them.")] = None,
    document_weight: Annotated[
        float | None, option("Topics", "How many words a sentence's passage counts for.")
    ] = None,
    lda: Annotated[TrainerName | None, option("Topics", "Whose LDA to use.")] = None,
    dim: Annotated[int | None, option("Spaces", "Dimensions.")] = None,
    epochs: Annotated[int | None, option("Spaces", "Passes over the text.")] = None,
    architecture: Annotated[Architecture | None, option("Spaces", "word2vec's model.")] = None,
    window: Annotated[int | None, option("Spaces", "Context words on each side.")] = None,
    learning_rate: Annotated[float | None, option("Spaces", "word2vec's first learning rate.")] = None,
    sample: Annotated[float | None, option("Spaces", "Subsampling of common words in the global space.")] = None,
    topic_sample: Annotated[float | None, option("Spaces", "The same in topic spaces.")] = None,
    min_count: Annotated[int | None, option("Spaces", "Occurrences that a word needs.")] = None,
    topic_min_count: Annotated[int | None, option("Spaces", "Occurrences that a topic vector needs.")] = None,
    trainer: Annotated[TrainerName | None, option("Spaces", "Whose word2vec to use.")] = None,
    seed: Annotated[int | None, option("Spaces", "Fixes every random choice.")] = None,
    anchors: options.AnchorStrategy = None,
    anchor_count: options.AnchorCount = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    wordnet: options.WordNetFolder = None,
    text: options.Text = True,
    precision: Annotated[Precision | None, option("Size", "How each number of a vector is stored.")] = None,
    max_vectors: Annotated[int | None, option("Size", "Keep this many topic vectors, dropping rare ones.")] = None,
    examples: Annotated[int | None, option("Size", "Example sentences shown for each sense.")] = None,
    workers: Annotated[
        int | None, option("Running", "Processes; one for each core if left out.", min=1, max=512)
    ] = None,
    scheduler: Annotated[str | None, option("Running", "A Dask scheduler's address, to build on a cluster.")] = None,
    work: options.Work = None,
) -> None:
    """Builds a model from text. Settings left out suit the corpus's size; the same command resumes a stopped build."""
    asked = dict(locals())
    require("numba")
    from polyseme_pipelines.build import run
    from polyseme_pipelines.build.request import Request

    asked |= asked.pop("reading") | {"map": asked.pop("with_map")}
    if model := run.build(Request.of(asked.pop("inputs"), asked.pop("out"), asked)):
        if plant:
            _print_planted(model.parts["planted"].info["rows"])
        say(f"Saved {out}. Words with several senses: {int((model.ranking.sense_counts > 1).sum()):,}.")


def _print_planted(rows: list[dict[str, Any]]) -> None:
    print(f"{'mixture':<9}{'pairs of':<17}{'rarer word seen':<17}{'pairs':>5}{'split again':>13}")
    for row in rows:
        kind = "unrelated words" if row["unrelated"] else "any words"
        band = f"{row['from_count']:,}-{row['below_count'] - 1:,}"
        print(f"{row['mixture']:<9}{kind:<17}{band:<17}{row['pairs']:>5}{row['split'] / row['pairs']:>13.0%}")


def refresh(
    model: Annotated[Path, argument("The model folder.")],
    anchors: options.AnchorStrategy = None,
    anchor_count: options.AnchorCount = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    wordnet: options.WordNetFolder = None,
    seed: options.AnchorSeed = None,
    encoder: options.EncoderName = None,
    with_map: options.Map = None,
) -> None:
    """Recomputes the alignment, senses, ranking and map, without the corpus. Options left out stay as saved."""
    from polyseme_pipelines.build.refresh import refresh as recompute
    from polyseme_pipelines.build.refresh import saved_tokeniser

    tokeniser = saved_tokeniser(model) if anchor_list else None
    changes = options.anchoring_given(anchors, anchor_count, anchor_list, centre, tokeniser) | given(seed=seed)
    refreshed = recompute(model, changes, wordnet, with_map, encoder)
    if stale := [name for name in refreshed.parts if name != "map" and refreshed.is_stale(name)]:
        say(f"Kept, but stale: {', '.join(stale)}.")
    if refreshed.damaged:
        raise PolysemeError(f"{model} was refreshed, but is not whole. {' '.join(refreshed.damaged.values())}")
    say(f"Refreshed {model}.")


@with_reading_options
def reread(
    inputs: options.Inputs,
    model: Annotated[Path, option(None, "The model that was built from these files.", "--model")],
    *,
    text: options.Text = True,
    encoder: options.EncoderName = None,
    work: options.Work = None,
    reading: dict[str, Any],
) -> None:
    """Reads a model's corpus again, to give it lines and senses by uses. Nothing is trained anew."""
    from polyseme_pipelines.build import resensing
    from polyseme_pipelines.build.deriving import add_map
    from polyseme_pipelines.reading import ReadOptions

    resensing.reread(model, inputs, ReadOptions(**reading), encoder, text, work)
    add_map(model)
    say(f"Saved in {model}.")


@with_reading_options
def birae(
    inputs: options.Inputs,
    model: Annotated[Path, option(None, "The model folder to add the weights to.")],
    *,
    preset: Annotated[Literal["paper"] | None, option(None, "The published form; other options override it.")] = None,
    reading: dict[str, Any],
    max_words: Annotated[int, option("Reading", "Sample this many known words; 20 million.", min=2)] = 20_000_000,
    start: Annotated[Start | None, option(_FORM, "Where the word vectors start.")] = None,
    dim: Annotated[int | None, option(_FORM, "Dimensions of a random start.")] = None,
    train_words: Annotated[
        bool | None, option(_FORM, "Train the word vectors, which are the targets too.", "--train-words/--fixed-words")
    ] = None,
    evolve: Annotated[bool | None, option(_FORM, "Train each occurrence from the code of the last.")] = None,
    step_weights: Annotated[bool | None, option(_FORM, "Give each step of the recursion its own matrix.")] = None,
    unfold_each_parent: Annotated[bool | None, option(_FORM, "Unfold every parent anew for its error.")] = None,
    residual: Annotated[bool | None, option(_VARIANT, "Add the code to the word's vector.")] = None,
    predict: Annotated[bool | None, option(_VARIANT, "Learn to guess the word from its contexts.")] = None,
    heads: Annotated[int | None, option(_VARIANT, "Heads of attention over the context, for the guess.")] = None,
    reconstruction: Annotated[float | None, option(_VARIANT, "The decoder's weight beside the guess.")] = None,
    share: Annotated[float | None, option(_VARIANT, "The context's weight beside the word's vector.")] = None,
    substitutes: Annotated[float | None, option(_VARIANT, "The weight of the words that could stand in.")] = None,
    passage: Annotated[int | None, option(_TRAINING, "Words trained on at once; 0 for whole sentences.")] = None,
    sample: Annotated[float | None, option(_TRAINING, "Subsampling of common words; 0 trains every word.")] = None,
    epochs: Annotated[int | None, option(_TRAINING, "Passes over the text; more for a short one.")] = None,
    learning_rate: Annotated[float | None, option(_TRAINING, "Adam's learning rate.")] = None,
    decay: Annotated[bool | None, option(_TRAINING, "Lower the learning rate towards the end.")] = None,
    batch: Annotated[int | None, option(_TRAINING, "Words in a batch.")] = None,
    seed: Annotated[int | None, option(_TRAINING, "Fixes every random choice.")] = None,
) -> None:
    """Trains Bi-RAE on text and adds it to a model. The same command resumes a stopped run.

    It needs the `birae` extra, which `python3 run.py birae` installs.
    """
    asked = given(**locals())
    changes = {one.name: asked[one.name] for one in fields(Settings) if one.name in asked}
    settings = replace(PAPER if preset else Settings(), **changes)
    if dim is not None and settings.start == "global":
        needs = (" needs ", Setting("start", "random"), " or ", Setting("preset", "paper"))
        raise PolysemeError(Setting("dim"), *needs, ": the global vectors have their own.")

    require("jax", "optax")
    from polyseme.contents import Contents
    from polyseme_pipelines.birae.run import add_birae
    from polyseme_pipelines.build.deriving import add_map
    from polyseme_pipelines.build.resensing import find_senses_again
    from polyseme_pipelines.reading import ReadOptions

    contents = open_model(model)
    how = ReadOptions(**reading).for_tokeniser(contents.tokeniser.name)
    part = add_birae(contents, inputs, how, settings, max_words)
    first, last = part.info["curve"][0], part.info["curve"][-1]
    say(f"Added Bi-RAE to {model}. The loss went from {first:.4g} to {last:.4g}.")
    trained = Contents.open(model)
    if trained.has_text and "senses" in trained.parts and trained.is_stale("senses"):
        find_senses_again(trained)
        add_map(model)
    elif trained.problems:
        warn(" ".join(trained.problems))


def download(
    encoder: Annotated[str, typer.Argument(help=_DOWNLOADED)] = "pretrained",
    language: Annotated[str, option(None, "The corpus's language, by which `pretrained` is chosen.")] = "en",
) -> None:
    """Downloads a pretrained encoder, so that later commands need neither ask nor be online."""
    from polyseme.encoders.pretrained.encoder import open_pretrained
    from polyseme.encoders.pretrained.hub import Download

    def agree(needed: Download) -> bool:
        say(str(needed))
        return True

    say(f"{open_pretrained(encoder, language, agree, progress).id} is on this machine.")
