"""What a visitor can change, and who else sees it."""

import shutil

import psutil
import pytest

import generated
import polyseme
from polyseme.storage import arrays
from polyseme_pipelines.running.serving import READ_ONLY_VARIABLE

WORD = generated.TWO_SENSES


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def cards(app):
    return next(html.proto.body for html in app.get("html") if "<article" in html.proto.body)


def press(app, label):
    return next(button for button in app.button if button.label == label).click()


def edit(app, name="", merge=False):
    press(app, "Rename or merge").run()
    next(box for box in app.text_input if box.label.startswith("Sense 1")).set_value(name)
    for box in app.checkbox:
        box.set_value(merge)
    # AppTest runs the whole page where a browser runs only the dialogue, which must therefore be opened again.
    press(app, "Rename or merge")
    press(app, "Save").run()
    assert not app.exception


def test_on_loopback_names_and_merges_are_saved_with_a_users_model(open_page, model_copy):
    app = open_page("word", model_copy, word=WORD)
    edit(app, "my name", merge=True)
    assert [sense.label for sense in polyseme.load(model_copy).senses(WORD)] == ["my name"]
    assert "my name" in cards(open_page("word", model_copy, word=WORD))
    press(app.run(), "Undo all").run()
    assert len(polyseme.load(model_copy).senses(WORD)) == 1
    press(app, "Undo all")
    press(app, "Undo them").run()
    assert len(polyseme.load(model_copy).senses(WORD)) == 2


@pytest.mark.parametrize(("host", "read_only"), [("0.0.0.0", ""), (None, ""), ("127.0.0.1", "1")])
def test_otherwise_nothing_is_written_and_no_other_model_offered(
    open_page, model_copy, tmp_path, monkeypatch, host, read_only
):
    """`host` only sets Streamlit's option: nothing listens."""
    monkeypatch.setenv(READ_ONLY_VARIABLE, read_only)
    shutil.copytree(model_copy, tmp_path / "models" / "private")
    before = contents(tmp_path)
    app = open_page("word", model_copy, host, word=WORD, model="private")
    assert "not here" in app.warning[0].value and "Model" not in [menu.label for menu in app.selectbox]
    edit(app, "my name")
    assert "my name" in cards(app)
    assert "my name" not in cards(open_page("word", model_copy, host, word=WORD))
    assert contents(tmp_path) == before


def test_one_tab_does_not_erase_anothers_edit(open_page, model_copy):
    one, other = (open_page("word", model_copy, word=WORD) for _ in range(2))
    edit(one, "my name")
    press(other, "Split a sense").run()
    other.radio[0].set_value(polyseme.load(model_copy).senses(WORD)[1].id)
    press(other, "Split a sense")
    press(other, "Split").run()
    senses = polyseme.load(model_copy).senses(WORD)
    assert len(senses) == 3 and [sense.label for sense in senses if sense.named] == ["my name"]
    [button for button in other.button if button.label == "Undo"][-1].click().run()
    senses = polyseme.load(model_copy).senses(WORD)
    assert len(senses) == 3 and not any(sense.named for sense in senses)


def test_a_refreshed_model_is_opened_again(open_page, model_copy, run):
    app = open_page("word", model_copy, word=generated.ONE_SENSE, section="anchor")
    assert not any("*random*" in text.value for text in app.markdown)
    assert run("refresh", model_copy, "--anchors", "random", "--no-map")[0] == 0
    assert any("*random*" in text.value for text in app.run().markdown)


def test_a_visitor_can_leave_a_damaged_model(open_page, model_copy, tmp_path):
    broken = shutil.copytree(model_copy, tmp_path / "models" / "broken")
    (broken / "manifest.json").write_text("{")
    app = open_page("word", model_copy, model="broken")
    assert "damaged" in app.warning[0].value
    app.selectbox[0].select("model").run()
    assert cards(app) and not app.warning


def test_a_damaged_part_is_named_above_a_page_that_still_works(open_page, model_copy):
    next(model_copy.glob("added-control-*/real.npy")).unlink()
    app = open_page("word", model_copy)
    assert cards(app) and "real" in app.warning[0].value


def test_open_files_do_not_grow_with_the_models_opened(open_page, built_folder, tmp_path, monkeypatch):
    """Every array is mapped, as a large model's are, under the limit that macOS sets."""
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(arrays, "_SMALL_FILE", 0)
    for number in range(12):
        shutil.copytree(built_folder, tmp_path / "models" / f"m{number}")
    app, limits = open_page("word", built_folder), resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256 + psutil.Process().num_fds(), limits[1]))
    try:
        for number in range(12):
            app.query_params.update(model=f"m{number}", alignment="random.100.centred.1")
            assert cards(app.run()) and not app.warning and not app.exception
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
