"""A pretrained model as an encoder. A reading joins its view of the word with the use's subject and capital letter."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyseme.corpus.facets import capitals_of
from polyseme.corpus.new_text import NewText
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.bags import Bags
from polyseme.encoders.base import Encoder
from polyseme.encoders.fast import fast_part, open_fast
from polyseme.encoders.pretrained.checkpoint import MULTILINGUAL, Checkpoint, choose_checkpoint
from polyseme.encoders.pretrained.hub import Download, ask_user, located, on_this_machine
from polyseme.encoders.pretrained.passages import passages_of
from polyseme.maths.vectors import unit
from polyseme.progress import Display
from polyseme.spaces.trained import Trained
from polyseme.storage.arrays import open_array
from polyseme.storage.cache import demo_folder
from polyseme.storage.folder import open_part, read_manifest

if TYPE_CHECKING:
    from polyseme.encoders.pretrained.network import Network

# A few layers see a word's phrase better than its subject, and would mix up homonyms. This share of a reading is the
# subject, as the fast encoder sees it. These constants were chosen as `benchmarks/README.md` says.
_SUBJECT = 0.15
# Twelve layers see the subject better than a small corpus's bags do, which then serve only to label senses.
_MULTILINGUAL_SUBJECT = 0.05
_CAPITAL = 0.1
_ENGLISH_LIMIT, _MULTILINGUAL_LIMIT = 0.32, 0.5
_OUR_WIDTH = 768
# A definition's subject is read as the context of this word. The headword would not do, since it may be a phrase.
_STAND_IN = "x"
# The mean of the demo's Bi-RAE's readings of ordinary words in Wikipedia.
_USUAL_SUBJECT = Path(__file__).with_name("usual_subject.npy")

_loading = threading.Lock()


class PretrainedEncoder(Encoder):
    """Our two need their files only when they read. `fast` is the model's own, which the English one ignores."""

    slow = True

    def __init__(self, checkpoint: Checkpoint, fast: Bags) -> None:
        checkpoint, width = (checkpoint, _OUR_WIDTH) if checkpoint.is_ours else _shaped(on_this_machine(checkpoint))
        if checkpoint.is_ours:
            self.limit = _ENGLISH_LIMIT if checkpoint.is_adapted else _MULTILINGUAL_LIMIT
        self.checkpoint, self.id, self.reads_definitions = checkpoint, checkpoint.id, checkpoint.is_adapted
        self._fast = _english_subjects() if checkpoint.is_adapted else fast
        self.width = width + self._fast.width + 1

    @property
    def fast(self) -> Bags:
        return self._fast

    @property
    def is_at_hand(self) -> bool:
        return bool(located(self.checkpoint))

    def load(self) -> None:
        self._network()

    def read(self, text: Stream, uses: Uses) -> np.ndarray:
        words, subjects = self._network().vectors(list(passages_of(text, uses))), self._fast.read(text, uses)
        has_context = (text.windows(uses, 1).words >= 0).any(axis=1, keepdims=True)
        return self._joined(words, subjects, np.nan_to_num(2 * capitals_of(text, uses) - 1)) * has_context

    def subjects(self, means: np.ndarray) -> np.ndarray:
        return unit(means[:, -self._fast.width - 1 : -1])

    def read_definitions(self, definitions: Sequence[tuple[str, str]]) -> np.ndarray:
        text = NewText([f"{_STAND_IN} {one}" for _, one in definitions], self._fast.vocabulary.tokeniser)
        firsts = np.arange(len(definitions))
        uses = text.tokens_within(firsts, 0 * firsts, 0 * firsts + len(_STAND_IN))
        meanings = self._network().glosses([f"{word}: {one}" for word, one in definitions])
        return self._joined(meanings, self._fast.read(text, uses), np.zeros(len(definitions)))

    def _joined(self, words: np.ndarray, subjects: np.ndarray, capitals: np.ndarray) -> np.ndarray:
        subjects = self._fast.subjects(subjects) * subjects.any(axis=1, keepdims=True)
        share = _MULTILINGUAL_SUBJECT if self.id == MULTILINGUAL.id else _SUBJECT
        parts = (1 - share) ** 0.5 * unit(words), share**0.5 * subjects, _CAPITAL * capitals[:, None]
        return unit(np.hstack(parts, dtype=np.float32))

    def _network(self) -> "Network":
        with _loading:
            return _loaded(self.checkpoint)


def open_pretrained(
    name: str, language: str, agree: Callable[[Download], bool] = ask_user, display: Display | None = None
) -> Checkpoint:
    """The checkpoint that a user names, with its files here and its layer settled, once it has read a sentence.

    `name` is "pretrained", a name on the hub, a folder, or an encoder's id. `agree` is asked before a download.
    """
    found = on_this_machine(choose_checkpoint(name, language), agree, display)
    checkpoint = replace(found, folder=None) if found.is_ours else _shaped(found)[0]
    with _loading:
        _loaded(checkpoint)
    return checkpoint


def _shaped(checkpoint: Checkpoint) -> tuple[Checkpoint, int]:
    """With the layer that will be read, and that layer's width."""
    from polyseme.encoders.pretrained.other_models import read_shape

    layer, width = read_shape(checkpoint)
    return replace(checkpoint, layer=layer), width


# One copy serves every model and thread of a process.
@lru_cache(maxsize=2)
def _loaded(checkpoint: Checkpoint) -> "Network":
    checkpoint = on_this_machine(checkpoint)
    if checkpoint.is_ours:
        from polyseme.encoders.pretrained.network import our_network

        return our_network(checkpoint)
    from polyseme.encoders.pretrained.other_models import other_network

    return other_network(checkpoint)


@cache
def _english_subjects() -> Bags:
    """The demo's Bi-RAE is a part of the English encoder, so that a sentence is read alike in every corpus."""
    manifest = read_manifest(folder := demo_folder())
    trained = Trained(open_part(folder, manifest, "trained"))
    part = fast_part(trained, open_part(folder, manifest, "added-birae"))
    return open_fast(replace(part, arrays=part.arrays | {"usual": open_array(_USUAL_SUBJECT)}), trained)
