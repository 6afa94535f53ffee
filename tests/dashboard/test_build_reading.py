from playwright.sync_api import expect


def test_what_is_not_prose_is_read_once_that_is_ticked(visit, tmp_path):
    (file := tmp_path / "log.txt").write_text("2020-01-02 10:00:01 GET /index.html 200 512\n" * 20)
    page = visit("build")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stAlert")).to_contain_text("and not prose")
    page.get_by_test_id("stCheckbox").filter(has_text="prose").locator("label").first.click()
    expect(page.get_by_text("Checked: 20 documents")).to_be_visible()
