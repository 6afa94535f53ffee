"""`polyseme birae`, and the weights that it adds."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from polyseme.model import contents_of
from polyseme.senses.drafts import survey

pytest.importorskip("jax")

import generated
import polyseme
from polyseme.analysis.method.birae_path import follow, obstacle, project, sense_cosines
from polyseme.contents import open_contents
from polyseme.encoders.birae.encoder import PART, BiRae
from polyseme.encoders.birae.settings import PAPER, Settings
from polyseme.encoders.birae.trainer import Trainer
from polyseme.encoders.birae.weights import initial_weights, input_scale
from polyseme.errors import PolysemeError
from polyseme.storage.folder import publish_parts
from polyseme_pipelines.birae import run as pipeline
from polyseme_pipelines.birae.run import passages, sample_evenly
from polyseme_pipelines.cli import main

WORD = generated.TWO_SENSES
FISH, MUSIC = generated.sentence_about("fish"), generated.sentence_about("music")
# One shape of batch each, so that each compiles once.
VARIANT = ("--max-words", 30_000, "--epochs", 2, "--passage", 8, "--sample", 0, "--batch", 256)
PUBLISHED = ("--preset", "paper", "--dim", 8, "--max-words", 40, "--epochs", 30, "--passage", 8, "--batch", 24)


def train(corpus, folder, options):
    assert main([str(argument) for argument in ("birae", corpus, "--model", folder, *options)]) == 0
    return polyseme.load(folder)


def files_of(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def plain_folder(built_contents, tmp_path_factory):
    """With no text, so that new weights start no search for senses."""
    folder = shutil.copytree(built_contents.folder, tmp_path_factory.mktemp("plain") / "model")
    publish_parts(folder, {"corpus": None, "senses": None}, built_contents.trained.id)
    return folder


@pytest.fixture
def model_copy(plain_folder, tmp_path):
    return shutil.copytree(plain_folder, tmp_path / "model")


@pytest.fixture(scope="module")
def model(plain_folder, corpus_file, tmp_path_factory):
    return train(corpus_file, shutil.copytree(plain_folder, tmp_path_factory.mktemp("birae") / "model"), VARIANT)


@pytest.fixture(scope="module")
def contents(model):
    return contents_of(model)


@pytest.fixture(scope="module")
def published(plain_folder, corpus_file, tmp_path_factory):
    return train(corpus_file, shutil.copytree(plain_folder, tmp_path_factory.mktemp("birae") / "model"), PUBLISHED)


def test_in_a_model_with_text_new_weights_read_the_uses_anew(contents, built_folder, tmp_path, executor, monkeypatch):
    def add_the_trained_weights(into, *_):
        into.save_part(PART, contents.parts[PART])
        return contents.parts[PART]

    monkeypatch.setattr(pipeline, "add_birae", add_the_trained_weights)
    monkeypatch.setattr(survey, "LEAST_USES", 1200)
    trained = train("unread.txt", shutil.copytree(built_folder, tmp_path / "model"), ())
    assert contents_of(trained).parts["senses"].info["reader"] == {"kind": "Bi-RAE", "borrowed_from": ""}
    assert contents_of(trained).problems == []
    assert trained.disambiguate(WORD, FISH).sum() == pytest.approx(1)


def test_training_lowers_the_loss_and_leaves_the_rest_of_the_model(model, published, plain_folder):
    for trained in (model, published):
        curve, files = contents_of(trained).parts[PART].info["curve"], files_of(trained.folder)
        assert np.mean(curve[-10:]) < 0.95 * np.mean(curve[:10])
        changed = {path.parts[0] for path, _ in files.items() ^ files_of(plain_folder).items()}
        assert changed - {".polyseme-lock"} == {"manifest.json", "added-birae-1"}


def test_the_trained_guess_makes_hidden_words_likelier_than_the_untrained_one(contents):
    encoder, vocabulary = contents.birae, contents.trained.vocabulary
    untrained = encoder.weights | initial_weights(encoder.settings, np.zeros((0, encoder.dim)))
    sentences = next(generated.documents(seed=1))["text"].split(". ")

    def log_likelihood(encoder):
        logs = []
        for sentence in sentences:
            context = contents.context(sentence.split()[3], sentence)
            word = vocabulary.id(context.word)
            scores = (
                encoder.resting(slice(None)) @ encoder.guesses(np.array([word]), encoder.windows(context)[:1])[0][0]
            )
            scores /= input_scale(encoder.dim)
            logs.append(scores[word] - np.logaddexp.reduce(scores))
        return np.mean(logs)

    assert log_likelihood(encoder) > log_likelihood(BiRae(encoder.settings, untrained, contents.trained)) + 0.2


def test_the_context_picks_the_sense(model):
    for sentence, near, far in ((FISH, "fishab", "musicab"), (MUSIC, "musicab", "fishab")):
        assert model.similarity(WORD, near, sentence, metric="birae") > 0.2 + model.similarity(
            WORD, far, sentence, metric="birae"
        )


def test_unusual_contexts(model, contents):
    def vector(text):
        return model.vector(WORD, text, metric="birae")

    for nothing in ("", "?!", WORD, f"zzz {WORD} qqq"):
        np.testing.assert_allclose(vector(nothing), model.vector(WORD, metric="global"), atol=1e-6)
    np.testing.assert_array_equal(vector(FISH.upper().replace(" ", " zzz ")), vector(FISH))
    fish = model.vector("fishab", metric="global")
    for text in (f"{WORD} fishac fishad", f"fishac fishad {WORD}", "fishac fishad", " ".join([FISH] * 1000)):
        assert np.linalg.norm(vector(text)) == pytest.approx(1)
        assert vector(text) @ fish > vector("") @ fish
    assert not contents.birae.vectors([contents.context("zzz", FISH)]).any()


def test_only_words_within_reach_are_read(contents):
    near = " ".join(["fishab"] * 7 + [WORD] + ["fishac"] * 7)
    vectors = contents.birae.vectors([contents.context(WORD, t) for t in (near, f"lawaa {near} {'lawab ' * 5000}")])
    np.testing.assert_allclose(*vectors, atol=1e-6)


def test_many_contexts_at_once_equal_each_alone(contents):
    texts = [FISH, "", f"{MUSIC} {FISH}", "fishab", f"lawaa {WORD}"]
    contexts = [contents.context(word, text) for text in texts for word in (WORD, "zzz", "fishab")]
    alone = np.concatenate([contents.birae.vectors([context]) for context in contexts])
    np.testing.assert_allclose(contents.birae.vectors(contexts * 30), np.tile(alone, (30, 1)), atol=1e-5)
    assert contents.birae.vectors([]).shape == (0, 24)


def test_using_the_weights_loads_no_jax(model):
    script = (
        "import sys, polyseme, polyseme.analysis.method.birae_path\n"
        f"polyseme.load(sys.argv[1]).vector({WORD!r}, {FISH!r}, metric='birae')\n"
        "assert not {'jax', 'optax', 'scipy', 'numba'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, model.folder], check=True)


def test_a_refresh_does_not_change_the_codes(model, tmp_path, run):
    folder = shutil.copytree(model.folder, tmp_path / "model")
    assert run("refresh", folder, "--no-centre", "--no-map")[0] == 0
    refreshed = polyseme.load(folder)
    assert not contents_of(refreshed).is_stale(PART)
    np.testing.assert_array_equal(*(each.vector(WORD, FISH, metric="birae") for each in (model, refreshed)))


def test_a_path_follows_the_sentences_among_the_senses(model, contents):
    encoder = contents.birae
    senses = [replace(model.senses(WORD)[0], vector=model.vector(word)) for word in ("fishab", "musicab")]
    contexts = [contents.context(WORD, text) for text in (FISH, FISH, MUSIC, MUSIC)]
    steps = follow(encoder, WORD, contexts)
    np.testing.assert_allclose(steps[0].vector, encoder.vectors(contexts[:1])[0], atol=1e-6)
    assert steps[2].turn > steps[1].turn > 0
    assert [step.neighbours[0][:4] for step in steps[1::2]] == ["fish", "musi"]
    nearest = sense_cosines(encoder, senses, [step.vector for step in steps]).argmax(1)
    assert nearest[1::2].tolist() == [0, 1]
    plane = project(encoder, WORD, senses, steps)
    assert np.linalg.norm(plane.path[[2, 4], None] - plane.senses, axis=2).argmin(1).tolist() == [0, 1]


def test_an_influence_is_the_turn_without_the_word(model, contents):
    words = ["zzz", *FISH.split()]
    (step,) = follow(contents.birae, WORD, [contents.context(WORD, " ".join(words))])
    assert list(step.influences) == [1, 2, 4, 5]
    for place, angle in step.influences.items():
        without = model.vector(WORD, " ".join(words[:place] + words[place + 1 :]), metric="birae")
        assert np.cos(np.radians(angle)) == pytest.approx(step.vector @ without, abs=1e-5)


@pytest.mark.parametrize(("text", "reason"), [("…", "no words"), ("fishab", "not contain"), ("zz bass", "no known")])
def test_a_sentence_that_cannot_move_the_word_says_why(contents, text, reason):
    assert reason in obstacle(contents.birae, contents.context(WORD, text))


def test_the_published_form_has_its_own_words(published):
    contents = contents_of(published)
    encoder, vocabulary = contents.birae, contents.trained.vocabulary
    known = encoder.knows(np.arange(len(vocabulary)))
    first, second, *_ = vocabulary.spell(np.flatnonzero(known))
    evolved = encoder.weights["senses"][0]
    assert not np.allclose(evolved, initial_weights(encoder.settings, np.zeros((known.sum(), 1)))["senses"][0])
    np.testing.assert_allclose(published.vector(first, metric="birae"), evolved / np.linalg.norm(evolved), atol=1e-6)
    steps = follow(encoder, first, [contents.context(first, f"{second} {first}")])
    plane = project(encoder, first, published.senses(first), steps)
    assert plane.path.shape == (2, 2)
    assert np.isfinite(plane.senses).all()
    with pytest.raises(PolysemeError, match="was not in the text"):
        follow(encoder, vocabulary.words[known.argmin()], [])


@pytest.fixture
def stopped(plain_folder, corpus_file, made_once, tmp_path, monkeypatch, run):
    """A model whose training was interrupted in the middle of an epoch."""
    step = Trainer._step

    def interrupted(trainer, *arguments):
        if len(trainer.losses) == 7:
            raise KeyboardInterrupt
        return step(trainer, *arguments)

    def stop(folder):
        with monkeypatch.context() as patch:
            patch.setattr(Trainer, "_step", interrupted)
            patch.setattr(pipeline, "SECONDS_BETWEEN_CHECKPOINTS", 0)
            assert run("birae", corpus_file, "--model", shutil.copytree(plain_folder, folder), *PUBLISHED)[0] != 0
        assert PART not in open_contents(folder).parts

    return shutil.copytree(made_once("stopped-birae/model", stop), tmp_path / "model")


def test_a_resumed_run_gives_the_same_model(stopped, published, corpus_file, run):
    status, _, errors = run("birae", corpus_file, "--model", stopped, *PUBLISHED)
    assert status == 0
    assert "Resuming after step 7 " in errors
    assert files_of(stopped) == files_of(published.folder)


def test_a_checkpoint_of_other_text_is_not_resumed(stopped, tmp_path, run):
    # The same words in another order, so that only the checkpoint's key can tell.
    sentences = next(generated.documents())["text"].split(". ")
    (text := tmp_path / "other.txt").write_text(". ".join([sentences[1], sentences[0], *sentences[2:]]))
    assert "starts afresh" in run("birae", text, "--model", stopped, *PUBLISHED)[2]
    assert PART in open_contents(stopped).parts


def test_a_damaged_checkpoint_is_not_resumed(stopped, published, corpus_file, run):
    file = stopped / "birae-checkpoint.npz"
    file.write_bytes(file.read_bytes()[:1000])
    assert "is damaged" in run("birae", corpus_file, "--model", stopped, *PUBLISHED)[2]
    assert files_of(stopped) == files_of(published.folder)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Nothing known here. Bass.", (), "two words that the model knows"),
        (FISH, ("--epochs", 0), "--epochs must be between"),
        (FISH, ("--learning-rate", "nan"), "--learning-rate must be between"),
        (FISH, ("--dim", 50), "--dim needs"),
        (FISH, ("--start", "random"), "--preset paper"),
        (FISH, ("--passage", 1), "no context"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(model_copy, tmp_path, run, text, options, message):
    (file := tmp_path / "text.txt").write_text(text)
    before = files_of(model_copy)
    status, _, errors = run("birae", file, "--model", model_copy, *options)
    assert status == 1
    assert message in errors.splitlines()[-1]
    assert files_of(model_copy) == before


def test_a_model_without_weights_says_how_to_add_them(built_model):
    with pytest.raises(PolysemeError, match="polyseme birae"):
        built_model.similarity(WORD, WORD, FISH, MUSIC, metric="birae")


def test_weights_that_do_not_fit_are_named(contents):
    part = contents.parts[PART]
    other_settings = part.info | {"settings": {"heads": 2}}
    for damaged in (replace(part, arrays={}), replace(part, info={}), replace(part, info=other_settings)):
        with pytest.raises(PolysemeError, match="do not fit"):
            BiRae.from_part(damaged, contents.trained)


def test_long_sentences_are_cut_and_every_other_text_runs_on(built_contents):
    def lengths(texts, settings):
        return [len(passage) for passage in passages(texts, built_contents.trained.vocabulary, settings)]

    assert lengths(["Fishab zzz fishac. " + "Bass " * 5000], PAPER) == [2, *[96] * 52, 8]
    assert lengths([f"{FISH}. Bass fishab."] * 2, Settings()) == [5, 2, 7]


def test_reading_stops_at_the_limit(published):
    assert 40 <= contents_of(published).parts[PART].info["words"] < 48


def test_the_default_similarity_takes_in_the_variant_but_not_the_published_form(model, published, built_model):
    plain = built_model.vector(WORD, FISH)
    summed = plain + model.vector(WORD, FISH, metric="birae")
    np.testing.assert_allclose(model.vector(WORD, FISH), summed / np.linalg.norm(summed), atol=1e-6)
    np.testing.assert_allclose(model.vector(WORD), built_model.vector(WORD), atol=1e-6)
    np.testing.assert_array_equal(published.vector(WORD, FISH), plain)


@pytest.mark.parametrize("words", [1, 500, 5000, 10**6])
def test_a_long_text_is_sampled_from_end_to_end(words):
    lengths = np.random.default_rng(0).integers(2, 20, 4000)
    kept, total = sample_evenly((np.full(length, number) for number, length in enumerate(lengths)), words)
    numbers = [passage[0] for passage in kept]
    assert total == lengths.sum() and numbers == sorted(set(numbers))
    assert min(words, total) <= sum(map(len, kept)) < words + 20
    assert np.ptp(np.bincount(np.array(numbers) // 400, minlength=10)) <= 3
