"""Pretrained encoders for tests: the real ones where they can be had, and a tiny one with random weights."""

from functools import cache

import pytest

from polyseme.encoders.pretrained import encoder
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.errors import EncoderMissingError


@cache
def _downloaded(language):
    try:
        return open_pretrained("pretrained", language, agree=lambda _: True)
    except EncoderMissingError as error:
        return error


def real_checkpoint(language):
    if isinstance(checkpoint := _downloaded(language), EncoderMissingError):
        pytest.skip(f"needs a download: {checkpoint}")
    return checkpoint


def cut_off_the_hub(monkeypatch, empty_folder):
    """For this process, as on a machine with no network that has never had an encoder."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(empty_folder))
    monkeypatch.setattr(encoder, "_loaded", encoder._loaded.__wrapped__)


def write_tiny_encoder(folder, words=(), family="Bert", **settings):
    """It knows these words, and spells any other of ASCII letters and digits."""
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *(f"##{one}" for one in letters), *words]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    shape = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 64}
    config = getattr(transformers, f"{family}Config")(vocab_size=len(vocabulary), **shape | settings)
    torch.manual_seed(0)
    getattr(transformers, f"{family}Model")(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder
