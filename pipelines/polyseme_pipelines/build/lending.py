"""Chooses the encoder of a corpus's uses: a pretrained one, another model's fast one, or the model's own."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.lexicon import Lexicon
from polyseme.encoders.fast import fast_part
from polyseme.encoders.pretrained.checkpoint import ENGLISH, PRETRAINED, Checkpoint, choose_checkpoint
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.encoders.pretrained.hub import check_installed, needed_download
from polyseme.errors import EncoderMissingError, PolysemeError, Setting
from polyseme.storage.cache import demo_folder
from polyseme.storage.folder import MANIFEST, Part, read_manifest
from polyseme_pipelines.running.progress import progress, say, warn

OWN, DEMO = "own", "demo"
# A corpus with no language given is English if this share of its words are in the demo's vocabulary.
COVERED = 0.9
DEMO_LANGUAGE = "en"


class Encoders(NamedTuple):
    """The chosen encoders, and the corpus's `language` if known. With no `borrowed` one, the model has its own."""

    borrowed: Part | None
    language: str
    pretrained: Checkpoint | None = None

    @property
    def is_english(self) -> bool:
        return bool(self.pretrained and self.pretrained.is_adapted)


def check_encoder(encoder: str | None) -> None:
    try:
        checkpoint = choose_checkpoint(encoder, "") if encoder and _names_pretrained(encoder) else None
        if not checkpoint and encoder and encoder not in (OWN, DEMO):
            read_manifest(Path(encoder).expanduser())
    except PolysemeError as error:
        kinds = f" is {OWN}, {DEMO}, {PRETRAINED}, a model's folder, or a Hugging Face model's name or folder. "
        raise PolysemeError(Setting("encoder"), kinds, str(error)) from error
    if checkpoint:
        check_installed(checkpoint)


def choose_encoders(encoder: str | None, lexicon: Lexicon, language: str, *, fetch: bool = True) -> Encoders:
    """Chooses by default the pretrained encoder in English, else the model's own. It downloads only with `fetch`."""
    demo = Contents.open(demo_folder())
    if english := _coverage(lexicon, demo) >= COVERED and language in ("", DEMO_LANGUAGE):
        language = DEMO_LANGUAGE
    if encoder is None and language == DEMO_LANGUAGE:
        try:
            return _pretrained(PRETRAINED, language, fetch)
        except EncoderMissingError as error:
            later = "`polyseme refresh MODEL --encoder pretrained` finds them again."
            warn(str(error), f" Until then the senses are rougher; {later}")
            encoder = DEMO if english else OWN
    if encoder and _names_pretrained(encoder):
        return _pretrained(encoder, language, fetch)
    if encoder in (None, OWN):
        offer = (" takes longer, and tells senses apart far better.",)
        say("Senses are read with the corpus's own vectors. ", Setting("encoder", PRETRAINED), *offer)
        return Encoders(None, language)
    lender = demo if encoder == DEMO else Contents.open(Path(str(encoder)).expanduser().absolute())
    name, covered = "the demo" if lender is demo else lender.folder.name, _coverage(lexicon, lender)
    knows = f"Senses are read with an encoder borrowed from {name}, which knows {covered:.0%} of the text; "
    (say if covered >= COVERED else warn)(knows, Setting("encoder", OWN), " uses the corpus's own vectors.")
    return Encoders(fast_part(lender.trained, lender.parts.get("birae"), name), language)


def _pretrained(name: str, language: str, fetch: bool) -> Encoders:
    checkpoint = choose_checkpoint(name, language)
    download, adapter = needed_download(checkpoint), ", with Polyseme's adapter" if checkpoint == ENGLISH else ""
    say(f"Senses are read by {checkpoint.name}{adapter}. {download or ''}".strip())
    return Encoders(None, language, open_pretrained(name, language, display=progress) if fetch else checkpoint)


def _names_pretrained(encoder: str) -> bool:
    return encoder not in (OWN, DEMO) and not (Path(encoder).expanduser() / MANIFEST).exists()


def _coverage(lexicon: Lexicon, lender: Contents) -> float:
    known = lender.vocabulary.ids(lexicon.spell(np.arange(len(lexicon)))) >= 0
    return float(lexicon.counts[known].sum() / lexicon.counts.sum())
