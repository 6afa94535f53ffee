"""A benchmark's figures in one form, whether printed, given as JSON or saved in the model."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from polyseme.contents import Contents
from polyseme.storage.folder import Part

# Each benchmark's added part, whose name can hold letters only.
PARTS = {
    "scws": "scws",
    "20news": "newsgroups",
    "mrpc": "mrpc",
    "wic": "wic",
    "coarsewsd": "coarsewsd",
    "senses": "labelled",
}

# The groups of a table's rows.
PAPER, OURS, CONTROLS = "The paper's recipe", "This model's alignment", "Controls"

# What a benchmark's figures depend on besides the alignment.
_FURTHER_INPUTS = {"scws": ["birae"], "wic": ["birae"], "coarsewsd": ["senses"], "senses": ["senses"]}
_FILE = "report.json"


@dataclass
class Figure:
    """`value` is None where undefined; `low` to `high` is its 95% interval, and `spread` its deviation over draws."""

    value: float | None
    low: float | None = None
    high: float | None = None
    spread: float | None = None

    def __post_init__(self) -> None:
        for name, number in vars(self).items():
            if number is not None:
                setattr(self, name, round(float(number), 3))


@dataclass
class Row:
    """`figures` goes by the keys of the table's columns, and may lack some."""

    label: str
    figures: dict[str, Figure]
    group: str = ""
    remark: str = ""


@dataclass
class ScoreTable:
    """`columns` maps each key to its heading. A key that starts with `paper` holds published figures."""

    title: str
    columns: dict[str, str]
    rows: dict[str, Row]


@dataclass
class Report:
    benchmark: str
    title: str
    model: dict[str, int]
    tables: dict[str, ScoreTable]
    notes: list[str] = field(default_factory=list)

    def to_json(self, indent: int | None = None) -> str:
        return json.dumps(asdict(self, dict_factory=_without_blanks), indent=indent, allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Report":
        def row(saved: dict[str, Any]) -> Row:
            figures = {key: Figure(**one) for key, one in saved["figures"].items()}
            return Row(saved["label"], figures, saved["group"], saved["remark"])

        def table(saved: dict[str, Any]) -> ScoreTable:
            return ScoreTable(saved["title"], saved["columns"], {key: row(one) for key, one in saved["rows"].items()})

        saved = json.loads(text)
        return cls(**saved | {"tables": {key: table(one) for key, one in saved["tables"].items()}})


def sizes(model: Contents) -> dict[str, int]:
    trained = model.trained
    return {
        "documents": trained.corpus["documents"],
        "words": trained.corpus["words"],
        "vocabulary": len(trained.vocabulary),
        "topics": trained.settings.topics,
        "dim": trained.settings.dim,
    }


def save_report(model: Contents, report: Report) -> None:
    part = Part({}, files={_FILE: report.to_json().encode()})
    model.save_part(PARTS[report.benchmark], part, "anchoring", "grouping", *_FURTHER_INPUTS.get(report.benchmark, ()))


def saved_reports(model: Contents) -> dict[str, Report]:
    return {
        benchmark: Report.from_json(model.parts[part].files[_FILE])
        for benchmark, part in PARTS.items()
        if part in model.parts
    }


def _without_blanks(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if value is not None or name == "value"}
