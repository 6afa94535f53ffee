"""Every name, flag and URL parameter that a release's docs show still works, unless CHANGELOG.md says otherwise."""

import json
from importlib.resources import files
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

import polyseme
from generated import sentence_about
from polyseme.contents import open_contents
from polyseme_pipelines.running.serving import MODEL_VARIABLE

FORMAT_1 = Path(__file__).with_name("storage") / "format-1"
FISHING, MUSIC = sentence_about("fish"), sentence_about("music")
STRATEGIES = "frequent paper paper-scaled paper-per-topic random random-shared monosemous variance list"
READING = "--encoding utf-8 --format jsonl --text-column text --header-row 1 --sheet 1 --documents auto"


@pytest.fixture(scope="module", params=["released", "built now"])
def model(request):
    return polyseme.load(path=FORMAT_1) if request.param == "released" else request.getfixturevalue("built_model")


@pytest.fixture
def succeeds(run):
    def succeeds(*arguments):
        pieces = [piece for one in arguments for piece in (one.split() if isinstance(one, str) else [one])]
        status, printed, said = run(*pieces)
        assert status == 0, said
        return printed

    return succeeds


def test_the_model(model):
    assert isinstance(model, polyseme.Model) and "Bass" in model
    assert model.disambiguate(word="bass", sentence=MUSIC).sum() == pytest.approx(1)
    assert model.disambiguate_many(word="bass", sentences=[MUSIC] * 3).shape == (3, 2)
    for metric, components in [("default", 0), ("global", 0), ("avgsimc", 2), ("maxsimc", 2)]:
        vector = model.vector(word="bass", context=MUSIC, metric=metric, components=components)
        words = {"word1": "bass", "word2": "bass", "context1": MUSIC, "context2": MUSIC}
        assert model.similarity(**words, metric=metric, components=components) == pytest.approx(vector @ vector, 1e-4)
    mixture = model.mixture(word="bass", components=2)
    assert len(mixture.means) == len(mixture.variances) == len(mixture.weights) == mixture.responsibilities.shape[1]
    assert list(model.polysemous(n=5, names=False))[:4] == ["word", "score", "senses", "count"]


def test_a_sense(model):
    senses = model.senses(word="Bass")
    sense = senses[0]
    assert isinstance(senses, list) and isinstance(sense, polyseme.Sense)
    assert (sense.word, len(sense.neighbours)) == ("bass", 10) and sense.count > 0
    assert sense.label and sense.topics and sense.topic_ids
    assert min(numbers := [sense.share, sense.support, sense.capitalised, sense.false_discovery_rate or 0]) >= 0
    assert max(numbers) <= 1
    assert np.linalg.norm(sense.vector) == pytest.approx(1, 1e-3)


def test_errors(model):
    with pytest.raises(polyseme.UnknownWordError) as raised:
        model.senses("basss")
    assert isinstance(raised.value, KeyError) and isinstance(raised.value, polyseme.PolysemeError)
    assert "bass" in raised.value.suggestions


@pytest.mark.parametrize("method", ["default", "avgc", "avg", "maxc", "global", "lda", "weighted-global"])
def test_document_features(model, method):
    features = polyseme.DocumentFeatures(model=model, method=method, components=0).fit_transform([FISHING, MUSIC])
    assert features.dtype == np.float32
    assert not np.allclose(*features)


def test_asking_commands(succeeds, model, tmp_path):
    given = ("--model", model.folder)
    fields = {"share", "topics", "neighbours", "label", "count", "support", "false_discovery_rate"}
    assert json.loads(succeeds("senses bass --json", *given))[0].keys() >= fields
    for names in ("--names", "--no-names"):
        assert len(json.loads(succeeds("polysemous 1 --json", names, *given))) == 1
    (file := tmp_path / "a.jsonl").write_text(json.dumps({"name": "A", "text": MUSIC}))
    header, row = succeeds("tag bass", file, READING, "--title-column name", *given).splitlines()
    assert header.startswith("document,start,end,before,word,after,sense,probability,label")
    assert row.startswith("0,16,20,musicab musicac ,bass,") and ",A" in row


@pytest.mark.parametrize(
    "options",
    [
        *(f"--format csv --table {table}" for table in ("senses", "polysemous", "topics", "anchors", "quality")),
        *(f"commonaa --format svg --figure {figure}" for figure in ("senses", "topics", "projection", "densities")),
        *(f"--top 1 --format {name}" for name in ("html", "latex", "word2vec", "word2vec-binary")),
        "--format csv --word-list words.txt",
    ],
)
def test_export(succeeds, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("bass")
    Path("old").touch()
    succeeds("export", options, "--out old --force --model", FORMAT_1)
    assert Path("old").stat().st_size > 30


@pytest.mark.parametrize("benchmark", ["scws", "20news", "mrpc", "wic", "coarsewsd"])
def test_evaluate_gets_as_far_as_its_files(run, format_1_copy, tmp_path, benchmark):
    status, _, said = run("evaluate", benchmark, tmp_path / "absent", "--model", format_1_copy, "--json", "--save")
    assert (status, "absent" in said) == (1, True)


@pytest.mark.parametrize("strategy", STRATEGIES.split())
def test_refresh(succeeds, format_1_copy, write_wordnet, tmp_path, strategy):
    words = open_contents(FORMAT_1).vocabulary.words
    (listed := tmp_path / "anchors.txt").write_text("\n".join(words))
    wordnet = write_wordnet(noun={word: [number] for number, word in enumerate(words)})
    more = ("--centre --anchor-list", listed) if strategy == "list" else ("--no-centre --wordnet", wordnet)
    succeeds("refresh", format_1_copy, "--anchors", strategy, "--anchor-count 60 --seed 3 --no-map", *more)
    anchoring = open_contents(format_1_copy).space.anchoring
    assert (anchoring.strategy, anchoring.count, anchoring.seed) == (strategy, 60, 3)


def test_build(succeeds, small_corpus, tmp_path):
    """The tests of the pipelines run these options; here each must arrive in the request."""
    pytest.importorskip("numba")
    training = {"tokeniser": "whitespace", "topics": 3, "threshold": 0.2, "passage_words": 9, "document_weight": 2}
    training |= {"lda": "gensim", "dim": 9, "epochs": 2, "architecture": "cbow", "window": 3, "learning_rate": 0.1}
    training |= {"sample": 0, "topic_sample": 0, "min_count": 2, "topic_min_count": 3, "trainer": "polyseme"}
    training |= {"seed": 4, "precision": "int4", "max_vectors": 900, "examples": 1}
    (listed := tmp_path / "anchors.txt").write_text("bass")
    options = [f"--{name.replace('_', '-')} {value}" for name, value in training.items()]
    options += [READING, "--title-column t --url-column u --group-by g --dry-run --preset paper --control --plant"]
    options += ["--credit c --anchors list --anchor-count 7 --wordnet n --workers 3 --scheduler s --work w"]
    for switches, on in (("--map --centre", True), ("--no-map --no-centre", False)):
        with mock.patch("polyseme_pipelines.build.run.build", return_value=None) as build:
            succeeds("build", small_corpus, "--out o", *options, switches, "--anchor-list", listed)
        (request,) = build.call_args.args
        assert request.training == training
        assert request.anchoring == {"strategy": "list", "count": 7, "centre": on, "words": ("bass",)}
        assert (request.map, request.workers, request.scheduler, request.credit) == (on, 3, "s", "c")
        assert request.dry_run and request.paper and request.control and request.plant
        assert (request.reading.url_column, request.reading.group_by, request.work) == ("u", "g", Path("w"))


@pytest.mark.parametrize(
    ("switches", "on"),
    [
        (
            "--start random --dim 8 --train-words --evolve --step-weights --unfold-each-parent "
            "--no-residual --no-predict --decay",
            True,
        ),
        (
            "--start global --fixed-words --no-evolve --no-step-weights --no-unfold-each-parent "
            "--residual --predict --no-decay",
            False,
        ),
    ],
)
def test_birae(succeeds, small_corpus, switches, on):
    pytest.importorskip("jax")
    numbers = {"heads": 2, "reconstruction": 0.5, "share": 0.5, "substitutes": 0.5, "passage": 8, "sample": 0}
    numbers |= {"epochs": 2, "learning_rate": 0.01, "batch": 256, "seed": 4}
    options = [f"--{name.replace('_', '-')} {value}" for name, value in numbers.items()]
    with mock.patch("polyseme_pipelines.birae.run.add_birae") as add:
        add.return_value.info = {"curve": [2, 1]}
        succeeds(
            "birae", small_corpus, "--preset paper --max-words 9", READING, switches, *options, "--model", FORMAT_1
        )
    *_, settings, most = add.call_args.args
    assert {name: getattr(settings, name) for name in numbers} == numbers
    assert (most, settings.evolve, settings.decay, settings.predict) == (9, on, on, not on)


@pytest.mark.parametrize("command", [("app", FORMAT_1, "--no-browser"), ("--browser",)])
def test_app(succeeds, command):
    with mock.patch("polyseme_pipelines.running.serving.serve") as serve:
        succeeds(*command, "--port 8600 --host 127.0.0.1 --read-only")
    given = [*serve.call_args.args, *serve.call_args.kwargs.values()]
    assert all(value in given for value in (8600, "127.0.0.1", True))


# For each page, links that each add one parameter to the one before.
LINKS = {
    "discover": {
        "least": "200",
        "no-names": "true",
        "topic": "1",
        "view": "contrast",
        "first": "3",
        "second": "2",
    },
    "word": {"word": "commonaa", "monosemous": "true", "components": "3", "beside": "fishab", "mixture": "true"},
    "context": {"word": "commonaa", "sentence": "fishab commonaa", "sentence2": "commonaa lawab", "word2": "lawab"},
    "topics": {"topic": "1", "alignment": "paper.60.raw.0"},
    "map": {"word": "commonaa", "topic": "2"},
    "anchors": {
        "strategies": "random",
        "count": "77",
        "centre": "false",
        "seed": "5",
        "words": "fishab",
        "view": "topics",
    },
    "birae": {"word": "commonaa"},
    "how_it_works": {"word": "commonaa", "model": "other"},
}
ON_THE_DEMO = {"results": {"benchmark": "mrpc"}, "discover": {"page": "2"}}


@pytest.fixture
def on_loopback():
    """Only there does the dashboard offer other models."""
    address = config.get_option("server.address")
    config.set_option("server.address", "127.0.0.1")
    yield
    config.set_option("server.address", address)


def shown(page, parameters):
    """All that the page says, draws and has selected."""
    app = AppTest.from_file(str(files("polyseme_dashboard") / "app.py"), default_timeout=300)
    app.switch_page(f"app_pages/{page}.py").query_params.update(parameters)
    app.run()
    assert not app.exception and not app.error
    assert app.query_params.keys() >= parameters.keys()
    return [str(getattr(node, "proto", "")) for node in app.main if node.type != "download_button"]


@pytest.mark.parametrize(
    ("folder", "page", "parameters"),
    [*((FORMAT_1, *link) for link in LINKS.items()), *(("", *link) for link in ON_THE_DEMO.items())],
    ids=[*LINKS, *(f"demo {page}" for page in ON_THE_DEMO)],
)
def test_each_url_parameter_changes_its_page(on_loopback, monkeypatch, format_1_copy, folder, page, parameters):
    monkeypatch.setenv(MODEL_VARIABLE, str(folder))
    monkeypatch.setenv("POLYSEME_MODELS", str(format_1_copy.rename(format_1_copy.with_name("other")).parent))
    before, link = shown(page, {}), {}
    assert shown(page, {}) == before
    for name, value in parameters.items():
        link[name] = value
        before, earlier = shown(page, link), before
        assert before != earlier, name
