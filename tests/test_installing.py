"""run.py's environment, and what the requirements ask for on each system."""

import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def script(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of run.py that has installed once, and the list of its calls to pip."""
    (tmp_path / "requirements.txt").write_text("nothing")
    run, calls, create = script(Path(shutil.copy(ROOT / "run.py", tmp_path))), [], venv.create
    monkeypatch.setattr(venv, "create", lambda folder, **options: create(folder, **options | {"with_pip": False}))
    monkeypatch.setattr(subprocess, "call", lambda command, **_: calls.append(command))
    run.install("requirements.txt")
    (run.ENVIRONMENT / "library").touch()
    return run, calls


def test_an_environment_of_this_python_is_kept(installed):
    run, calls = installed
    run.install("requirements.txt")
    assert len(calls) == 1
    assert (run.ENVIRONMENT / "library").exists()


def test_pytorch_is_asked_for_by_its_range_so_that_one_that_is_there_stays(installed):
    run, calls = installed
    assert run.install("requirements.txt", "pretrained") and not run.install("requirements.txt")
    assert calls[-1][-3:] == ["-r", "requirements.txt", "-e.[pretrained]"]


@pytest.mark.parametrize(
    ("typed", "extras", "passed_on"),
    [
        ("birae text --model m", ["birae"], "birae text --model m"),
        ("birae --help", [], "birae --help"),
        ("gensim build text", ["gensim"], "build text"),
        ("senses birae", [], "senses birae"),
    ],
)
def test_an_extra_is_installed_once_when_it_is_asked_for(installed, monkeypatch, typed, extras, passed_on):
    run, calls = installed
    monkeypatch.setattr(os, "execv", lambda program, command: calls.append(command))
    for _ in range(2):
        with contextlib.suppress(SystemExit):
            run.main(typed.split())
    assert [call[-1] for call in calls[1:] if "pip" in call] == [f"-e.[{extra}]" for extra in extras]
    assert not any("--no-deps" in call for call in calls[1:])
    assert calls[-1] == [*run.POLYSEME, *passed_on.split()]


@pytest.mark.parametrize("keeps_bytecode", [True, False])
def test_modules_are_compiled_ahead_only_if_python_will_not_keep_them(installed, monkeypatch, keeps_bytecode):
    run, calls = installed
    monkeypatch.setattr(sys, "dont_write_bytecode", not keeps_bytecode)
    (run.ROOT / "requirements.txt").write_text("something new")
    run.install("requirements.txt")
    assert ("--no-compile" in calls[-1]) == keeps_bytecode and len(calls) == 2


def test_only_the_unused_data_of_wordnets_package_is_deleted(installed):
    run, _ = installed
    data = next(run.ENVIRONMENT.glob("**/site-packages")) / "wn" / "data"
    for name in ("wordnet-3.0", *run.UNUSED_DATA):
        (data / name).mkdir(parents=True)
    run.install("requirements.txt", "cluster")
    assert [folder.name for folder in data.iterdir()] == ["wordnet-3.0"]


def test_setting_up_goes_on_when_the_encoder_cannot_be_fetched(installed, monkeypatch, capsys):
    (run, _), started = installed, []
    (run.ROOT / "requirements.txt").write_text("something new")
    monkeypatch.setattr(
        subprocess, "call", lambda command, **_: int(command[-1] == "download") or started.append(command)
    )
    monkeypatch.setattr(os, "execv", lambda program, command: started.append(command))
    with contextlib.suppress(SystemExit):
        run.main(["app"])
    assert "Going on without the encoder" in capsys.readouterr().err and started[-1][-1] == "app"


@pytest.mark.parametrize(
    "fate", ["removed", pytest.param("another", marks=pytest.mark.skipif(os.name == "nt", reason="needs a shell"))]
)
def test_an_environment_of_another_python_is_replaced(installed, fate):
    run, calls = installed
    run.PYTHON.unlink()
    if fate == "another":
        run.PYTHON.write_text("#!/bin/sh\necho \"('3.10.0', '/usr')\"")
        run.PYTHON.chmod(0o755)
    run.install("requirements.txt")
    assert len(calls) == 2
    assert not (run.ENVIRONMENT / "library").exists()
    assert run.made_by_this_python()


def test_the_first_command_installs_no_extra_for_training():
    wheels = script(ROOT / ".ci" / "wheels.py")
    for system in wheels.SYSTEMS.values():
        first, tested = (
            {pin.name for pin in wheels.pins(ROOT / name, system, "3.12")}
            for name in ("requirements.txt", "requirements-dev.txt")
        )
        assert {"numba", "onnxruntime", "umap-learn", "wn"} <= first <= tested
        assert {"gensim", "jax", "optax"} <= tested - first


def test_each_system_gets_all_that_has_wheels_for_it():
    wheels = script(ROOT / ".ci" / "wheels.py")
    absent = {}
    for name, system in wheels.SYSTEMS.items():
        for python in wheels.PYTHONS:
            names = [pin.name for pin in wheels.pins(ROOT / "requirements-dev.txt", system, python)]
            assert len(names) == len(set(names))
            if missing := {"gensim", "jax", "numba", "numpy", "onnxruntime", "optax", "umap-learn"} - set(names):
                absent[name, python] = missing
    assert absent == {
        **{(name, "3.14"): {"gensim"} for name in ("linux", "windows")},
        **{(name, "3.14"): {"gensim", "onnxruntime"} for name in ("mac-apple-silicon", "macos-14")},
        ("mac-intel", "3.14"): {"gensim", "jax", "numba", "onnxruntime", "optax", "umap-learn"},
    }


def test_pytorch_comes_everywhere_but_on_intel_macs_and_brings_its_own_cuda():
    wheels = script(ROOT / ".ci" / "wheels.py")
    for name, system in wheels.SYSTEMS.items():
        names = {pin.name for pin in wheels.pins(ROOT / "requirements-dev.txt", system, "3.12")}
        assert names & {"torch", "transformers"} == (set() if name == "mac-intel" else {"torch", "transformers"})
        assert not any(one.startswith(("nvidia", "cuda")) for one in names)
        assert "torch" not in {pin.name for pin in wheels.pins(ROOT / "requirements.txt", system, "3.12")}
