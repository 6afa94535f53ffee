"""`polyseme build`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from polyseme.settings import Architecture, Precision, TokeniserName, Trainer
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import option
from polyseme_pipelines.cli.reading_options import with_reading_options
from polyseme_pipelines.running.libraries import require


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
        bool | None,
        option("Reading", "Learn from every copy and near copy.", "--keep-repeats/--no-keep-repeats"),
    ] = None,
    encoder: options.Encoder = None,
    group_by: Annotated[
        str | None, option("Topics", "A column, or `folder`, whose values replace LDA's topics.")
    ] = None,
    topics: Annotated[int | None, option("Topics", "The number of topics, K.")] = None,
    threshold: Annotated[float | None, option("Topics", "The posterior above which a sentence joins a topic.")] = None,
    passage_words: Annotated[int | None, option("Topics", "LDA cuts documents to this length; 0 leaves them.")] = None,
    document_weight: Annotated[
        float | None, option("Topics", "How many words a sentence's passage counts for.")
    ] = None,
    lda: Annotated[Trainer | None, option("Topics", "Whose LDA to use.")] = None,
    dim: Annotated[int | None, option("Spaces", "Dimensions.")] = None,
    epochs: Annotated[int | None, option("Spaces", "Passes over the text.")] = None,
    architecture: Annotated[Architecture | None, option("Spaces", "word2vec's model.")] = None,
    window: Annotated[int | None, option("Spaces", "Context words on each side.")] = None,
    learning_rate: Annotated[float | None, option("Spaces", "word2vec's first learning rate.")] = None,
    sample: Annotated[float | None, option("Spaces", "Subsampling of common words in the global space.")] = None,
    topic_sample: Annotated[float | None, option("Spaces", "The same in topic spaces.")] = None,
    min_count: Annotated[int | None, option("Spaces", "Occurrences that a word needs.")] = None,
    topic_min_count: Annotated[int | None, option("Spaces", "Occurrences that a topic vector needs.")] = None,
    trainer: Annotated[Trainer | None, option("Spaces", "Whose word2vec to use.")] = None,
    seed: Annotated[int | None, option("Spaces", "Fixes every random choice.")] = None,
    anchors: options.Anchors = None,
    anchor_count: options.AnchorCount = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    wordnet: options.WordNet = None,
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
    given = dict(locals())
    require("numba")
    from polyseme_pipelines.build import run
    from polyseme_pipelines.build.request import Request
    from polyseme_pipelines.running.progress import say

    given |= given.pop("reading") | {"map": given.pop("with_map")}
    if model := run.build(Request.of(given.pop("inputs"), given.pop("out"), given)):
        if plant:
            _print_planted(model.parts["planted"].info["rows"])
        say(f"Saved {out}. Words with several senses: {int((model.ranking.sense_counts > 1).sum()):,}.")


def _print_planted(rows: list[dict[str, Any]]) -> None:
    print(f"{'mixture':<9}{'pairs of':<17}{'rarer word seen':<17}{'pairs':>5}{'split again':>13}")
    for row in rows:
        kind = "unrelated words" if row["unrelated"] else "any words"
        band = f"{row['from_count']:,}-{row['below_count'] - 1:,}"
        print(f"{row['mixture']:<9}{kind:<17}{band:<17}{row['pairs']:>5}{row['split'] / row['pairs']:>13.0%}")
