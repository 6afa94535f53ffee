"""The adapter's training leaves the benchmarks' words out, and writes what the encoder reads."""

import json
import lzma
import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from tokenizers import Tokenizer

from polyseme.encoders.pretrained import weights
from polyseme.encoders.pretrained.network import Network
from polyseme.encoders.pretrained.numpy_layers import NumpyLayers
from polyseme.encoders.pretrained.passages import Passage
from polyseme.maths.vectors import unit
from pretrained import write_tiny_encoder

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")
script = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "train_adapter.py")))

SYNSETS = {
    "1-n": script.Synset(["bank", "shore"], None, "land by a river", ["they sat on the Banks", "a sandy shore"]),
    "2-n": script.Synset(["bank"], "1-n", "a firm that lends", []),
    "3-n": script.Synset(["river"], None, "a stream", ["the river rose"]),
}


def uses_without(left_out, folder):
    sentence = {"text": "the river bank lends", "senses": [[4, 9, "river", "3-n"], [10, 14, "bank", "2-n"]]}
    (file := folder / "semcor.xz").write_bytes(lzma.compress(f"{json.dumps(sentence)}\n".encode() * 40))
    return script.read_uses(file, SYNSETS, left_out, random.Random(0))


def test_a_word_that_is_left_out_is_taught_by_neither_source(tmp_path):
    uses = uses_without({"river"}, tmp_path)
    assert {use.lemma for use in uses} == {"bank"}
    assert [use.form for use in uses] == ["bank"] * script.USES_OF_A_SENSE + ["Banks"]
    assert script.in_its_window(uses[0], 1, 0) == ("river bank", (6, 10))


def test_the_encoder_reads_as_the_trained_network_does(tmp_path, monkeypatch):
    folder = write_tiny_encoder(tmp_path / "tiny", ["the", "bank", "river"], "MPNet", hidden_size=48)
    network = script.BiEncoder(folder).eval()
    before = {name: tensor.detach().clone() for name, tensor in network.trained().items()}
    senses, uses = {"bank": ["1-n", "2-n"], "river": ["3-n"]}, uses_without(set(), tmp_path)
    lots = next(script.batches_of(uses, len(uses), random.Random(0)))
    script.loss_of(network, lots, SYNSETS, senses, random.Random(0)).backward()
    texts, definitions = [("the bank", (4, 8)), ("bank of the river", (0, 4))], [("bank land", None), ("river", None)]
    untaught = network(texts).detach().numpy()
    torch.optim.SGD(network.trained().values(), 0.06).step()

    monkeypatch.setattr(weights, "ADAPTER", tmp_path / "adapter.safetensors")
    script.save_file(script.adapter_of(before, network.trained()), weights.ADAPTER)
    opened, tokenizer = weights.TransformerWeights(folder, 3, True), Tokenizer.from_file(str(folder / "tokenizer.json"))
    ours = Network(tokenizer, NumpyLayers(opened).states, opened.width, 512, opened.head)
    readings = unit(ours.vectors([Passage(text, [span]) for text, span in texts]))
    glosses = unit(ours.glosses([text for text, _ in definitions]))
    np.testing.assert_allclose(readings, network(texts).detach(), atol=2e-3)
    np.testing.assert_allclose(glosses, network(definitions).detach(), atol=2e-3)
    assert np.abs(readings - untaught).max() > 0.02
