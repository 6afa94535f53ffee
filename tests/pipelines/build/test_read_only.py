import os
import shutil
import sys
from pathlib import Path

import pytest

import polyseme
from polyseme.contents import open_contents


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not take its cache folder from the environment")
def test_a_read_only_installation_and_home_can_build(build, start, tmp_path):
    """Permissions do not bind root, but nobody can make a folder where a file lies."""
    installed = shutil.copytree(
        Path(polyseme.__file__).parent, tmp_path / "site" / "polyseme", ignore=shutil.ignore_patterns("__pycache__")
    )
    for package in installed.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    (scratch := tmp_path / "scratch").mkdir()
    process = start(
        *("-m", "polyseme_pipelines.cli", *build.arguments()),
        PYTHONPATH=os.pathsep.join([str(installed.parent), *sys.path]),
        TMPDIR=str(scratch),
        **dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(home)),
        **dict.fromkeys(("NUMBA_CACHE_DIR", "POLYSEME_CACHE"), ""),
    )
    assert process.wait() == 0, process.log.read_text()
    assert open_contents(build.out).has_text
    assert not list(scratch.iterdir())
