"""The pretrained encoder against plain transformers, and what it refuses."""

import json
import subprocess
import sys

import numpy as np
import pytest

from polyseme.corpus.new_text import NewText
from polyseme.encoders.choosing import open_encoder
from polyseme.encoders.pretrained import checkpoint, hub
from polyseme.encoders.pretrained.encoder import Passage, windows_as_passages
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import unit
from polyseme.text.syntax import Parser
from polyseme.text.tokeniser import Tokeniser
from pretrained import real_encoder, write_tiny_encoder

TOKENISER = Tokeniser("icu", "")
BANKS = [
    "She paid the cheque into her bank on Monday.",
    "The bank raised the interest rate on loans.",
    "They fished from the muddy bank of the river.",
    "Reeds grow along the south bank, close to the water, where the stream bends towards the old mill.",
]


def found(word, texts):
    text, query = NewText(texts, TOKENISER), Parser(TOKENISER).query(word)
    return text, text.find(query), query


def plainly(encoder, passages):
    """The whole model, on one passage at a time."""
    import torch
    import transformers

    folder, rows = encoder.checkpoint.folder, []
    tokenizer, model = (kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoModel))
    for text, spans in passages:
        encoded = tokenizer(text, return_tensors="pt")
        with torch.no_grad():
            output = model(encoded["input_ids"], output_hidden_states=True)
        for start, end in spans:
            own = sorted({encoded.char_to_token(place) for place in range(start, end)} - {None})
            rows.append(output.hidden_states[encoder.checkpoint.layer][0, own].mean(axis=0).numpy())
    return unit(np.array(rows))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoders") / "tiny", ["the", "bank"])


def test_the_real_encoder_reads_as_the_whole_model_does_and_parts_two_meanings():
    encoder, (text, uses, query) = real_encoder("en"), found("bank", BANKS)
    readings = encoder.read(text, uses, query)
    assert readings == pytest.approx(plainly(encoder, windows_as_passages(text, uses)), abs=1e-4)
    assert (readings @ readings.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]
    assert encoder.id == checkpoint.ENGLISH.id == open_encoder(encoder.id, "de").id
    with encoder.network.roughly():
        assert (encoder.read(text, uses, query) * readings).sum(axis=1).min() > 0.999


@pytest.mark.parametrize(
    ("language", "cases"),
    [
        ("en", [("“Naïve” 🙂 cafés, İİ: ", "unbelievability", ", really."), ("the [SEP] ﬁrst ", "take  off", "!")]),
        (
            "de",
            [
                ("Großes Tor am „", "Schloßgarten", "“ heute."),
                ("Он открыл 🙂🙂 старый ", "замок", ", и вошёл."),
                ("Η ", "θάλασσα", " είναι ήρεμη."),
                ("ذهبت إلى ", "المدرسة", " صباحا."),
                ("मैं नई ", "किताब", " पढ़ता हूँ।"),
                ("我昨天去了，", "银行", "。"),
                ("cafe\u0301 ﬁn… ", "Übergröße", "\nneu"),
            ],
        ),
    ],
)
def test_a_words_subwords_spell_it_in_any_script(language, cases):
    import transformers

    encoder = real_encoder(language, layer=1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder.checkpoint.folder)
    for before, word, after in cases:
        (passage,) = windows_as_passages(*found(word, [before + word + after])[:2])
        (ids,), (mask,) = encoder.network.subwords([passage])
        assert "".join(tokenizer.decode(np.array(ids)[mask[0]]).split()) == "".join(word.split())


@pytest.mark.parametrize(("family", "layer"), [("Bert", 1), ("Bert", 4), ("DistilBert", 2)])
def test_passages_of_any_length_are_read_together_as_they_are_alone(tmp_path, family, layer):
    encoder = open_encoder(f"{write_tiny_encoder(tmp_path, family=family)}:{layer}", "")
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(["ab", "c", "def9"], size)) for size in random.integers(2, 60, 30)]
    passages = [Passage(text, [(0, text.index(" ")), (text.rindex(" ") + 1, len(text))]) for text in texts]
    assert encoder.read_passages(passages) == pytest.approx(plainly(encoder, passages), abs=1e-4)


def test_a_use_with_no_context_gets_zeros_and_one_among_junk_is_read(tiny):
    text, uses, query = found("bank", ["Bank.", f"the {'. ' * 3000}bank {'. ' * 3000}the"])
    readings = open_encoder(str(tiny), "").read(text, uses, query)
    assert np.linalg.norm(readings, axis=1) == pytest.approx([0, 1])


def test_a_possessive_ending_is_no_part_of_the_word(tiny):
    encoder, text = open_encoder(str(tiny), ""), "the bank’s door"
    assert encoder.read(*found("bank", [text])) == pytest.approx(plainly(encoder, [(text, [(4, 8)])]), abs=1e-4)


def test_a_folders_id_pins_its_weights_and_holds_no_path(tiny, tmp_path):
    first = open_encoder(str(tiny), "").id
    assert first.startswith("tiny@sha256-")
    assert first.endswith(":3")
    assert open_encoder(str(write_tiny_encoder(tmp_path / "tiny", ["other"])), "").id != first
    with pytest.raises(PolysemeError, match="Give that folder"):
        open_encoder(first, "")


def test_what_is_no_whole_bert_is_refused_by_its_cause(tiny, tmp_path):
    def refusal(name, **options):
        with pytest.raises(PolysemeError) as raised:
            open_encoder(str(name), "", **options).read(*found("bank", BANKS))
        return str(raised.value)

    assert "layers 1 to 4" in refusal(tiny, layer=5)
    assert "count from 1" in refusal(f"{tiny}:0")
    assert "no folder" in refusal(tmp_path / "absent")
    assert "not a BERT-like" in refusal(write_tiny_encoder(tmp_path / "gpt", family="GPT2"))

    pickled = write_tiny_encoder(tmp_path / "pickled")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    assert "model.safetensors" in refusal(pickled)

    config = write_tiny_encoder(tmp_path / "deeper") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 8}))
    assert "lacks some of its weights" in refusal(config.parent)

    config = write_tiny_encoder(tmp_path / "coded") / "config.json"
    (config.parent / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config.write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    assert "cannot be loaded" in refusal(config.parent)
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_the_message_says_what_to_run(monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda _: None)
    with pytest.raises(PolysemeError, match=r"run\.py pretrained"):
        open_encoder("pretrained", "en")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("huggingface_hub").constants, "HF_HUB_CACHE", str(tmp_path))
    return tmp_path


def test_nothing_is_downloaded_until_the_user_agrees(empty_cache, run):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        hub.needed_download(checkpoint.choose_checkpoint(name, "en"))
    except PolysemeError as error:
        pytest.skip(f"needs the hub: {error}")
    with pytest.raises(PolysemeError, match=rf"\(92 MB\).*polyseme download {name}"):
        open_encoder(name, "en")
    assert not list(empty_cache.rglob("*.safetensors"))

    status, _, said = run("download", name)
    assert status == 0
    assert "92 MB" in said
    assert open_encoder(name, "en", agree=pytest.fail).id in said


def test_offline_the_cache_serves_or_the_message_says_so(monkeypatch, request):
    known = real_encoder("en").id
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert open_encoder("pretrained", "en").id == known
    request.getfixturevalue("empty_cache")
    with pytest.raises(PolysemeError, match=r"not on this machine.*when online"):
        open_encoder("pretrained", "en")


def test_opening_a_model_loads_no_pytorch():
    script = "import sys, polyseme; polyseme.load().senses('bank'); sys.exit('torch' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", script]) == 0
