"""In a browser: a tab stays open while its model is renamed or deleted, or the server is restarted."""

import shutil

from playwright.sync_api import expect

import browsing
import generated
import polyseme
from browsing import settle


def test_an_answer_follows_a_renamed_model_and_a_deleted_one_is_reported(visit, built_folder, models_folder):
    word = generated.TWO_SENSES
    polyseme.load(shutil.copytree(built_folder, models_folder / "taught")).define(word, {"fish": "", "music": ""})
    teaching, build = visit(f"annotate?model=taught&word={word}&step=teach"), visit("build")
    build.locator(".st-key-rename-taught button").first.click()
    build.get_by_role("textbox", name="New name").fill("retitled")
    build.get_by_role("button", name="Save").click()
    expect(build.get_by_role("link", name="retitled")).to_be_visible()

    teaching.locator(".st-key-answers button").first.click()
    expect(teaching.get_by_text("1 line taught")).to_be_visible()
    assert polyseme.load(models_folder / "retitled").annotations(word)["annotation"].tolist() == ["fish"]
    teaching.reload()
    expect(teaching.get_by_text("1 line taught")).to_be_visible()
    settle(teaching)

    build.locator(".st-key-delete-retitled button").first.click()
    build.get_by_role("button", name="Delete the model").click()
    expect(build.get_by_role("link", name="retitled")).to_have_count(0)
    teaching.locator(".st-key-answers button").first.click()
    expect(teaching.get_by_text("has been deleted or moved, so nothing was saved")).to_be_visible()


def test_after_a_restart_the_next_click_counts_and_lost_uploads_are_reported(visit, small_corpus, tmp_path):
    port = browsing.free_port()
    with browsing.serving(tmp_path, port=port) as address:
        uploading, naming, reading = (visit(path, address) for path in ("build", "build?round=2", "topics"))
        uploading.locator("input[type=file]").set_input_files(small_corpus)
        naming.get_by_text("Name a folder", exact=True).click()
        browsing.write(naming, "A folder or file", str(small_corpus))
        for page in (uploading, naming):
            page.get_by_role("textbox", name="Model name").fill("../outside")
    with browsing.serving(tmp_path, port=port):
        expect(uploading.get_by_text("Reload this page, and upload them again")).to_be_visible()
        for page in (naming, reading):
            expect(page.locator('[data-test-connection-state="CONNECTED"]')).to_be_attached()
            settle(page)
        naming.get_by_role("button", name="Start the build").click()
        expect(naming.get_by_text("A name starts with")).to_be_visible()
        reading.get_by_text("by topics", exact=True).click()
        reading.wait_for_url("**by=topics")
