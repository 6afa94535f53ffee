"""A report on chosen words: one HTML file that holds no script and loads nothing. Its text is in `templates/`."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from polyseme.analysis.anchors import describe_alignment, has_topic_spaces
from polyseme.analysis.overview import topic_vector_count
from polyseme.analysis.usage_examples import Occurrences, file_examples
from polyseme.analysis.word_topics import word_topics
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import Draw, to_inline_svg
from polyseme_pipelines.export.figures.named import POINTS_FOR_A_PLANE, named_figure
from polyseme_pipelines.export.figures.projection import MAX_WORDS as MAX_PROJECTED_WORDS
from polyseme_pipelines.export.figures.topic_shares import draw_topic_shares
from polyseme_pipelines.export.figures.topic_vectors import draw_topic_vectors
from polyseme_pipelines.export.looks import colour_of, percent

MAX_WORDS = 200


class Entry(NamedTuple):
    """One word's section. A figure is None where there is nothing to draw."""

    word: str
    uses: int
    senses: list[Sense]
    occurrences: list[Occurrences]
    topic_shares: Draw | None
    topic_vectors: Draw | None


def report_html(model: Model, words: Sequence[str]) -> str:
    """`words` are as people type them."""
    if not 0 < len(words) <= MAX_WORDS:
        raise PolysemeError(f"A report takes from 1 to {MAX_WORDS} words, not {len(words):,}.")
    entries = [_entry(model, word) for word in dict.fromkeys(model.senses(word)[0].word for word in words)]
    projected = [entry.word for entry in entries if entry.topic_vectors][:MAX_PROJECTED_WORDS]
    template = _templates().get_template("report.html")
    return template.render(
        model=model,
        entries=entries,
        senses=[sense for entry in entries for sense in entry.senses],
        projected=projected,
        projection=named_figure(model, "projection", projected) if len(projected) > 1 else None,
        alignment=describe_alignment(model) if has_topic_spaces(model) else None,
        pieces=partial(_pieces, model),
    )


def _entry(model: Model, word: str) -> Entry:
    senses, topics, vocabulary = model.senses(word), word_topics(model, word), model.vocabulary
    return Entry(
        word,
        int(vocabulary.counts[vocabulary.id(word)]) if word in vocabulary else sum(sense.count for sense in senses),
        senses,
        file_examples(model, word),
        partial(draw_topic_shares, [topics]) if topics.mix.any() else None,
        partial(draw_topic_vectors, [topics]) if topic_vector_count(model, word) >= POINTS_FOR_A_PLANE else None,
    )


def _pieces(model: Model, word: str, text: str) -> Iterator[tuple[str, str]]:
    """The text as pairs: what stands before an occurrence of the word, and the occurrence."""
    done = 0
    for token in model.tokeniser.tokens(text):
        if token.word == word:
            yield text[done : token.start], text[token.start : token.end]
            done = token.end
    yield text[done:], ""


@cache
def _templates() -> Environment:
    loader = PackageLoader("polyseme_pipelines.export")
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "colour": colour_of,
        "percent": percent,
        "thousands": "{:,}".format,
        "svg": lambda draw: Markup(to_inline_svg(draw)),
    }
    return templates
