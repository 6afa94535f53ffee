"""Which pretrained model reads, at which revision and layer. Nothing here needs PyTorch or the network."""

import hashlib
import re
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from polyseme.errors import PolysemeError

PRETRAINED = "pretrained"
NOT_INSTALLED = (
    "Reading closely needs PyTorch and transformers, which are not installed. In Polyseme's folder, run "
    '`python3 run.py pretrained`, or `pip install ".[pretrained]"`.'
)

_SPELLING = re.compile(r"(?P<name>.+?)(?:@(?P<revision>[\w.-]+))?(?::(?P<layer>\d+))?", re.DOTALL)
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# A folder has no revision, so a digest of its weights stands in for one.
_DIGEST = "sha256-"


@dataclass(frozen=True)
class Checkpoint:
    """A `revision` of "" and a `layer` of 0 are still to be settled. `folder` is where the files lie, once known."""

    name: str
    revision: str = ""
    layer: int = 0
    folder: Path | None = None

    @property
    def is_on_the_hub(self) -> bool:
        return not self.revision.startswith(_DIGEST)

    @property
    def id(self) -> str:
        """It holds no path, since models are shared. For a model on the hub, it can be given as an encoder again."""
        return f"{self.name}@{self.revision}:{self.layer}"


ENGLISH = Checkpoint("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130", 3)
MULTILINGUAL = Checkpoint(
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2", "4328cf26390c98c5e3c738b4460a05b95f4911f5", 12
)


def is_installed() -> bool:
    return all(find_spec(library) for library in ("torch", "transformers"))


def is_pretrained(encoder_id: str) -> bool:
    return "@" in encoder_id


def short_name(encoder_id: str) -> str:
    """For people to read: "all-mpnet-base-v2", or "Bi-RAE"."""
    return encoder_id.rpartition("@")[0].rpartition("/")[2] if is_pretrained(encoder_id) else encoder_id.split()[0]


def choose_checkpoint(typed: str, language: str, layer: int | None = None) -> Checkpoint:
    """`typed` is "pretrained", a folder, or a name on the hub. It may end in "@REVISION", and then in ":LAYER"."""
    if not (parts := _SPELLING.fullmatch(typed)):
        raise PolysemeError("The encoder's name is empty.")
    if layer is None and parts["layer"]:
        layer = int(parts["layer"])
    if layer is not None and layer < 1:
        raise PolysemeError(f"An encoder's layers count from 1, so there is no layer {layer}.")
    name, revision = parts["name"], parts["revision"] or ""
    folders = [Path(path).expanduser() for path in (typed, typed.rpartition(":")[0] if parts["layer"] else typed)]
    if name == PRETRAINED:
        chosen = ENGLISH if language == "en" else MULTILINGUAL
    elif folder := next((folder for folder in folders if folder.is_dir()), None):
        chosen = Checkpoint(folder.resolve().name, _digest(folder), 0, folder.resolve())
    elif revision.startswith(_DIGEST):
        raise PolysemeError(f"The encoder {name} was read from a folder. Give that folder as the encoder again.")
    elif _HUB_NAME.fullmatch(name):
        ours = [one for one in (ENGLISH, MULTILINGUAL) if one.name == name and revision in ("", one.revision)]
        chosen = ours[0] if ours else Checkpoint(name, revision)
    else:
        raise PolysemeError(
            f"There is no folder {typed!r}, and it is neither {PRETRAINED!r} nor a name on the Hugging Face hub, "
            "such as google-bert/bert-base-uncased."
        )
    return replace(chosen, layer=layer or chosen.layer)


def weight_files(folder: Path) -> list[Path]:
    """Other formats are pickles, which can run code."""
    return sorted(folder.glob("model*.safetensors"))


def _digest(folder: Path) -> str:
    if not ((folder / "config.json").is_file() and weight_files(folder)):
        raise PolysemeError(f"{folder} holds no Hugging Face model: it needs config.json and model.safetensors.")
    digest = hashlib.sha256()
    for file in weight_files(folder):
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return _DIGEST + digest.hexdigest()[:16]
