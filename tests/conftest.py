import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import generated
import polyseme
from polyseme_pipelines.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpus and benchmarks in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    return generated.write_corpus(tmp_path_factory.mktemp("corpus") / "generated.jsonl")


@pytest.fixture(scope="session")
def built_folder(corpus_file, tmp_path_factory):
    """A model of the generated corpus, with no map. Never change it: `model_copy` is for that."""
    folder = tmp_path_factory.mktemp("built") / "model"
    options = [*generated.BUILD_OPTIONS, "--control", "--no-map", "--workers", "1"]
    assert main(["build", str(corpus_file), "--out", str(folder), *options]) == 0
    return folder


@pytest.fixture(scope="session")
def built_model(built_folder):
    return polyseme.load(built_folder)


@pytest.fixture
def model_copy(built_folder, tmp_path):
    return Path(shutil.copytree(built_folder, tmp_path / "model"))


@pytest.fixture(scope="session")
def demo():
    return polyseme.load()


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
