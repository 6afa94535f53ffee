"""The commands that make a model, renew its parts or add to it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from polyseme.encoders.birae.settings import PAPER, Settings, Start
from polyseme.errors import PolysemeError, Setting
from polyseme.settings import Architecture, Precision, TokeniserName, TrainerName
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import argument, given, open_model, option, panel, with_options
from polyseme_pipelines.running.libraries import require
from polyseme_pipelines.running.progress import progress, say, warn

_general, _reading, _topics, _spaces = panel(None), panel("Reading"), panel("Topics"), panel("Spaces")
_size, _running = panel("Size"), panel("Running")
_BUILD_OPTIONS = {
    "dry_run": _general(bool, "Read and count, estimate the build, and stop.", "--dry-run"),
    "preset": _general(Literal["paper"], "The paper's recipe; other options override it."),
    "control": _general(bool, "Also train on shuffled topics, for false-discovery rates.", "--control"),
    "plant": _general(bool, "Merge pairs of words, and report how many are split again.", "--plant"),
    "map": options.Map,
    "credit": _general(str, "The corpus's source and licence, shown with the model."),
    **options.READING_OPTIONS,
    "tokeniser": _reading(TokeniserName, "`whitespace` takes tokens as they are."),
    "language": _reading(str, "The text's language, such as de or tr, for words' forms."),
    "keep_repeats": _reading(bool, "Learn from every copy and near copy.", "--keep-repeats/--no-keep-repeats"),
    "encoder": options.EncoderName,
    "group_by": _topics(str, "A column, or `folder`, whose values replace LDA's topics."),
    "topics": _topics(int, "The number of topics, K."),
    "threshold": _topics(float, "The posterior above which a sentence joins a topic."),
    "passage_words": _topics(int, "LDA cuts documents to this length; 0 leaves them."),
    "document_weight": _topics(float, "How many words a sentence's passage counts for."),
    "lda": _topics(TrainerName, "Whose LDA to use."),
    "dim": _spaces(int, "Dimensions."),
    "epochs": _spaces(int, "Passes over the text."),
    "architecture": _spaces(Architecture, "word2vec's model."),
    "window": _spaces(int, "Context words on each side."),
    "learning_rate": _spaces(float, "word2vec's first learning rate."),
    "sample": _spaces(float, "Subsampling of common words in the global space."),
    "topic_sample": _spaces(float, "The same in topic spaces."),
    "min_count": _spaces(int, "Occurrences that a word needs."),
    "topic_min_count": _spaces(int, "Occurrences that a topic vector needs."),
    "trainer": _spaces(TrainerName, "Whose word2vec to use."),
    "seed": _spaces(int, "Fixes every random choice."),
    "anchors": options.AnchorStrategy,
    "anchor_count": options.AnchorCount,
    "anchor_list": options.AnchorList,
    "centre": options.Centre,
    "wordnet": options.WordNetFolder,
    "text": options.Text,
    "precision": _size(Precision, "How each number of a vector is stored."),
    "max_vectors": _size(int, "Keep this many topic vectors, dropping rare ones."),
    "examples": _size(int, "Example sentences shown for each sense."),
    "workers": _running(int, "Processes; one for each core if left out.", min=1, max=512),
    "scheduler": _running(str, "A Dask scheduler's address, to build on a cluster."),
    "work": options.Work,
}

_form, _variant, _training = panel("The published form"), panel("The variant"), panel("Training")
_BIRAE_OPTIONS = {
    "start": _form(Start, "Where the word vectors start."),
    "dim": _form(int, "Dimensions of a random start."),
    "train_words": _form(bool, "Train the word vectors, which are the targets too.", "--train-words/--fixed-words"),
    "evolve": _form(bool, "Train each occurrence from the code of the last."),
    "step_weights": _form(bool, "Give each step of the recursion its own matrix."),
    "unfold_each_parent": _form(bool, "Unfold every parent anew for its error."),
    "residual": _variant(bool, "Add the code to the word's vector."),
    "predict": _variant(bool, "Learn to guess the word from its contexts."),
    "heads": _variant(int, "Heads of attention over the context, for the guess."),
    "reconstruction": _variant(float, "The decoder's weight beside the guess."),
    "share": _variant(float, "The context's weight beside the word's vector."),
    "substitutes": _variant(float, "The weight of the words that could stand in."),
    "passage": _training(int, "Words trained on at once; 0 for whole sentences."),
    "sample": _training(float, "Subsampling of common words; 0 trains every word."),
    "epochs": _training(int, "Passes over the text; more for a short one."),
    "learning_rate": _training(float, "Adam's learning rate."),
    "decay": _training(bool, "Lower the learning rate towards the end."),
    "batch": _training(int, "Words in a batch."),
    "seed": _training(int, "Fixes every random choice."),
}

_DOWNLOADED = "`pretrained`, a name on the Hugging Face hub, or a folder."


@with_options("asked", _BUILD_OPTIONS)
def build(
    inputs: options.Inputs,
    out: Annotated[Path, option(None, "The model folder to make or replace.")],
    asked: dict[str, Any],
) -> None:
    """Builds a model from text. Settings left out suit the corpus's size; the same command resumes a stopped build."""
    require("numba")
    from polyseme_pipelines.build import run
    from polyseme_pipelines.build.request import Request

    if model := run.build(Request.of(inputs, out, asked)):
        if asked.get("plant"):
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


@options.with_reading_options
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


@options.with_reading_options
@with_options("changes", _BIRAE_OPTIONS)
def birae(
    inputs: options.Inputs,
    model: Annotated[Path, option(None, "The model folder to add the weights to.")],
    *,
    preset: Annotated[Literal["paper"] | None, option(None, "The published form; other options override it.")] = None,
    reading: dict[str, Any],
    max_words: Annotated[int, option("Reading", "Sample this many known words; 20 million.", min=2)] = 20_000_000,
    changes: dict[str, Any],
) -> None:
    """Trains Bi-RAE on text and adds it to a model. The same command resumes a stopped run.

    It needs the `birae` extra, which `python3 run.py birae` installs.
    """
    settings = replace(PAPER if preset else Settings(), **changes)
    if "dim" in changes and settings.start == "global":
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
