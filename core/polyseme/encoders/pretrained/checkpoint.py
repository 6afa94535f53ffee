"""Which pretrained model reads, at which revision and layer. Nothing here needs PyTorch or the network."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from polyseme.errors import EncoderMissingError, PolysemeError
from polyseme.storage.cache import cache_folder

PRETRAINED = "pretrained"

_ADAPTED = "+adapter-1"
_SPELLING = re.compile(
    rf"(?P<name>.+?)(?:@(?P<revision>[\w.-]+))?(?::(?P<layer>\d+))?(?:{re.escape(_ADAPTED)})?", re.DOTALL
)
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
    def is_ours(self) -> bool:
        """Whether it is one of the two that `pretrained` stands for, which need no PyTorch."""
        return replace(self, folder=None) in (ENGLISH, MULTILINGUAL)

    @property
    def is_adapted(self) -> bool:
        return replace(self, folder=None) == ENGLISH

    @property
    def id(self) -> str:
        """It holds no path, since models are shared. For a model on the hub, it can be given as an encoder again."""
        return f"{self.name}@{self.revision}:{self.layer}{_ADAPTED if self.is_adapted else ''}"


ENGLISH = Checkpoint("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130", 3)
MULTILINGUAL = Checkpoint(
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2", "4328cf26390c98c5e3c738b4460a05b95f4911f5", 12
)


def short_name(encoder_id: str) -> str:
    """For people to read: "all-mpnet-base-v2", or "Bi-RAE"."""
    return encoder_id.rpartition("@")[0].rpartition("/")[2] if "@" in encoder_id else encoder_id.split()[0]


def choose_checkpoint(typed: str, language: str) -> Checkpoint:
    """`typed` is "pretrained", a folder, or a name on the hub. It may end in "@REVISION", and then in ":LAYER"."""
    if not (parts := _SPELLING.fullmatch(typed)):
        raise PolysemeError("The encoder's name is empty.")
    if (layer := int(parts["layer"]) if parts["layer"] else None) == 0:
        raise PolysemeError("An encoder's layers count from 1, so there is no layer 0.")
    name, revision = parts["name"], parts["revision"] or ""
    folders = [Path(path).expanduser() for path in (typed, typed.rpartition(":")[0] if parts["layer"] else typed)]
    if name == PRETRAINED:
        chosen = ENGLISH if language == "en" else MULTILINGUAL
    elif folder := next((folder for folder in folders if folder.is_dir()), None):
        chosen = Checkpoint(folder.resolve().name, _digest(folder), 0, folder.resolve())
        _remember(chosen)
    elif revision.startswith(_DIGEST):
        chosen = _recalled(Checkpoint(name, revision))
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


def _remember(checkpoint: Checkpoint) -> None:
    """A model records only a folder's digest, so the user's cache says where that folder is on this machine."""
    with suppress(OSError):
        (note := cache_folder() / "encoders" / checkpoint.revision).parent.mkdir(parents=True, exist_ok=True)
        note.write_text(str(checkpoint.folder), encoding="utf-8")


def _recalled(checkpoint: Checkpoint) -> Checkpoint:
    with suppress(OSError, PolysemeError):
        folder = Path((cache_folder() / "encoders" / checkpoint.revision).read_text(encoding="utf-8"))
        if _digest(folder) == checkpoint.revision:
            return replace(checkpoint, folder=folder)
    raise EncoderMissingError(
        f"The encoder {checkpoint.name} was read from a folder. Say where it is, with `polyseme download FOLDER`."
    )


def _digest(folder: Path) -> str:
    if not ((folder / "config.json").is_file() and weight_files(folder)):
        raise PolysemeError(f"{folder} holds no Hugging Face model: it needs config.json and model.safetensors.")
    digest = hashlib.sha256()
    for file in weight_files(folder):
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return _DIGEST + digest.hexdigest()[:16]
