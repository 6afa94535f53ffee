"""Chooses the reader of a corpus's uses: its own, or another model's."""

from pathlib import Path

import numpy as np

from polyseme.contents import Contents, demo_folder
from polyseme.corpus.lexicon import Lexicon
from polyseme.encoders.readers import reader_part
from polyseme.errors import PolysemeError, Setting
from polyseme.storage.folder import Part, read_manifest
from polyseme_pipelines.running.progress import say, warn

OWN, DEMO = "own", "demo"
# The demo's reader is borrowed for a corpus with at least this share of its words in the demo's vocabulary.
COVERED = 0.9
DEMO_LANGUAGE = "en"


def check_encoder(encoder: str | None) -> None:
    if encoder not in (None, OWN, DEMO):
        try:
            read_manifest(Path(encoder).expanduser())
        except PolysemeError as error:
            raise PolysemeError(Setting("encoder"), f" is {OWN}, {DEMO} or a model's folder. {error}") from error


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
