"""“Read closely”, from the button to a model that needs no PyTorch."""

import shutil
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

import browsing
import polyseme
from polyseme.contents import open_contents
from polyseme.encoders.pretrained import checkpoint, hub
from polyseme_pipelines.running import close_reading
from pretrained import real_encoder

WITHOUT_PYTORCH = """
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
import polyseme
model = polyseme.load(sys.argv[1])
print([sense.count for sense in model.senses("realize")], len(model.tag(["We realize that it is late."], ["realize"])))
"""


def buttons(app):
    return [button.label for button in app.button]


def test_realize_is_read_closely_and_stays_so_without_pytorch(visit, example_folder, models_folder):
    real_encoder("en")
    folder = shutil.copytree(example_folder, models_folder / "closely")
    page = visit("word?model=closely&word=realize")
    expect(page.get_by_role("heading", name="realize 1 sense")).to_be_visible()
    page.get_by_role("button", name="Read closely").click()
    page.get_by_role("dialog").get_by_role("button", name="Read", exact=True).click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(visit("word?model=closely&word=interest").get_by_role("heading", name="interest")).to_be_visible()
    page.reload()
    expect(page.get_by_text("from its reading by sentence-transformers/all-mpnet-base-v2")).to_be_visible(
        timeout=240_000
    )
    browsing.settle(page)

    model = polyseme.load(folder)
    knowing, achieving = "We all realize that the task is hard.", "Together we can realize this great dream."
    assert len(set(model.disambiguate_many("realize", [knowing, achieving]).argmax(axis=1))) == 2
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_PYTORCH, folder], text=True)
    assert printed.strip() == f"{[sense.count for sense in model.senses('realize')]} 1"


def test_a_read_only_visitor_cannot_start_it(open_page, built_folder):
    assert "Read closely" in buttons(open_page("word", built_folder, word="bass"))
    assert "Read closely" not in buttons(open_page("word", built_folder, "0.0.0.0", word="bass"))


def test_without_the_extra_the_page_says_what_to_run(open_page, built_folder, monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda _: None)
    app = open_page("word", built_folder, word="bass")
    assert "**Read closely** does better" in browsing.shown(app)
    next(button for button in app.button if button.label == "Read closely").click().run()
    assert "run.py pretrained" in browsing.shown(app)
    assert "Read" not in buttons(app)


def test_a_download_is_offered_with_its_size_and_can_be_cancelled(open_page, model_copy, monkeypatch):
    pytest.importorskip("huggingface_hub")
    download, begun = hub.Download(checkpoint.ENGLISH, {"model.safetensors": 438_000_000}), threading.Event()

    def fetch(_, progress):
        while True:
            progress(5_000_000, download.size)
            begun.set()
            threading.Event().wait(0.01)

    monkeypatch.setattr("polyseme_dashboard.components.word.close_reading.needed_download", lambda _: download)
    monkeypatch.setattr(hub.Download, "fetch", fetch)
    app = open_page("word", model_copy, word="bass")
    next(button for button in app.button if button.label == "Read closely").click().run()
    assert "438 MB" in browsing.shown(app)
    assert "Download and read" in buttons(app)
    assert not begun.is_set()

    model = open_contents(model_copy.resolve())
    close_reading.start_reading(model, "bass", "pretrained", None, download)
    assert begun.wait(10)
    assert "5 of 438 MB" in app.run().get("progress")[0].proto.text
    next(button for button in app.button if button.label == "Cancel").click().run()
    with close_reading._turn:
        pass
    assert "was cancelled" in browsing.shown(app) + browsing.shown(app.run())
    assert not model.current().method.entry(model.query("bass"))
