"""The encoder on the pages: reading a word, “Read closely”, and doing without it."""

import shutil
import threading

import pytest
from playwright.sync_api import expect

import browsing
import polyseme
from polyseme.analysis.word.polysemous import ranking_table
from polyseme.contents import open_contents
from polyseme.encoders.pretrained import checkpoint, hub
from polyseme.storage.folder import Part, publish_parts
from polyseme_dashboard.components.word import close_reading
from pretrained import cut_off_the_hub


def buttons(app):
    return [button.label for button in app.button]


def test_afford_is_read_closely_and_stays_so(visit, encoder, example_folder, models_folder):
    folder = shutil.copytree(example_folder, models_folder / "closely")
    page = visit("word?model=closely&word=afford")
    expect(page.get_by_role("heading", name="afford")).to_be_visible()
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
    sparing, providing = "We cannot afford another war.", "These forts afford protection to our trade."
    assert len(set(model.disambiguate_many("afford", [sparing, providing]).argmax(axis=1))) == 2


def test_a_read_only_visitor_cannot_start_it(open_page, built_folder):
    assert "Read closely" in buttons(open_page("word", built_folder, word="bass"))
    assert "Read closely" not in buttons(open_page("word", built_folder, "0.0.0.0", word="bass"))


def test_with_no_network_the_dialog_says_what_to_run(open_page, built_folder, monkeypatch, tmp_path):
    cut_off_the_hub(monkeypatch, tmp_path)
    app = open_page("word", built_folder, word="bass")
    assert "**Read closely** does better" in browsing.shown(app)
    next(button for button in app.button if button.label == "Read closely").click().run()
    assert "polyseme download" in browsing.shown(app)
    assert "Read" not in buttons(app)


def test_a_download_is_offered_with_its_size_and_can_be_cancelled(open_page, model_copy, monkeypatch):
    download, begun = hub.Download(checkpoint.ENGLISH, {"model.safetensors": 438_000_000}), threading.Event()

    def fetch(_, display):
        with display("Downloading it", download.size) as update:
            while True:
                update(download.size // 4)
                begun.set()
                threading.Event().wait(0.01)

    for module in (hub.__name__, "polyseme_dashboard.components.word.close_reading"):
        monkeypatch.setattr(f"{module}.needed_download", lambda _: download)
    monkeypatch.setattr(hub.Download, "fetch", fetch)
    app = open_page("word", model_copy, word="bass")
    next(button for button in app.button if button.label == "Read closely").click().run()
    assert "438 MB" in browsing.shown(app)
    assert "Download and read" in buttons(app)
    assert not begun.is_set()

    model = open_contents(model_copy.resolve())
    close_reading.start_reading(model, "bass", "pretrained", None, agreed=True)
    reading = close_reading.reading_of(model, "bass")
    assert begun.wait(10)
    assert [(bar.proto.text, bar.value) for bar in app.run().get("progress")] == [("Downloading it", 25)]
    next(button for button in app.button if button.label == "Cancel").click().run()
    reading.join()
    assert "was cancelled" in browsing.shown(app) + browsing.shown(app.run())
    assert not model.current().method.entry(model.query("bass"))


def test_a_word_is_read_when_it_is_first_opened_and_holds_up_no_other(visit, read_example_folder, models_folder):
    shutil.copytree(read_example_folder, models_folder / "unread")
    page = visit("word?model=unread&word=volcano")
    expect(page.get_by_role("heading", name="volcano too few uses")).to_be_visible()
    page.goto(page.url.replace("volcano", "spirit"))
    expect(page.get_by_text("Reading the uses")).to_be_visible(timeout=60_000)
    expect(visit("word?model=unread&word=volcano").get_by_role("heading", name="volcano")).to_be_visible()
    expect(page.locator("article.ps-sense").first).to_be_visible(timeout=240_000)
    expect(page.get_by_text("Reading the uses")).to_have_count(0)


def test_the_saved_senses_show_while_a_common_words_other_lines_are_read(visit, read_example_folder, models_folder):
    model = open_contents(shutil.copytree(read_example_folder, models_folder / "uncounted"))
    word = ranking_table(model)["word"][0]
    page, note = visit("word?model=uncounted&word=volcano"), "These shares are from a sample"
    page.goto(page.url.replace("volcano", word))
    expect(page.get_by_text(note)).to_be_visible(timeout=60_000)
    expect(page.locator("article.ps-sense").first).to_be_visible()
    expect(page.get_by_role("button", name="Rename or merge")).to_be_visible(timeout=240_000)
    expect(page.get_by_text(note)).to_have_count(0)
    expect(page.locator(".ps-meanings")).to_have_count(1)


def test_discover_ranks_what_is_ready_and_says_what_is_left(open_page, model_copy):
    model = open_contents(model_copy)
    part = model.senses_part.part
    unfinished = Part(part.info | {"surveyed": False}, {name: array.copy() for name, array in part.arrays.items()})
    publish_parts(model_copy, {"senses": unfinished}, model.trained.id)
    shown = browsing.shown(open_page("discover", model_copy))
    assert f"Only the {len(model.senses_part.saved):,} commonest words are ranked" in shown and "bass" in shown


@pytest.mark.parametrize("page", ["discover", "word", "context", "map", "birae", "how_it_works", "results"])
def test_with_no_network_the_demos_pages_work(open_page, monkeypatch, tmp_path, page):
    cut_off_the_hub(monkeypatch, tmp_path)
    app = open_page(page)
    assert not app.warning and not app.exception
    assert ("judged by their topics" in browsing.shown(app)) == (page == "context")
