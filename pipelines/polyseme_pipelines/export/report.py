"""A report on chosen words: one HTML file that holds no script and loads nothing. Its text is in `templates/`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from polyseme.analysis.annotation.accuracy import accuracy_table
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.change.changes import FINDING
from polyseme.analysis.lines.uses import find_uses
from polyseme.analysis.overview import describe_alignment, has_topic_spaces, topic_vector_count
from polyseme.analysis.topics.topic_views import word_topics
from polyseme.analysis.word.examples import file_examples
from polyseme.analysis.word.method import method_of
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.dictionary.folding import folded
from polyseme.senses.inventory import Occurrences
from polyseme.spaces.trained import Example
from polyseme_pipelines.export.figures.canvas import to_inline_svg
from polyseme_pipelines.export.figures.named import POINTS_FOR_A_PLANE, named_figure
from polyseme_pipelines.export.figures.projection import MAX_WORDS as MAX_PROJECTED_WORDS
from polyseme_pipelines.export.figures.word_topics import draw_topic_shares, draw_topic_vectors
from polyseme_pipelines.export.looks import colour_of, percent
from polyseme_pipelines.export.study import ChangedWords, Study, Timelines

MAX_WORDS = 200

_TEMPLATES = Environment(
    loader=PackageLoader("polyseme_pipelines.export"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    "colour": colour_of,
    "folded": folded,
    "percent": percent,
    "thousands": "{:,}".format,
    "svg": lambda draw: Markup(to_inline_svg(draw)),
}


def report_html(
    model: Contents, words: Sequence[str], study: Study | None = None, changed: ChangedWords | None = None
) -> str:
    """Renders a report on the words, as typed. A `study` adds their timelines, and `changed` part of its ranking."""
    if not 0 < len(words) <= MAX_WORDS:
        raise PolysemeError(f"A report takes from 1 to {MAX_WORDS} words, not {len(words):,}.")
    entries = [_entry(model, word, study) for word in dict.fromkeys(model.senses(word)[0].word for word in words)]
    projected = [entry["word"] for entry in entries if entry["topic_vectors"]][:MAX_PROJECTED_WORDS]
    return _TEMPLATES.get_template("report.html").render(
        model=model,
        entries=entries,
        senses=[sense for entry in entries for sense in entry["senses"]],
        projected=projected,
        projection=named_figure(model, "projection", projected) if len(projected) > 1 else None,
        alignment=describe_alignment(model) if has_topic_spaces(model) else None,
        study=study,
        changed=changed,
        finding=FINDING,
    )


def _entry(model: Contents, word: str, study: Study | None) -> dict[str, Any]:
    """What the templates show in one word's section. A figure is None where there is nothing to draw."""
    topics, has_plane = word_topics(model, word), topic_vector_count(model, word) >= POINTS_FOR_A_PLANE
    return {
        "word": word,
        "uses": find_uses(model, word).size if model.has_text else model.count(word),
        "senses": model.senses(word),
        "occurrences": [_marked(model, word, own) for own in file_examples(model, word)],
        "method": method_of(model, word),
        "accuracy": accuracy_table(model, word) if checked_lines(model, word) else None,
        "timeline": Timelines.of(study, [word]) if study else None,
        "topic_shares": partial(draw_topic_shares, [topics]) if topics.mix.any() else None,
        "topic_vectors": partial(draw_topic_vectors, [topics]) if has_plane else None,
    }


def _marked(model: Contents, word: str, occurrences: Occurrences) -> Occurrences:
    """Gives each example the word's span, which a model of format 1 does not store."""

    def span(example: Example) -> tuple[int, int]:
        found = ((token.start, token.end) for token in model.tokeniser.tokens(example.sentence) if token.word == word)
        return example.span or next(found, (0, 0))

    return occurrences._replace(examples=[one._replace(span=span(one)) for one in occurrences.examples])
