"""The content of each file that `polyseme export` writes, in pieces."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from polyseme.alignment.quality import NO_SPACES
from polyseme.analysis.anchors.strategy_comparison import quality_table
from polyseme.analysis.overview import anchors_table, has_topic_spaces, topics_table
from polyseme.analysis.starters import table_words
from polyseme.analysis.topics.topic_pairs import as_printed, pairs_table, topic_pair
from polyseme.analysis.word.polysemous import senses_table
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme_pipelines.anchors.comparing import compare_strategies
from polyseme_pipelines.export.figures.anchors import QUALITY
from polyseme_pipelines.export.figures.canvas import SUFFIXES, to_bytes
from polyseme_pipelines.export.figures.named import MAX_PANELS, figure_title, named_figure
from polyseme_pipelines.export.figures.timeline import MAX_BARS
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import Study, Timelines
from polyseme_pipelines.export.tables import table_bytes
from polyseme_pipelines.export.title import pairs_title

_TOP_FOR_FIGURES, _TOP_FOR_REPORTS, _TOP_FOR_TABLES = 6, 20, 100


def comparison_file(study: Study, words: list[str], top: int | None, file_format: str, name: str) -> Iterable[bytes]:
    """A report, or the table or figure `name`, of the `words` or else of the `top` most changed."""
    if file_format == "html":
        changed = None if words else study.changed(top or _TOP_FOR_REPORTS)
        return [report_html(study.model, changed.words if changed else words, study, changed).encode()]
    most, usual = (MAX_PANELS, _TOP_FOR_FIGURES) if name == "shares" else (MAX_BARS, _TOP_FOR_REPORTS)
    count = top or len(words) or (usual if file_format in SUFFIXES else _TOP_FOR_TABLES)
    if file_format in SUFFIXES and count > most:
        raise PolysemeError(f"This figure has room for {most} words, not {count:,}.")
    view = Timelines.of(study, words or study.changed(count).words) if name == "shares" else study.changed(count)
    if file_format in SUFFIXES:
        return [to_bytes(view.draw, file_format, view.title)]
    return [table_bytes(view.table, file_format, view.title)]


def model_file(
    model: Contents, words: list[str], top: int | None, file_format: str, table: str, figure: str
) -> Iterable[bytes]:
    """A report, table, figure or file of vectors, of the `words` or else of the `top` most polysemous."""

    def chosen(count: int) -> list[str]:
        if found := words or Model(model).polysemous(top or count)["word"].tolist():
            return found
        raise PolysemeError("This model splits no word into senses, so name the words that you want.")

    if file_format == "html":
        return [report_html(model, chosen(_TOP_FOR_REPORTS)).encode()]
    if figure == "quality":
        return [to_bytes(compare_strategies(model).figure(), file_format, QUALITY)]
    if file_format in SUFFIXES:
        words = chosen(1 if figure in ("cosines", "map") else _TOP_FOR_FIGURES)
        return [to_bytes(named_figure(model, figure, words), file_format, figure_title(model, figure, words))]
    if file_format in ("word2vec", "word2vec-binary"):
        return word2vec_file(model, chosen(0) if words or top else None, binary=file_format != "word2vec")
    if table in ("anchors", "topic-pairs") and not has_topic_spaces(model):
        raise PolysemeError(NO_SPACES)
    if table == "topic-pairs":
        return [_topic_pairs(model, words, top, file_format)]
    frame = {
        "senses": lambda: senses_table(model, chosen(_TOP_FOR_TABLES)),
        "polysemous": lambda: Model(model).polysemous(top or _TOP_FOR_TABLES),
        "topics": lambda: topics_table(model),
        "anchors": lambda: anchors_table(model),
        "quality": lambda: quality_table(compare_strategies(model).curves),
        "comparison": lambda: compare_strategies(model).table(),
    }[table]()
    return [table_bytes(frame, file_format)]


def _topic_pairs(model: Contents, words: list[str], top: int | None, file_format: str) -> bytes:
    if top:
        words = Model(model.using("topics")).polysemous(top)["word"].tolist()
    words = words or table_words(model)
    table = pairs_table(model, [topic_pair(model, word) for word in words])
    return table_bytes(as_printed(table) if file_format == "latex" else table, file_format, pairs_title(model, words))


def word2vec_file(model: Contents, words: Sequence[str] | None, *, binary: bool) -> Iterator[bytes]:
    """Sense vectors under keys such as `java#1`. With no `words`, the whole vocabulary's, commonest word first."""
    vocabulary, dim = model.vocabulary, model.space.spaces.dim
    chosen = vocabulary.words if words is None else words
    # A ranking that is current knows which words have one sense.
    current = words is None and not model.is_stale(model.method.part_name)
    maybe_split = vocabulary.spell(np.flatnonzero(model.ranking.sense_counts > 1)) if current else chosen
    split = {word: model.inventory(word, read=words is not None).vectors for word in maybe_split}
    yield f"{len(chosen) + sum(len(vectors) - 1 for vectors in split.values())} {dim}\n".encode()
    row = " ".join(["%.6g"] * dim)
    for number, word in enumerate(chosen):
        vectors = split[word] if word in split else model.space.spaces.global_vectors(number)[None]
        for place, vector in enumerate(vectors, start=1):
            values = vector.astype("<f4").tobytes() if binary else (row % tuple(vector.tolist())).encode()
            # A space ends the key.
            yield f"{word.replace(' ', '_')}#{place} ".encode() + values + b"\n"
