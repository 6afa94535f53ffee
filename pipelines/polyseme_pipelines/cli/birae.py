"""`polyseme birae`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from polyseme.encoders.birae.settings import PAPER, Settings, Start
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import given, option
from polyseme_pipelines.cli.reading_options import with_reading_options
from polyseme_pipelines.running.libraries import require

_FORM, _VARIANT, _TRAINING = "The published form", "The variant", "Training"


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
    changes = given(start=start, dim=dim, train_words=train_words, evolve=evolve, step_weights=step_weights)
    changes |= given(unfold_each_parent=unfold_each_parent, residual=residual, predict=predict, heads=heads)
    changes |= given(reconstruction=reconstruction, share=share, substitutes=substitutes, passage=passage)
    changes |= given(sample=sample, epochs=epochs, learning_rate=learning_rate, decay=decay, batch=batch, seed=seed)
    settings = replace(PAPER if preset else Settings(), **changes)
    if dim is not None and settings.start == "global":
        needs = (" needs ", Setting("start", "random"), " or ", Setting("preset", "paper"))
        raise PolysemeError(Setting("dim"), *needs, ": the global vectors have their own.")

    require("jax", "optax")
    from polyseme.contents import Contents, open_contents
    from polyseme_pipelines.birae.run import add_birae
    from polyseme_pipelines.build.deriving import add_map
    from polyseme_pipelines.build.resensing import find_senses_again
    from polyseme_pipelines.reading import ReadOptions
    from polyseme_pipelines.running.progress import say, warn

    contents = open_contents(model)
    part = add_birae(
        contents, inputs, ReadOptions(**reading).for_tokeniser(contents.tokeniser.name), settings, max_words
    )
    first, last = part.info["curve"][0], part.info["curve"][-1]
    say(f"Added Bi-RAE to {model}. The loss went from {first:.4g} to {last:.4g}.")
    trained = Contents.open(model)
    if trained.has_text and "senses" in trained.parts and trained.is_stale("senses"):
        find_senses_again(trained)
        add_map(model)
    elif trained.problems:
        warn(" ".join(trained.problems))
