"""The stages that make a senses part: one that settles the encoder, and the survey that drafts the common words."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.corpus.capitals import capitalised_share, capitals_of_tokens
from polyseme.corpus.forms import commonest_forms
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.encoders.fast import fast_part, open_fast
from polyseme.encoders.store import MOST_BYTES, keep_readings, packed, unpacked
from polyseme.maths.vectors import evenly, have_length
from polyseme.senses.drafts.draft import Draft, Drafter, ordinary_words
from polyseme.senses.drafts.part import SensesPart
from polyseme.senses.drafts.saved import ARCHIVE, archived, pack
from polyseme.senses.drafts.strengths import strengths_of
from polyseme.senses.drafts.survey import surveyed_share, surveyed_words
from polyseme.senses.finding import finder
from polyseme.senses.ranking import Ranking
from polyseme.spaces.trained import Citation, Trained
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.folder import Part
from polyseme.storage.provenance import MadeFrom
from polyseme.text.query import Query
from polyseme_pipelines.build.lending import Encoders
from polyseme_pipelines.build.runner import Runner
from polyseme_pipelines.build.tasks import Output, PartFolder, Task, stage_folder
from polyseme_pipelines.running.progress import progress

# So few that a stopped build loses seconds.
_USES_READ_IN_A_TASK, _USES_READ_IN_A_STEP = 8192, 2048
_WORDS_IN_A_TASK = 400
# Forms of one word are told apart in labels among this many of the commonest words.
_WORDS_WITH_LEMMAS = 30_000
_ORDINARY_WORDS, _USES_OF_AN_ORDINARY_WORD = 240, 100
_CAPITALISING_NOUNS = ("de", "lb")
# With no language given: if more of the ordinary words than this are nearly always capitalised, they are not all names.
_MOST_NAMES = 0.35
# A word of one sense needs its centroid only to be a near-synonym and to refuse an unlike use. Where size matters most,
# only so many of the commonest words keep one.
_WHOLE_WORDS_WITH_CENTROIDS = 13_000
_SCORES = ("scores", "scores_without_names")


@dataclass(frozen=True)
class Survey:
    """What its tasks work from. `senses` is a senses part, with or without drafts. `share` is of the sentences."""

    corpus: PartFolder
    trained: PartFolder
    senses: PartFolder
    with_text: bool
    share: float

    def run(self, runner: Runner) -> Part:
        part, drafter = self.opened()
        words = len(surveyed_words(part.trained.vocabulary, drafter.share, with_text=self.with_text))
        inputs = part.source, self.with_text, words, drafter.share
        read = self._read_ahead(runner, words, inputs) if drafter.encoder.slow else None
        stage = stage_folder(runner.work, "senses", *inputs, _WORDS_IN_A_TASK)
        tasks = [
            Task(stage / f"{first:06}", _draft, (self, read, range(first, min(first + _WORDS_IN_A_TASK, words))))
            for first in range(0, words or 1, _WORDS_IN_A_TASK)
        ]
        drafted = [ArrayFolder(folder) for folder in runner.run("Finding senses", tasks)]
        arrays = {name: np.concatenate([np.array(some[name]) for some in drafted]) for name in drafted[0]}
        files = {} if self.with_text else {"documents.parquet": _titles(drafter.corpus, arrays["sense_documents"])}
        if self.is_small(part.trained):
            files[ARCHIVE] = archived({name: arrays.pop(name) for name in list(arrays) if name not in _SCORES})
        if read and self.with_text:
            read.leave_in_cache(drafter)
        own = {name: np.array(array) for name, array in part.part.arrays.items() if name not in drafted[0]}
        return Part(part.part.info | {"surveyed": True}, own | arrays, files)

    def opened(self) -> tuple[SensesPart, Drafter]:
        part = SensesPart(self.senses.open(), Trained(self.trained.open()), Corpus(self.corpus.open()))
        return part, replace(part.drafter(), share=self.share)

    def is_small(self, trained: Trained) -> bool:
        return trained.settings.precision == "int4" and not self.with_text

    def _read_ahead(self, runner: Runner, words: int, inputs: tuple[object, ...]) -> "ReadAhead":
        stage = stage_folder(runner.work, "readings", *inputs, _USES_READ_IN_A_TASK)
        (chosen,) = runner.run("Choosing sentences", [Task(stage / "chosen", _choose, (self, words))])
        firsts = range(0, len(ArrayFolder(chosen)["places"]), _USES_READ_IN_A_TASK)
        tasks = [Task(stage / f"{first:09}", _read, (self, chosen, first)) for first in firsts]
        try:
            with runner.workers.sharing_memory() as workers:
                return ReadAhead(chosen, workers.run("Reading the uses", tasks))
        finally:
            _opened.cache_clear()


@dataclass(frozen=True)
class ReadAhead:
    """A slow encoder's packed readings of the `chosen` uses, which stand in the text's order, in these `folders`."""

    chosen: Path
    folders: list[Path]

    def of_uses(self, places: np.ndarray) -> np.ndarray:
        """Of some of the chosen uses, by their rising places."""
        rows = ArrayFolder(self.chosen)["places"].searchsorted(places)
        pieces = np.split(
            rows % _USES_READ_IN_A_TASK, rows.searchsorted(_USES_READ_IN_A_TASK * np.arange(1, len(self.folders)))
        )
        return np.concatenate(
            [ArrayFolder(folder)["readings"][own] for folder, own in zip(self.folders, pieces, strict=True)]
        )

    def leave_in_cache(self, drafter: Drafter) -> None:
        """So that opening a word, and Compare, need not read them again."""
        places = ArrayFolder(self.chosen)["places"]
        if len(places) * drafter.encoder.width / 2 < MOST_BYTES:
            with progress("Keeping the readings", len(self.folders)) as update:
                for number, folder in enumerate(self.folders):
                    uses = _single_words(places, number * _USES_READ_IN_A_TASK)
                    keep_readings(drafter.encoder, drafter.corpus, uses, ArrayFolder(folder)["readings"])
                    update(number + 1)


def start_senses(
    corpus: PartFolder, trained: PartFolder, encoders: Encoders, birae: Part | None, runner: Runner
) -> PartFolder:
    """A senses part with no drafts yet. `birae` has the model's own weights, if any."""
    model = Trained(trained.open())
    fast = encoders.borrowed or fast_part(model, None if encoders.is_english else birae)
    info = fast.info | {"language": encoders.language, "encoder": encoders.pretrained.id if encoders.pretrained else ""}
    own_birae = None if encoders.borrowed or encoders.is_english else birae.id if birae else ""
    info |= MadeFrom(model.id, birae=own_birae, clustering=finder.CLUSTERING_VERSION).as_info()
    stage = stage_folder(runner.work, "encoder", corpus.id, trained.id, info, fast.checksum())
    start = Task(stage, _calibrate, (corpus, trained, replace(fast, info=info | {"source": stage.name})))
    return PartFolder.of_stage(runner.run("Measuring the encoder", [start])[0])


def survey_senses(
    corpus: PartFolder, trained: PartFolder, senses: PartFolder, runner: Runner, *, with_text: bool
) -> Part:
    """The senses part, with the common words' drafts."""
    part = SensesPart(senses.open(), Trained(trained.open()), None)
    share = surveyed_share(part.encoder(), part.trained, with_text=with_text)
    return Survey(corpus, trained, senses, with_text, share).run(runner)


def _calibrate(output: Output, corpus: PartFolder, trained: PartFolder, fast: Part) -> None:
    """Measures how the encoder sees the corpus's ordinary words."""
    text, model, language = Corpus(corpus.open()), Trained(trained.open()), fast.info["language"]
    encoder, found = open_fast(fast, model), map(text.find, ordinary_words(model, _ORDINARY_WORDS))
    samples = [uses.take(evenly(uses.size, _USES_OF_AN_ORDINARY_WORD)) for uses in found]
    readings = encoder.read(text, Uses(*map(np.concatenate, zip(*samples, strict=True))))
    capitalised = np.mean([capitalised_share(capitals_of_tokens(text.marks(uses.places))) > 0.9 for uses in samples])
    names = language not in _CAPITALISING_NOUNS if language else bool(capitalised < _MOST_NAMES)
    lemmas = np.array(commonest_forms(model.vocabulary.words[:_WORDS_WITH_LEMMAS], text.lemmas, language), np.uint16)
    arrays = fast.arrays | {
        "usual": readings.sum(axis=0) / np.float32(have_length(readings).sum() or 1),
        "lemmas": lemmas,
    }
    part = SensesPart(Part(fast.info | {"calibration": {"names": names}}, arrays), model, text)
    calibration = {"names": names, "limit": part.drafter().limit}
    output.inside("part").save(**arrays, **_packed([], part, small=False))
    output.save_info(fast.info | {"calibration": calibration, "width": part.encoder().width, "surveyed": False})


@lru_cache(maxsize=1)
def _opened(survey: Survey) -> tuple[SensesPart, Drafter]:
    """A worker keeps them from one task to the next."""
    return survey.opened()


def _choose(output: Output, survey: Survey, words: int) -> None:
    output.save(places=_places(_opened(survey)[1], range(words)))


def _places(drafter: Drafter, words: range) -> np.ndarray:
    """Of the uses in which these words' senses are found, rising."""
    queries = filter(drafter.may_split, map(Query.of_word, drafter.trained.vocabulary.spell(words)))
    return np.unique(np.concatenate([np.zeros(0, np.int64), *(drafter.sample(query).places for query in queries)]))


def _read(output: Output, survey: Survey, chosen: Path, first: int) -> None:
    drafter, uses, readings = _opened(survey)[1], _single_words(ArrayFolder(chosen)["places"], first), []
    for start in range(0, uses.size, _USES_READ_IN_A_STEP):
        some = uses.take(slice(start, start + _USES_READ_IN_A_STEP))
        readings.append(packed(drafter.encoder.read(drafter.corpus, some)))
        output.report(start / uses.size)
    output.save(readings=np.concatenate(readings))


def _single_words(places: np.ndarray, first: int) -> Uses:
    return Uses(own := np.array(places[first : first + _USES_READ_IN_A_TASK]), np.ones(len(own), np.int64))


def _draft(output: Output, survey: Survey, read: ReadAhead | None, words: range) -> None:
    part, drafter = _opened(survey)
    if read and read.folders:
        stored, encoder = read.of_uses(places := _places(drafter, words)), drafter.encoder
        drafter = replace(drafter, read_ahead=lambda uses: unpacked(encoder, stored[places.searchsorted(uses.places)]))
    drafts, small = list[Draft | None](), survey.is_small(part.trained)
    for word in words:
        draft = drafter.draft(Query.of_word(part.trained.vocabulary.words[word]))
        if small and len(draft.profiles) == 1 and word >= _WHOLE_WORDS_WITH_CENTROIDS:
            draft = draft._replace(centroids=None)
        drafts.append(None if draft.too_few_uses else draft)
        output.report(len(drafts) / len(words))
    output.save(**_packed(drafts, part, words.start, small=small))


def _packed(drafts: list[Draft | None], part: SensesPart, first: int = 0, *, small: bool) -> dict[str, np.ndarray]:
    """Of the words whose ids count from `first`."""
    ranking = Ranking.of_whole_words(len(drafts))
    for word, draft in enumerate(drafts):
        if draft and draft.centroids and len(draft.profiles) > 1:
            ranking.enter_pairs(word, *strengths_of(part, first + word, draft.profiles, draft.centroids.means))
    arrays = pack(drafts, part.encoder().width, part.trained.settings.topics, small=small)
    return arrays | {name: getattr(ranking, name).astype(np.float16) for name in _SCORES}


def _titles(corpus: Corpus, referred_to: np.ndarray) -> bytes:
    wanted, sink = set(referred_to.ravel().tolist()), pa.BufferOutputStream()
    rows = corpus.metadata.titles_and_links(range(max(wanted, default=-1) + 1))
    columns = {
        name: [row[n] if number in wanted else "" for number, row in enumerate(rows)]
        for n, name in enumerate(Citation._fields)
    }
    pq.write_table(pa.table(columns), sink, compression="zstd", use_dictionary=False)
    return sink.getvalue().to_pybytes()
