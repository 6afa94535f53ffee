"""Every upload is copied into a folder that goes with the server, even if that is killed."""

from importlib.resources import files
from pathlib import Path

import pytest

from generated import TWO_SENSES
from polyseme.errors import PolysemeError
from polyseme_dashboard.components.build import inputs
from polyseme_pipelines.running.uploads import UploadFolder


@pytest.mark.parametrize(
    ("page", "parameters", "reader"),
    [
        ("dictionary", {"model": "demo"}, "polyseme_pipelines.dictionary.open_dictionary"),
        ("annotate", {"step": "coauthors"}, "polyseme_dashboard.components.annotation.coauthors.read_sheet"),
    ],
)
def test_an_upload_is_read_from_an_upload_folder_which_a_failure_removes(
    open_page, built_folder, encoder, monkeypatch, page, parameters, reader
):
    folders, read = [], {}

    def refuse(path, **_):
        read[path] = path.read_bytes()
        raise PolysemeError("It cannot be read.")

    app = open_page(page, built_folder, word=TWO_SENSES, words="bass", **parameters)
    monkeypatch.setattr(inputs, "UploadFolder", lambda: folders.append(UploadFolder()) or folders[-1])
    monkeypatch.setattr(reader, refuse)
    app.file_uploader[0].set_value(("mine.csv", b"private", "text/csv")).run()
    ((copy, content),) = read.items()
    assert (copy.parent, copy.suffix, content) == (Path(folders[0].name), ".csv", b"private")
    assert not copy.parent.exists() and not app.exception


def test_no_page_makes_a_temporary_folder_of_its_own():
    sources = list(Path(str(files("polyseme_dashboard"))).rglob("*.py"))
    assert sources
    assert [file.name for file in sources if "tempfile" in file.read_text(encoding="utf-8")] == []
