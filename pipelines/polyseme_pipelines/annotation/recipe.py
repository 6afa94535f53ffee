"""All that a study's numbers depend on, besides its texts and its entry."""

import json
import re
from dataclasses import asdict, dataclass, fields
from importlib.metadata import version
from typing import Any, Self

from polyseme.contents import Contents
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.settings import Training
from polyseme_pipelines.build.example import is_example
from polyseme_pipelines.build.lending import DEMO, OWN
from polyseme_pipelines.export.study import Study
from polyseme_pipelines.reading import ReadOptions

SETTINGS, STUDY = "settings.json", "study.json"
# An archive may come from a stranger, so it names no folder to write in and no cluster.
_OPTIONS = {"encoder", "plant", *(one.name for kind in (Training, ReadOptions) for one in fields(kind))}


@dataclass(frozen=True)
class Recipe:
    """`settings` are options of `polyseme.build`, and `comparison` has the keywords of `shares`.

    `inputs` names the corpus's files. It is empty for a data frame, and None for a model that did not record them.
    """

    settings: dict[str, Any]
    word: str
    comparison: dict[str, Any] | None
    inputs: list[str] | None
    example: bool
    polyseme: str

    @classmethod
    def of(cls, model: Contents, word: str, study: Study | None) -> Self:
        origin, settings = model.parts["corpus"].info, asdict(model.trained.settings)
        # Groups take the place of topics, and a corpus that is too small for topics is refused if it asks for them.
        if not len(model.trained.topics):
            del settings["topics"], settings["dim"]
        elif model.trained.topic_model.groups:
            del settings["topics"]
        settings |= origin.get("reading", {}) | {"encoder": _encoder(model), "plant": "planted" in model.parts}
        about = origin.get("inputs"), is_example(model.folder), version("polyseme")
        return cls(settings, model.query(word).name, dict(study.grouping.arguments) if study else None, *about)

    @classmethod
    def read(cls, settings: bytes, study: bytes) -> Self:
        known = {name: value for name, value in json.loads(settings).items() if name in _OPTIONS}
        return cls(known, **json.loads(study))

    def files(self) -> dict[str, bytes]:
        study = asdict(self)
        contents = {SETTINGS: study.pop("settings"), STUDY: study}
        return {name: json.dumps(one, indent=1, default=str).encode() for name, one in contents.items()}

    def instructions(self, model: Contents) -> str:
        said, inputs = [], ["CORPUS"] if self.inputs is None else self.inputs
        if self.example:
            inputs = []
        elif self.inputs is None:
            said.append("This model did not record its files: name them in place of CORPUS, with any reading options.")
        elif not self.inputs:
            build = f'polyseme.build(frame, "repeated", **json.load(open("{SETTINGS}")))'
            said.append(f"The corpus was a data frame, so first build it in Python: {build}")
        if _needs_other_weights(model):
            said.append("Its encoder has weights that no build makes: add --encoder and the study's model folder.")
        elif self.settings["encoder"] not in (DEMO, ENGLISH.id):
            said.append("Its encoder learns from the corpus, so on another kind of processor a few tags may differ.")
        table = [self.settings["metadata"]] if "metadata" in self.settings else []
        command = " ".join(
            [
                "polyseme repeat .",
                *map(_quoted, inputs),
                *(f"--metadata {_quoted(one)}" for one in table),
                "--out repeated",
            ]
        )
        needed = ", ".join([*inputs, *table])
        where = f"Unpack this archive, and put {needed} in its folder" if needed else "Unpack this archive"
        does = "It builds the model, gives it this word's entry, and compares its numbers with the tables here."
        return "\n".join([f"To repeat this, use Polyseme {self.polyseme}. {where}.", *said, f"\n    {command}\n", does])


def _encoder(model: Contents) -> str:
    info = model.parts["senses"].info
    return info.get("encoder") or (DEMO if info["reader"]["borrowed_from"] == "the demo" else OWN)


def _needs_other_weights(model: Contents) -> bool:
    """Whether it reads with another model's encoder, or with a Bi-RAE that was trained after the build."""
    reader = model.parts["senses"].info["reader"]
    return reader["borrowed_from"] != "the demo" and bool(reader["borrowed_from"] or reader["kind"] == "Bi-RAE")


def _quoted(name: str) -> str:
    """Double quotation marks serve in every shell. A name that could run something there is left to be typed."""
    if re.search(r"""["$`%!\\\n]|^-""", name):
        return "FILE"
    return name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'
