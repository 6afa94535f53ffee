"""The stages that make a senses part: one that settles the encoder, and the survey that drafts the common words."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.corpus.facets import capitalised_share, capitals_of_tokens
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
from polyseme_pipelines.build.tasks import Output, PartFolder, Task, stage_folder
from polyseme_pipelines.build.workers import Runner
from polyseme_pipelines.running.progress import progress

# So few that a stopped build loses seconds.
_USES_READ_IN_A_TASK, _USES_READ_IN_A_STEP = 8192, 2048
_WORDS_IN_A_TASK = 200
# With a slow encoder, Discover gets the commonest words early: after so many tasks, and after the last.
_TASKS_IN_EARLY_ROUNDS = (1, 3)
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
# Without it, each thread that reads would open a copy of the model.
_opening = threading.Lock()


@dataclass(frozen=True)
class Survey:
    """What its tasks work from. `senses` is a senses part, with or without drafts. `share` is of the sentences."""

    corpus: PartFolder
    trained: PartFolder
    senses: PartFolder
    with_text: bool
    share: float

    def run(self, runner: Runner, publish: Callable[[Part], None] | None = None) -> Part:
        """Returns the senses part with its drafts. Each early round's part is handed to `publish` on the way."""
        part, drafter = self.opened()
        words = len(surveyed_words(part.trained.vocabulary, drafter.share, with_text=self.with_text))
        early = [tasks * _WORDS_IN_A_TASK for tasks in _TASKS_IN_EARLY_ROUNDS if publish and drafter.encoder.slow]
        ends = [*(end for end in early if end < words), words]
        inputs, read = (part.source, self.with_text, ends, drafter.share), None
        stage = stage_folder(runner.work, "senses", *inputs, _WORDS_IN_A_TASK)
        for number, end in enumerate(ends):
            which = f", round {number + 1} of {len(ends)}" if len(ends) > 1 else ""
            if drafter.encoder.slow:
                cached = len(read.folders) if read else 0
                read = self._read_ahead(runner, ends, number, inputs, f"Reading the uses{which}")
                if self.with_text:
                    read.leave_in_cache(drafter, cached)
            tasks = [
                Task(stage / f"{first:06}", _draft, (self, read, range(first, min(first + _WORDS_IN_A_TASK, end))))
                for first in range(0, end or 1, _WORDS_IN_A_TASK)
            ]
            drafted = self._with_drafts(part, runner.run(f"Finding senses{which}", tasks), words - end)
            if publish and len(part.saved) < end < words:
                publish(drafted)
        return drafted

    def _with_drafts(self, part: SensesPart, folders: list[Path], words_left: int) -> Part:
        drafted = list(map(ArrayFolder, folders))
        arrays = {name: np.concatenate([np.array(some[name]) for some in drafted]) for name in drafted[0]}
        files = {}
        if not self.with_text:
            files["documents.parquet"] = _titles(part.drafter().corpus, arrays["sense_documents"])
        if self.is_small(part.trained):
            files[ARCHIVE] = archived({name: arrays.pop(name) for name in list(arrays) if name not in _SCORES})
        own = {name: np.array(array) for name, array in part.part.arrays.items() if name not in drafted[0]}
        return Part(part.part.info | {"surveyed": not words_left}, own | arrays, files)

    def opened(self) -> tuple[SensesPart, Drafter]:
        part = SensesPart(self.senses.open(), Trained(self.trained.open()), Corpus(self.corpus.open()))
        return part, replace(part.drafter(), share=self.share)

    def is_small(self, trained: Trained) -> bool:
        return trained.settings.precision == "int4" and not self.with_text

    def _read_ahead(
        self, runner: Runner, ends: list[int], number: int, inputs: tuple[object, ...], label: str
    ) -> "ReadAhead":
        """Reads all that the rounds up to this `number` need."""
        stage = stage_folder(runner.work, "readings", *inputs, _USES_READ_IN_A_TASK)
        (chosen,) = runner.run("Choosing sentences", [Task(stage / "chosen", _choose, (self, ends))])
        firsts = range(0, ArrayFolder(chosen)["needed"][number], _USES_READ_IN_A_TASK)
        tasks = [Task(stage / f"{first:09}", _read, (self, chosen, first)) for first in firsts]
        return ReadAhead(chosen, runner.run_together(label, tasks))


@dataclass(frozen=True)
class ReadAhead:
    """A slow encoder's packed readings of the first of the `chosen` uses, in these `folders`."""

    chosen: Path
    folders: list[Path]

    def of_uses(self, places: np.ndarray) -> np.ndarray:
        """Returns the readings of some uses that have been read."""
        chosen = ArrayFolder(self.chosen)
        rising = chosen["rising"]
        tasks, rows = np.divmod(rising[chosen["places"].searchsorted(places, sorter=rising)], _USES_READ_IN_A_TASK)
        pieces = [ArrayFolder(one)["readings"][rows[tasks == task]] for task, one in enumerate(self.folders)]
        return np.concatenate(pieces)[np.argsort(np.argsort(tasks, kind="stable"))]

    def leave_in_cache(self, drafter: Drafter, first: int) -> None:
        """Caches the folders from the `first` on, so that opening a word, and Compare, need not read them again."""
        places = ArrayFolder(self.chosen)["places"]
        if len(places) * drafter.encoder.width / 2 < MOST_BYTES:
            with progress("Keeping the readings", len(self.folders)) as update:
                for number, folder in enumerate(self.folders[first:], first):
                    uses = _single_words(places, number * _USES_READ_IN_A_TASK)
                    keep_readings(drafter.encoder, drafter.corpus, uses, ArrayFolder(folder)["readings"])
                    update(number + 1)


def calibrating(work: Path, corpus: PartFolder, trained: PartFolder, encoders: Encoders, birae: Part | None) -> Task:
    """The task that makes a senses part with no drafts yet. `birae` has the model's own weights, if any."""
    model = Trained(trained.open())
    fast = encoders.borrowed or fast_part(model, None if encoders.is_english else birae)
    info = fast.info | {"language": encoders.language, "encoder": encoders.pretrained.id if encoders.pretrained else ""}
    own_birae = None if encoders.borrowed or encoders.is_english else birae.id if birae else ""
    info |= MadeFrom(model.id, birae=own_birae, clustering=finder.CLUSTERING_VERSION).as_info()
    stage = stage_folder(work, "encoder", corpus.id, trained.id, info, fast.checksum())
    return Task(stage, _calibrate, (corpus, trained, replace(fast, info=info | {"source": stage.name})))


def first_senses(
    corpus: PartFolder, trained: PartFolder, calibration: Task, runner: Runner, *, with_text: bool
) -> Part:
    """The senses part with which a model is saved. One with text opens first, and is surveyed afterwards."""
    start = PartFolder.of_stage(runner.run("Measuring the encoder", [calibration])[0])
    runner.free_memory()
    return start.open() if with_text else survey_of(corpus, trained, start, with_text=False).run(runner)


def survey_of(corpus: PartFolder, trained: PartFolder, senses: PartFolder, *, with_text: bool) -> Survey:
    part = SensesPart(senses.open(), Trained(trained.open()), None)
    return Survey(corpus, trained, senses, with_text, surveyed_share(part.encoder(), part.trained, with_text=with_text))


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


def _choose(output: Output, survey: Survey, ends: list[int]) -> None:
    """Saves the uses' `places` in the order of reading, and how many are `needed` by the end of each round.

    One pass over a sentence serves all its words, so a round also reads the later words' uses in its sentences.
    """
    drafter = _opened(survey)[1]
    of_rounds = [_places(drafter, range(first, end)) for first, end in pairwise([0, *ends])]
    places = np.sort(np.concatenate(of_rounds))
    sentences, rounds = drafter.corpus.sentences_of(places), np.zeros(len(places), np.int64)
    for number, own in reversed(list(enumerate(of_rounds))):
        rounds[np.isin(sentences, drafter.corpus.sentences_of(own))] = number
    places = places[np.argsort(rounds, kind="stable")]
    output.save(places=places, rising=np.argsort(places), needed=np.bincount(rounds, minlength=len(ends)).cumsum())


def _places(drafter: Drafter, words: range) -> np.ndarray:
    """Of the uses in which these words' senses are found, rising."""
    queries = filter(drafter.may_split, map(Query.of_word, drafter.trained.vocabulary.spell(words)))
    return np.unique(np.concatenate([np.zeros(0, np.int64), *(drafter.sample(query).places for query in queries)]))


def _read(output: Output, survey: Survey, chosen: Path, first: int) -> None:
    with _opening:
        drafter = _opened(survey)[1]
    uses, readings = _single_words(ArrayFolder(chosen)["places"], first), []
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
