"""What a user asks of a build, whether on the command line, in Python or on the Build page."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from polyseme.alignment.anchoring import Anchoring
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.threads import available_cores
from polyseme.settings import PAPER_TRAINING, Training, language_code
from polyseme.storage.folder import check_replaceable
from polyseme.text.tokeniser import Tokeniser
from polyseme.text.wordnet import monosemous_words
from polyseme_pipelines.build.lending import check_encoder
from polyseme_pipelines.build.reading import DocumentSource
from polyseme_pipelines.build.work_folder import beside
from polyseme_pipelines.cli.options import anchoring_given
from polyseme_pipelines.reading import ReadOptions, list_files
from polyseme_pipelines.running.libraries import require

_ALIGNING = ("anchors", "anchor_count", "anchor_list", "centre")
_NOT_OPTIONS = ("inputs", "out", "reading", "training", "anchoring", "table")
_PATHS = ("work", "wordnet", "anchor_list")
# Each is also known by its negative, as on the command line.
_SWITCHES = ("map", "text", "centre")


@dataclass(frozen=True)
class Request:
    """`training` and `anchoring` hold only the settings that the user gave. A `table` takes the place of `inputs`."""

    inputs: list[Path]
    out: Path
    reading: ReadOptions = field(default_factory=ReadOptions)
    training: dict[str, Any] = field(default_factory=dict)
    anchoring: dict[str, Any] = field(default_factory=dict)
    workers: int = field(default_factory=available_cores)
    preset: str | None = None
    scheduler: str | None = None
    work: Path | None = None
    control: bool = False
    plant: bool = False
    map: bool = True
    text: bool = True
    encoder: str | None = None
    wordnet: Path | None = None
    credit: str = ""
    dry_run: bool = False
    table: DocumentSource | None = None

    @classmethod
    def of(cls, inputs: Iterable[str | Path], out: str | Path, options: Mapping[str, Any]) -> "Request":
        """`options` are those of `polyseme build`, with underscores, as JSON can hold them. None leaves one out."""
        given = {name: value for name, value in options.items() if value is not None}
        if "language" in given:
            given["language"] = language_code(str(given["language"]))
        given |= {name: not given.pop(f"no_{name}") for name in _SWITCHES if f"no_{name}" in given}
        given |= {name: Path(given[name]).expanduser() for name in _PATHS if name in given}
        given |= {name: str(given[name]) for name in ("encoder", "metadata") if name in given}

        def take(kind: type) -> dict[str, Any]:
            return {one.name: given.pop(one.name) for one in fields(kind) if one.name in given}

        tokeniser = Tokeniser(given.get("tokeniser", "icu"), given.get("language", ""))
        strategy, count, listed, centre = (given.pop(name, None) for name in _ALIGNING)
        anchoring = anchoring_given(strategy, count, listed, centre, tokeniser)
        reading, training = take(ReadOptions), take(Training)
        own = [one.name for one in fields(cls) if one.name not in _NOT_OPTIONS]
        for name in given.keys() - set(own):
            known = [*own, *_ALIGNING, *(one.name for kind in (ReadOptions, Training) for one in fields(kind))]
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, known, 1))
            raise PolysemeError(f"A build has no option {name!r}.{hint}")
        paths = [Path(path) for path in inputs]
        how = ReadOptions(**reading).for_tokeniser(training.get("tokeniser", ""))
        return cls(paths, Path(out).expanduser(), how, training, anchoring, **given)

    @property
    def paper(self) -> bool:
        return self.preset == "paper"

    def check(self) -> None:
        """Refuses whatever can be refused before any time is spent."""
        given, anchoring = Training(**self.training), Anchoring(**self.anchoring)
        if self.preset not in (None, "paper"):
            raise PolysemeError(Setting("preset"), f" can only be paper, not {self.preset!r}.")
        if given.examples < 1:
            raise PolysemeError(Setting("examples"), " must be at least 1; ", Setting("no_text"), " keeps no sentence.")
        if self.workers < 1:
            raise PolysemeError(Setting("workers"), f" must be at least 1, not {self.workers}.")
        if anchoring.chooser.needs_wordnet and not self.wordnet:
            cause = (" needs ", Setting("wordnet"), ", the folder of WordNet's database.")
            raise PolysemeError(Setting("anchors", anchoring.strategy), *cause)
        if self.wordnet:
            monosemous_words(self.wordnet, [])
        if self.reading.group_by and "topics" in self.training:
            reason = (" cannot go with ", Setting("group_by"), ", whose groups are the topics.")
            raise PolysemeError(Setting("topics", str(given.topics)), *reason)
        check_replaceable(self.out)
        for ours in (self.out, beside(self.out)):
            if any(path.expanduser().resolve().is_relative_to(ours.resolve()) for path in self.inputs):
                raise PolysemeError(f"{ours} holds the input; choose another ", Setting("out"), ".")
            if self.work and self.work.resolve().is_relative_to(ours.resolve()):
                raise PolysemeError(Setting("work"), f" cannot lie in {ours}; choose another folder.")
        if not self.table:
            list_files(self.inputs, self.reading)
        check_encoder(self.encoder)
        chosen = Training(**(PAPER_TRAINING if self.paper else {}) | self.training)
        needs = {"numba": True, "gensim": "gensim" in (chosen.trainer, chosen.lda), "umap": self.map}
        require(*(library for library, is_needed in needs.items() if is_needed))
