"""The pretrained encoders against plain transformers and plain NumPy, and what they refuse."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from polyseme.corpus.new_text import NewText
from polyseme.corpus.stream import Uses
from polyseme.encoders.pretrained import encoder as encoder_module
from polyseme.encoders.pretrained import hub, network
from polyseme.encoders.pretrained.checkpoint import ENGLISH, choose_checkpoint
from polyseme.encoders.pretrained.encoder import PretrainedEncoder, open_pretrained
from polyseme.encoders.pretrained.passages import Passage, passages_of
from polyseme.encoders.pretrained.weights import ADAPTER
from polyseme.encoders.store import readings_of
from polyseme.errors import EncoderMissingError, PolysemeError
from polyseme.maths.vectors import unit
from polyseme.storage.cache import CACHE_VARIABLE
from polyseme.text.syntax import Parser
from polyseme.text.tokeniser import Tokeniser
from pretrained import cut_off_the_hub, real_checkpoint, write_tiny_encoder

TOKENISER = Tokeniser("icu", "")
BANKS = ["We fished from the bank of the river.", "The bank raised its rate.", "The boat drifted to the far bank."]
LONG = "Reeds grow close to the water, where the stream bends towards the old mill, " * 8 + "along the south bank."


def found(word, texts):
    text = NewText(texts, TOKENISER)
    return text, text.find(Parser(TOKENISER).query(word))


def network_of(checkpoint):
    return encoder_module._loaded(checkpoint)


def plainly(checkpoint, passages):
    """The model as transformers runs it, on one passage at a time."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    folder, rows = hub.located(checkpoint).folder, []
    tokenizer, model = (kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoModel))
    changes = {name: torch.tensor(one).float() for name, one in load_file(ADAPTER).items() if checkpoint.is_adapted}
    for name in [name.removesuffix(".left") for name in changes if name.endswith(".left")]:
        changes[name] = changes[f"{name}.left"] @ changes[f"{name}.right"]
    model.load_state_dict({name: one + changes.get(name, 0) for name, one in model.state_dict().items()})
    for text, spans in passages:
        encoded = tokenizer(text, return_tensors="pt")
        with torch.no_grad():
            output = model(encoded["input_ids"], output_hidden_states=True)
        for start, end in spans:
            own = sorted({encoded.char_to_token(place) for place in range(start, end)} - {None})
            mean = output.hidden_states[checkpoint.layer][0, own].mean(axis=0)
            rows.append((mean + changes["use.weight"] @ mean + changes["use.bias"] if changes else mean).numpy())
    return unit(np.array(rows))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoders") / "tiny", ["the", "bank"])


@pytest.fixture
def opened(built_contents):
    return lambda name: PretrainedEncoder(open_pretrained(str(name), "en"), built_contents.senses_part.fast)


@pytest.mark.parametrize(("language", "least"), [("en", 0.99), ("de", 0.97)])
def test_numpy_reads_as_transformers_does_and_onnx_runtime_nearly_so(language, least, monkeypatch):
    checkpoint = real_checkpoint(language)
    passages = [*passages_of(*found("bank", BANKS)), Passage(LONG, [(0, 5), (len(LONG) - 5, len(LONG) - 1)])]
    expected, rounded = plainly(checkpoint, passages), unit(network_of(checkpoint).vectors(passages))
    monkeypatch.setattr(network, "find_spec", lambda name: None)
    assert unit(network.our_network(hub.located(checkpoint)).vectors(passages)) == pytest.approx(expected, abs=1e-4)
    assert np.vecdot(rounded, expected).min() > least


def test_uses_and_definitions_have_the_cosines_that_the_adapter_was_trained_to(encoder):
    uses = unit(network_of(encoder).vectors(list(passages_of(*found("bank", BANKS)))))
    glosses = unit(network_of(encoder).glosses(["bank: land beside a river", "bank: an institution that lends money"]))
    expected = [[1, 0.523, 0.272], [0.486, 0.211, 0.681], [0.894, 0.522, 0.231]]
    np.testing.assert_allclose(uses @ np.vstack([uses[:1], glosses]).T, expected, atol=0.02)


def test_a_reading_does_not_depend_on_what_is_read_with_it(encoder, opened):
    text, english = NewText([*BANKS, LONG, "A bank <mask> </s> again."], TOKENISER), opened("pretrained")
    every = Uses(np.arange(len(text.tokens)), np.ones(len(text.tokens), np.int64))
    alone = np.vstack([english.read(text, every.take(slice(row, row + 1))) for row in range(0, every.size, 7)])
    assert np.vecdot(english.read(text, every)[::7], alone).min() > 0.9999


def test_the_english_encoder_is_pinned(encoder, opened):
    """Models store its readings. With other weights, or another Bi-RAE in the demo, it would need another id."""
    assert opened("pretrained").id == ENGLISH.id == open_pretrained(ENGLISH.id, "de").id
    assert (ENGLISH.id[-12:], opened("pretrained").fast.id) == (":3+adapter-1", "Bi-RAE 28334cd88f3a")


@pytest.mark.parametrize("seed", range(3))
def test_a_passage_holds_its_words_as_written_whatever_else_is_asked_for(seed):
    random = np.random.default_rng(seed)
    words = random.choice(
        ["Alpha", "béta", "it's", "x-ray", "end.", "(so),", "“Naïve”"], 600, p=[0.5, 0.3] + [0.04] * 5
    )
    text = NewText([" ".join(words[:300]), " ".join(words[300:]).replace(".", "")], TOKENISER)
    every = Uses(np.arange(len(text.tokens)), np.ones(len(text.tokens), np.int64))
    together = [(passage.text, span) for passage in passages_of(text, every) for span in passage.spans]
    for row, ((passage, (start, end)), line) in enumerate(zip(together, text.lines(every), strict=True)):
        assert [(passage, [(start, end)])] == list(passages_of(text, every.take(slice(row, row + 1))))
        assert passage[start:end] == line.word.removesuffix("'s") and len(TOKENISER.words(passage)) <= 32
    assert sum(map(len, {passage for passage, _ in together})) < 1.6 * len(" ".join(words))


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        ("人", Path(__file__).with_name("close-chinese-subwords.txt").read_text(encoding="utf-8").splitlines()),
        ("Schloßgarten", ["Großes Tor am „Schloßgarten“ heute."]),
        ("замок", ["Он открыл 🙂🙂 старый замок, и вошёл."]),
        ("المدرسة", ["ذهبت إلى المدرسة صباحا."]),
        ("किताब", ["मैं नई किताब पढ़ता हूँ।"]),
        ("Übergröße", ["cafe\u0301 ﬁn… Übergröße\nneu"]),
    ],
)
def test_a_words_subwords_spell_it_and_no_more_in_any_script(word, texts):
    tokenizer = network_of(real_checkpoint("de"))._tokenizer
    passages = list(passages_of(*found(word, texts)))
    assert passages
    for text, ((start, end),) in passages:
        own = [(first, last) for first, last in tokenizer.encode(text).offsets if first < end and last > start]
        assert text[own[0][0] : own[-1][1]].strip() == word


@pytest.mark.parametrize(("family", "layer"), [("Bert", 1), ("Bert", 4), ("DistilBert", 2), ("FNet", 2)])
def test_passages_of_any_length_are_read_together_as_they_are_alone(tmp_path, family, layer):
    checkpoint = open_pretrained(f"{write_tiny_encoder(tmp_path, family=family)}:{layer}", "")
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(["ab", "c", "def9"], size)) for size in random.integers(2, 20, 30)]
    passages = [Passage(text, [(0, text.index(" ")), (text.rindex(" ") + 1, len(text))]) for text in texts]
    assert unit(network_of(checkpoint).vectors(passages)) == pytest.approx(plainly(checkpoint, passages), abs=1e-4)


@pytest.mark.parametrize("family", ["Longformer", "DebertaV2"])
def test_any_other_masked_language_model_reads_or_is_refused_before_it_is_taken(tmp_path, opened, family):
    try:
        taken = opened(write_tiny_encoder(tmp_path, family=family))
    except PolysemeError as error:
        assert "cannot be loaded" in str(error)
    else:
        assert np.linalg.norm(taken.read(*found("bank", BANKS)), axis=1) == pytest.approx(1, abs=1e-3)


def test_a_gpu_that_cannot_read_gives_way_to_the_processor(tmp_path, opened, monkeypatch):
    folder = write_tiny_encoder(tmp_path)
    monkeypatch.setattr("polyseme.encoders.pretrained.other_models.best_device", lambda: "cuda:99")
    assert opened(folder).read(*found("bank", BANKS)).any(axis=1).all()


def test_a_use_with_no_context_gets_zeros_and_one_among_junk_is_read(tiny, opened):
    readings = readings_of(opened(tiny), *found("bank", ["Bank.", f"the {'. ' * 3000}bank {'. ' * 3000}the"]))
    assert np.linalg.norm(readings, axis=1) == pytest.approx([0, 1])


def test_a_folders_id_pins_its_weights_and_holds_no_path(tiny, tmp_path, monkeypatch):
    first = open_pretrained(str(tiny), "").id
    assert first.startswith("tiny@sha256-") and first.endswith(":3")
    assert open_pretrained(str(write_tiny_encoder(tmp_path / "tiny", ["other"])), "").id != first
    assert choose_checkpoint(first, "").folder == tiny.resolve()
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "elsewhere"))
    with pytest.raises(EncoderMissingError, match="polyseme download FOLDER"):
        open_pretrained(first, "")


def test_what_is_no_whole_bert_is_refused_by_its_cause(tiny, tmp_path):
    def refusal(name):
        with pytest.raises(PolysemeError) as raised:
            open_pretrained(str(name), "")
        return str(raised.value)

    assert "layers 1 to 4" in refusal(f"{tiny}:5")
    assert "count from 1" in refusal(f"{tiny}:0")
    assert "no folder" in refusal(tmp_path / "absent")
    assert "not a BERT-like" in refusal(write_tiny_encoder(tmp_path / "gpt", family="GPT2"))

    pickled = write_tiny_encoder(tmp_path / "pickled")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    assert "model.safetensors" in refusal(pickled)

    config = write_tiny_encoder(tmp_path / "deeper", ["deeper"]) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 8}))
    assert "lacks some of its weights" in refusal(config.parent)

    config = write_tiny_encoder(tmp_path / "coded") / "config.json"
    (config.parent / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config.write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    assert "cannot be loaded" in refusal(config.parent)
    assert not (tmp_path / "ran").exists()


def test_without_the_extra_another_model_says_what_to_run(monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda _: None)
    with pytest.raises(PolysemeError, match=r"run\.py pretrained"):
        open_pretrained("google-bert/bert-base-uncased", "en")


def test_offline_the_demo_has_its_senses_and_tagging_names_the_download(demo, monkeypatch, tmp_path):
    cut_off_the_hub(monkeypatch, tmp_path)
    assert len(demo.senses("java")) > 1 and demo.disambiguate("java", "Volcanoes cover Java.", by="topics").any()
    with pytest.raises(PolysemeError, match=r"not on this machine.*`polyseme download`"):
        demo.disambiguate("java", "Volcanoes cover Java.")


def test_the_default_encoder_tags_offline_and_without_pytorch(encoder, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import polyseme\n"
    script += "sys.exit(int(polyseme.load().disambiguate('java', 'Volcanoes cover most of Java.').max() < 0.6))"
    assert subprocess.call([sys.executable, "-c", script]) == 0
