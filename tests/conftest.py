import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import generated
import in_process
import polyseme
import pretrained
from polyseme.model import contents_of
from polyseme.senses.dictionary.sources import installed_wordnet
from polyseme.senses.drafts import survey
from polyseme_pipelines.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_configure():
    # The workers, and every program that a test starts, inherit these.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))


def pytest_xdist_auto_num_workers(config):
    """Two for a folder of tests, and none for named files, which take less time than starting them."""
    return 2 if any(Path(argument).is_dir() for argument in config.args) else 0


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests, and the servers that they start, out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """`made_once(name, make)` is a path that the first worker to need it has made, by `make(path)`."""
    own = tmp_path_factory.getbasetemp()

    def made_once(name, make):
        path = (own if worker_id == "master" else own.parent) / "made-once" / name
        with FileLock(path.with_name(f"{path.name}.lock")):
            if not path.exists():
                make(path)
        return path

    return made_once


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpus and benchmarks in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def corpus_file(made_once):
    return made_once("corpus/generated.jsonl", generated.write_corpus)


@pytest.fixture(scope="session")
def small_corpus(made_once):
    return made_once("small/small.jsonl", lambda file: generated.write_corpus(file, 48))


@pytest.fixture
def executor(monkeypatch):
    """Makes this test's builds small, and runs their tasks in its own process."""
    pytest.importorskip("numba")
    return in_process.take_over_builds(monkeypatch)


@pytest.fixture(scope="session")
def built_folder(corpus_file, made_once):
    """A model of the generated corpus, with no map. Never change it: `model_copy` is for that."""

    def build(folder):
        pytest.importorskip("numba")
        options = [*generated.BUILD_OPTIONS, "--control", "--no-map", "--workers", "1"]
        assert main(["build", str(corpus_file), "--out", str(folder), *options]) == 0

    return made_once("built/model", build)


@pytest.fixture(scope="session")
def encoder():
    """The default one, which the demo needs for tagging."""
    return pretrained.real_checkpoint("en")


@pytest.fixture(scope="session")
def wordnet(encoder):
    """With the encoder that reads its definitions."""
    return installed_wordnet() or pytest.skip("needs WordNet, from the extra `dictionary`")


@pytest.fixture(scope="session")
def example_folder(made_once):
    """The State of the Union model as it is built with no network, and so read by Bi-RAE. Never change it.

    It has no map. POLYSEME_TEST_EXAMPLE may name one that is built already.
    """

    def build(folder):
        pytest.importorskip("numba")
        with pytest.MonkeyPatch.context() as patch:
            pretrained.cut_off_the_hub(patch, folder.with_name("no-encoders"))
            # The commonest words' senses are saved, and the others' are found when they are asked for.
            patch.setattr(survey, "LEAST_USES", 1400)
            assert main(["example", "--out", str(folder), "--no-open", "--no-map"]) == 0

    given = os.environ.get("POLYSEME_TEST_EXAMPLE")
    return Path(given).absolute() if given else made_once("example/state-of-the-union", build)


@pytest.fixture(scope="session")
def read_example_folder(example_folder, encoder, made_once):
    """The same, with the default encoder. Never change it."""

    def refresh(folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(survey, "MOST_WORDS", 60)
            copy = shutil.copytree(example_folder, folder.with_name("unfinished"))
            assert main(["refresh", str(copy), "--encoder", "pretrained"]) == 0
        copy.rename(folder)

    return made_once("read-example/state-of-the-union", refresh)


@pytest.fixture(scope="session")
def built_model(built_folder):
    return polyseme.load(built_folder)


@pytest.fixture(scope="session")
def built_contents(built_model):
    return contents_of(built_model)


@pytest.fixture
def model_copy(built_folder, tmp_path):
    return Path(shutil.copytree(built_folder, tmp_path / "model"))


@pytest.fixture
def format_1_copy(tmp_path):
    """A model of the first format, with a control, a map, Bi-RAE and a user's names."""
    return Path(shutil.copytree(Path(__file__).with_name("storage") / "format-1", tmp_path / "format-1"))


@pytest.fixture(scope="session")
def demo():
    return polyseme.load()


@pytest.fixture(scope="session")
def demo_contents(demo):
    return contents_of(demo)


@pytest.fixture
def run(capsys):
    """Runs `polyseme` with these arguments, and returns its status, standard output and standard error."""

    def run(*arguments):
        capsys.readouterr()
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.fixture
def write_wordnet(tmp_path):
    """Takes the synsets of each lemma by part of speech, and writes them in WordNet's layout."""

    def write(**lemmas):
        (folder := tmp_path / "wordnet").mkdir()
        for part in ("noun", "verb", "adj", "adv"):
            rows = [
                f"{lemma} {part[0]} {len(synsets)} 1 @ {len(synsets)} 0 {' '.join(f'{n:08d}' for n in synsets)}  \n"
                for lemma, synsets in lemmas.get(part, {}).items()
            ]
            (folder / f"index.{part}").write_text("  1 A licence stands here.\n" + "".join(rows))
        return folder

    return write
