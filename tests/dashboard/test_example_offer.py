"""Where the demo has no text, one button builds the example and opens the same view on it."""

import json
import os
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import generated
from browsing import PATIENCE, serving, settle, shown
from polyseme.errors import PolysemeError
from polyseme_pipelines.build.example import NAME
from polyseme_pipelines.jobs import job as jobs
from polyseme_pipelines.jobs.job import example_job, list_jobs, start_example

BUILD, OPEN = "Build the example and open this on it", "Open this on the example"
VIEWS = [("word", {"section": section}) for section in ("lines", "uses", "timeline")]
VIEWS += [("annotate", {}), ("compare", {})]

# It stands in for the package of the addresses, and holds the build back until the test lets it go on.
FAKE_SOURCE = """
import pathlib, time, pandas
def load(full):
    here = pathlib.Path(__file__).parent
    while not (here / "go").exists():
        time.sleep(0.1)
    return pandas.read_json(here / "addresses.json")
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The folder of a few made-up addresses, which every process that the test starts takes for the real ones."""
    pytest.importorskip("numba")
    (folder := tmp_path / "source").mkdir()
    (folder / "sotu.py").write_text(FAKE_SOURCE)
    names = ["source_url", "sotu_type", "president_full", "year", "date", "party"]
    pd.DataFrame(generated.documents(5))[["text"]].assign(**dict.fromkeys(names, "x")).to_json(
        folder / "addresses.json"
    )
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-encoders"))
    yield folder
    stop(example_job(tmp_path / "models"))


def stop(job):
    job.cancel()
    while job.is_running:
        time.sleep(0.05)


def offers(app):
    return [button.label for button in app.button if "example" in button.label]


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def test_one_click_builds_it_and_opens_the_same_view_in_every_tab_that_waits(visit, source, tmp_path):
    with serving(tmp_path / "models") as address:
        page = visit("word?word=bass&section=lines&sort=left&sense=1&by=topics", address)
        late = visit("word?word=java&section=lines", address)
        page.get_by_role("button", name=BUILD).dblclick()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        late.get_by_role("button", name=BUILD).click()
        expect(late.get_by_role("button", name="Cancel")).to_be_visible()
        (source / "go").touch()

        expect(late.get_by_text("The addresses never use “java”")).to_be_visible(timeout=5 * PATIENCE)
        stop(example_job(tmp_path / "models"))
        expect(late.locator(".ps-kwic").first).to_be_visible()
        assert query(late) == {"model": NAME, "section": "lines"}
        expect(page.locator(".ps-kwic mark").first).to_have_text(re.compile("bass", re.IGNORECASE))
        assert query(page) == {"model": NAME, "word": "bass", "section": "lines", "sort": "left"}

        page.go_back()
        expect(page.get_by_role("button", name=OPEN)).to_be_visible()
        settle(page)
        assert "model" not in query(page)
        page.get_by_role("button", name=OPEN).click()
        expect(page.locator(".ps-kwic").first).to_be_visible()


def test_two_requests_at_once_start_one_build_and_a_cancelled_one_starts_again(source, tmp_path, monkeypatch):
    started, start = [], jobs.start_detached
    monkeypatch.setattr(jobs, "start_detached", lambda *given: started.append(given) or start(*given))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(start_example, [tmp_path / "models"] * 2))
    (job,) = list_jobs(tmp_path / "models")
    assert (len(started), job.state, job.is_example) == (1, "running", True)
    stop(job)
    start_example(job.models)
    assert (len(started), job.state) == (2, "running")


def test_a_failed_build_says_why_and_can_be_tried_again(open_page, source, tmp_path):
    (source / "sotu.py").write_text("def load(full):\n    raise OSError('The disk is gone')")
    start_example(tmp_path / "models")
    while example_job(tmp_path / "models").is_running:
        time.sleep(0.05)
    app = open_page("word", section="lines")
    assert "The disk is gone" in app.error[0].value and offers(app) == [BUILD]
    app = open_page("build", job=NAME)
    assert "Resume" in [button.label for button in app.button] and "Change the settings" not in shown(app)


@pytest.mark.parametrize("taken_by", ["model", "build"])
def test_a_users_work_of_the_same_name_is_left_alone(source, built_folder, tmp_path, taken_by):
    job = example_job(tmp_path / "models")
    if taken_by == "model":
        shutil.copytree(built_folder, job.out)
    else:
        job.uploads.mkdir(parents=True)
        job.uploads.with_name("log.txt").touch()
        job.uploads.with_name("request.json").write_text(json.dumps({"inputs": ["mine.txt"]}))
    with pytest.raises(PolysemeError, match="another model or build has"):
        start_example(job.models)
    assert not (job.is_example or job.is_running)


@pytest.mark.parametrize(("page", "parameters"), VIEWS)
def test_each_view_that_needs_text_offers_it(open_page, page, parameters):
    assert offers(open_page(page, **parameters)) == [BUILD]


def test_a_read_only_server_names_the_command_instead(open_page, tmp_path):
    app = open_page("word", host="0.0.0.0", section="lines")
    assert not offers(app) and "polyseme example" in shown(app) and not (tmp_path / "models").exists()


def test_a_served_example_is_recognised_under_any_name(open_page, example_folder):
    assert offers(open_page("word", example_folder, model="demo", section="lines")) == [OPEN]
