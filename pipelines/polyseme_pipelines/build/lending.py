"""Chooses the encoders of a corpus's uses: a fast one, its own or another model's, and perhaps a pretrained one."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents, demo_folder
from polyseme.corpus.lexicon import Lexicon
from polyseme.encoders.choosing import loaded_encoder
from polyseme.encoders.pretrained.checkpoint import (
    NOT_INSTALLED,
    PRETRAINED,
    Checkpoint,
    choose_checkpoint,
    is_installed,
)
from polyseme.encoders.pretrained.hub import Download, ask_user, needed_download, on_this_machine
from polyseme.encoders.readers import reader_part
from polyseme.errors import PolysemeError, Setting
from polyseme.storage.folder import MANIFEST, Part, read_manifest
from polyseme_pipelines.running.progress import progress, say, warn

OWN, DEMO = "own", "demo"
# The demo's reader is borrowed for a corpus with at least this share of its words in the demo's vocabulary.
COVERED = 0.9
DEMO_LANGUAGE = "en"


class Encoders(NamedTuple):
    """With no `borrowed` reader, the model's own is the fast one. `language` is the corpus's, as far as it is known."""

    borrowed: Part | None
    language: str
    pretrained: Checkpoint | None = None

    def ready(self) -> "Encoders":
        """With the pretrained one on this machine, after a download if the user agrees, and with its layer settled."""
        if not self.pretrained:
            return self
        located = on_this_machine(self.pretrained, lambda needed: ask_user(needed) and fetch_with_progress(needed))
        return self._replace(pretrained=loaded_encoder(located).checkpoint)


def fetch_with_progress(needed: Download) -> bool:
    with progress("Downloading", needed.size) as update:
        needed.fetch(lambda done, _: update(done))
    return True


def check_encoder(encoder: str | None) -> None:
    try:
        if encoder and _names_pretrained(encoder):
            choose_checkpoint(encoder, "")
        elif encoder not in (None, OWN, DEMO):
            read_manifest(Path(encoder).expanduser())
    except PolysemeError as error:
        kinds = f" is {OWN}, {DEMO}, {PRETRAINED}, a model's folder, or a Hugging Face model's name or folder. "
        raise PolysemeError(Setting("encoder"), kinds, str(error)) from error
    if encoder and _names_pretrained(encoder) and not is_installed():
        raise PolysemeError(NOT_INSTALLED)


def choose_encoders(encoder: str | None, lexicon: Lexicon, language: str, *, own_birae: bool = False) -> Encoders:
    """Bi-RAE weights of the model's own were meant to be used, unless another fast encoder is named."""
    close = encoder if encoder and _names_pretrained(encoder) else None
    fast = (None if close else encoder) or (OWN if own_birae else None)
    borrowed, language = choose_reader(fast, lexicon, language)
    if not close:
        if not (borrowed or own_birae):
            offer = " reads the common words closely, which takes longer and tells senses apart far better."
            say("They are bags of words, and so are rough. ", Setting("encoder", PRETRAINED), offer)
        return Encoders(borrowed, language)
    checkpoint = choose_checkpoint(close, language)
    say(f"The common words' senses are found by {checkpoint.name}. {needed_download(checkpoint) or ''}".strip())
    return Encoders(borrowed, language, checkpoint)


def _names_pretrained(encoder: str) -> bool:
    return encoder not in (OWN, DEMO) and not (Path(encoder).expanduser() / MANIFEST).exists()


def choose_reader(encoder: str | None, lexicon: Lexicon, language: str) -> tuple[Part | None, str]:
    """The borrowed reader, or None for the model's own, and the corpus's language as far as it is known."""
    demo = Contents.open(demo_folder())
    covered = _coverage(lexicon, demo)
    if english := covered >= COVERED and language in ("", DEMO_LANGUAGE):
        language = DEMO_LANGUAGE
    if encoder == OWN or not (encoder or english):
        say("Senses are read with the corpus's own vectors.")
        return None, language
    lender = demo if encoder in (None, DEMO) else Contents.open(Path(encoder).expanduser().absolute())
    name, covered = ("the demo", covered) if lender is demo else (lender.folder.name, _coverage(lexicon, lender))
    knows = f"Senses are read with an encoder borrowed from {name}, which knows {covered:.0%} of the text; "
    (say if covered >= COVERED else warn)(knows, Setting("encoder", OWN), " uses the corpus's own vectors.")
    return reader_part(lender.trained, lender.parts.get("birae"), name), language


def _coverage(lexicon: Lexicon, lender: Contents) -> float:
    known = lender.vocabulary.ids(lexicon.spell(np.arange(len(lexicon)))) >= 0
    return float(lexicon.counts[known].sum() / lexicon.counts.sum())
