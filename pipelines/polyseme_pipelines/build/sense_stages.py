"""The stages that find the vocabulary's senses by uses, from a corpus part, a trained part and a reader."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.corpus.forms import commonest_forms
from polyseme.corpus.kept import Corpus
from polyseme.corpus.lexicon import Lexicon
from polyseme.encoders.readers import reader_from
from polyseme.encoders.shared_readings import MOST_PIECES, SharedReadings, stored_form
from polyseme.maths.compiling import compiled
from polyseme.senses.describing.found import Found
from polyseme.senses.finding import clustering
from polyseme.senses.finding.calibration import calibrate, with_bar
from polyseme.senses.finding.close import CloseSample, Limit, limit_for
from polyseme.senses.finding.drafting import sample_at
from polyseme.senses.finding.finder import MIN_USES, Finder, prepared
from polyseme.senses.finding.handing_over import hand_over
from polyseme.senses.finding.likeness import cosines_of_words
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.finding.refining import Refiner
from polyseme.senses.finding.sample import SAMPLED_USES
from polyseme.senses.finding.saved import ARCHIVE, LEFT_WHOLE, archived, pack
from polyseme.senses.finding.saved_trees import pack_trees
from polyseme.senses.ranking import Ranking, polysemy
from polyseme.spaces.trained import Document, Trained
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.folder import Part
from polyseme.storage.provenance import MadeFrom
from polyseme.text.query import Query
from polyseme_pipelines.build.close_stages import CloseReadings, budget_beside, read_closely
from polyseme_pipelines.build.lending import Encoders
from polyseme_pipelines.build.runner import Runner
from polyseme_pipelines.build.tasks import Output, PartFolder, Task, stage_folder

# A task reads about this many uses. Clustering a word costs as much as reading the second number of them.
_USES_IN_A_TASK = 150_000
_USES_FOR_A_WORD = 200
# Forms of one word are told apart in labels among this many of the commonest words.
_WORDS_WITH_LEMMAS = 30_000
# With the least precision and no text, a word keeps a cluster for so many sampled uses, and one for each sense.
_USES_IN_A_THINNED_CLUSTER = 70
# A word of one sense needs clusters only to notice a use that is unlike its lines. The common ones keep a few.
_USES_OF_A_WHOLE_WORD_WITH_CLUSTERS = 2000
_CLUSTERS_OF_A_WHOLE_WORD = 8
# Words whose splits are this well supported lead Discover, so the build describes them in full.
_SUPPORT_OF_A_DESCRIBED_WORD = 0.9
_NAMING_COLUMNS = {"title", "url", "file"}


class SenseStages:
    """Making one starts the tasks, so the caller can work meanwhile. Without `with_text`, counts are estimated."""

    def __init__(
        self, corpus: PartFolder, trained: PartFolder, reader: Part, encoders: Encoders, with_text: bool, runner: Runner
    ) -> None:
        language, checkpoint = encoders.language, encoders.pretrained
        self._corpus, self._trained, self._with_text, self._runner = corpus, Trained(trained.open()), with_text, runner
        inputs = (corpus.id, trained.id, reader.info, reader.checksum(), language, clustering.CLUSTERING_VERSION)
        start = Task(stage_folder(runner.work, "reader", *inputs), _calibrate, (corpus, trained, reader, language))
        self._start = PartFolder.of_stage(runner.run("Measuring the reader", [start])[0])
        counts = self._trained.vocabulary.counts
        costs = np.cumsum(np.minimum(counts[counts >= MIN_USES], SAMPLED_USES) + _USES_FOR_A_WORD)
        edges = [
            *np.unique(np.searchsorted(costs, np.arange(0, costs[-1] if len(costs) else 1, _USES_IN_A_TASK))),
            len(costs),
        ]
        close = read_closely(corpus, trained, checkpoint, budget_beside(reader), runner) if checkpoint else None
        self._close = close
        stage = stage_folder(runner.work, "senses", start.folder, with_text, close and (close.id, close.selection))
        # Only documents with metadata can be compared, and only this machine's cache is of use to that.
        comparable = with_text and bool(corpus.info["columns"].keys() - _NAMING_COLUMNS)
        sharing = comparable and runner.workers.are_local and len(edges) - 1 <= MOST_PIECES
        about = corpus, trained, self._start, with_text, close
        self._tasks = [
            Task(stage / f"{number:06}", _find, (*about, range(first, end), number if sharing else None))
            for number, (first, end) in enumerate(pairwise(edges))
        ]
        for task in self._tasks:
            runner.start(task)

    def finish(self, birae: str) -> Part:
        """`birae` identifies the model's own weights, on which a reader that is not borrowed depends."""
        start, packed = self._start.open(), list(map(ArrayFolder, self._runner.run("Finding senses", self._tasks)))
        arrays = {name: np.concatenate([np.array(some[name]) for some in packed]) for name in packed[0]}
        files = {} if self._with_text else {"documents.parquet": self._titles(arrays["sense_documents"])}
        if _is_small(self._trained, self._with_text):
            arrays, files[ARCHIVE] = {}, archived(arrays)
        own = None if start.info["reader"]["borrowed_from"] else birae
        made_from = MadeFrom(self._trained.id, birae=own, clustering=clustering.CLUSTERING_VERSION)
        info = start.info | ({"pretrained": self._close.id} if self._close else {})
        return Part(info, start.arrays | arrays, files).made_from(made_from)

    def _titles(self, referred_to: np.ndarray) -> bytes:
        corpus, sink = Corpus(self._corpus.open()), pa.BufferOutputStream()
        wanted = set(referred_to.ravel().tolist())
        rows = corpus.metadata.titles_and_links(range(max(wanted, default=-1) + 1))
        columns = {
            name: [row[n] * (number in wanted) for number, row in enumerate(rows)]
            for n, name in enumerate(Document._fields)
        }
        pq.write_table(pa.table(columns), sink, compression="zstd", use_dictionary=False)
        return sink.getvalue().to_pybytes()


@compiled()
def _calibrate(output: Output, corpus: PartFolder, trained: PartFolder, reader: Part, language: str) -> None:
    """Writes a senses part with no word's senses yet."""
    text, model = Corpus(corpus.open()), Trained(trained.open())
    reader = replace(reader, info=reader.info | {"rough": True})
    encoder = reader_from(reader, model)
    lemmas = np.array(commonest_forms(model.vocabulary.words[:_WORDS_WITH_LEMMAS], text.lemmas, language), np.uint16)
    calibration = with_bar(calibrate(text, model.vocabulary, encoder, language), text, model, encoder, lemmas)._asdict()
    output.inside("part").save(**reader.arrays, usual=calibration.pop("usual"), lemmas=lemmas)
    output.save_info(reader.info | {"calibration": calibration, "language": language})


@lru_cache(maxsize=1)
def _opened(corpus: PartFolder, trained: PartFolder, start: PartFolder) -> tuple[SensesPart, Lexicon]:
    """A worker keeps the reader and the lexicon from one task to the next, since they know all the words by then."""
    part, lexicon = SensesPart(start.open(), Trained(trained.open()), None), Corpus(corpus.open()).lexicon
    lexicon.translation(part.trained.vocabulary)
    return part, lexicon


@compiled()
def _find(
    output: Output,
    corpus: PartFolder,
    trained: PartFolder,
    start: PartFolder,
    with_text: bool,
    close: CloseReadings | None,
    words: range,
    piece: int | None,
) -> None:
    """As this `piece`, it leaves its readings for rankings of change."""
    # The corpus is mapped anew for each task, so that the pages that one has touched are let go.
    text, found, trees, samples = Corpus(corpus.open()), [], [], {}
    part, text.lexicon = _opened(corpus, trained, start)
    read = close.of_words(words) if close else {}
    limit = limit_for(close.id, part.encoder, close.typical_spread) if close and read else None
    spelt, about = part.trained.vocabulary.spell(words), (text, part.trained, part.encoder, part.calibration)
    known = cosines_of_words(part.encoder, part.encoder.vocabulary.ids(spelt))
    lemmas, queries = part.part.arrays["lemmas"], map(Query.of_word, spelt)
    finders = (Finder(*about, lemmas, query, cosines=cosines) for query, cosines in zip(queries, known, strict=True))
    for word, finder in zip(words, prepared(finders), strict=True):
        if limit and word in read and finder.may_split and len(finder.sample):
            found.append(_find_closely(finder, sample_at(finder, *read[word]), limit, with_text))
        else:
            found.append(_for_ranking(finder) if with_text else finder.find(exact=False))
            read.pop(word, None)
        trees.append(finder.tree if with_text and finder.is_split else None)
        # A ranking's sample of a commoner word would have few uses in common with this one.
        if piece is not None and finder.uses.size <= SAMPLED_USES and (sample := finder.read_so_far):
            samples[finder.query.name] = finder.uses.places[sample.rows], stored_form(sample.readings)
        output.report(len(found) / len(words))
    if piece is not None:
        SharedReadings(text, part.encoder).leave(piece, samples)
    arrays = _packed(found, part, _is_small(part.trained, with_text)) | (pack_trees(trees) if with_text else {})
    output.save(**arrays, read_closely=np.array(list(read), np.int32))


def _for_ranking(finder: Finder) -> Found:
    """A model with text finds the rest when it is asked for."""
    if not finder.is_split:
        return LEFT_WHOLE
    return finder.find() if polysemy(finder.supports) >= _SUPPORT_OF_A_DESCRIBED_WORD else finder.sketch()


def _find_closely(finder: Finder, lines: CloseSample, limit: Limit, with_text: bool) -> Found:
    if finder.reader.guesses:
        return finder.describe(*Refiner(finder, lines).groups(limit), exact=with_text)
    found = hand_over(finder, lines, limit, exact=with_text)
    return found if with_text else found._replace(settled=None)


def _is_small(trained: Trained, with_text: bool) -> bool:
    return trained.settings.precision == "int4" and not with_text


def _packed(found: list[Found], part: SensesPart, small: bool) -> dict[str, np.ndarray]:
    ranking = Ranking.of_whole_words(len(found))
    for word, one in enumerate(found):
        if len(one.profiles) > 1:
            are_names = np.array([profile.kind(part.calibration.names) == "name" for profile in one.profiles])
            ranking.enter(word, np.array([profile.support for profile in one.profiles]), are_names)
    width, topics = part.encoder.width, part.trained.settings.topics
    arrays = pack(map(_thinned, found) if small else found, width, topics, "int4" if small else "int8")
    return arrays | {name: getattr(ranking, name).astype(np.float16) for name in ("scores", "scores_without_names")}


def _thinned(found: Found) -> Found:
    if not (groups := found.groups):
        return found
    uses = int(groups.sizes.sum())
    if groups.senses == 1:
        kept = groups.usual is not None and uses >= _USES_OF_A_WHOLE_WORD_WITH_CLUSTERS
        return found._replace(groups=groups.thinned(_CLUSTERS_OF_A_WHOLE_WORD) if kept else None)
    return found._replace(groups=groups.thinned(uses // _USES_IN_A_THINNED_CLUSTER))
