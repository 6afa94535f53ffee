"""Pretrained encoders for tests: the real ones where they can be had, and a tiny one with random weights."""

import pytest

from polyseme.errors import PolysemeError


def real_encoder(language, layer=None):
    from polyseme.encoders.choosing import open_encoder

    pytest.importorskip("transformers")
    try:
        return open_encoder("pretrained", language, layer=layer, agree=lambda _: True)
    except PolysemeError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip(f"needs a download: {error}")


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
