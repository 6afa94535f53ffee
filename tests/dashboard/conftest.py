from contextlib import ExitStack
from importlib.resources import files

import pytest
import streamlit as st
from streamlit import config
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

import browsing
from polyseme_pipelines.running.serving import MODEL_VARIABLE

VIEWPORT = {"width": 1440, "height": 1000}


@pytest.fixture(scope="session")
def models_folder(tmp_path_factory):
    """The server's folder of models. One that is copied in as NAME opens with `?model=NAME`."""
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="session")
def server(models_folder):
    with browsing.serving(models_folder) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    if not browsing.chromium_path():
        pytest.skip("needs Chromium on PATH")
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def window(browser):
    """Each tab is a visitor of its own. They share the browser's cache, which saves most of the loading."""
    with browser.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(browsing.PATIENCE)
        yield context


@pytest.fixture(scope="session")
def spare_tabs():
    """Blank tabs that earlier tests have used. They have compiled the scripts, and so load in a third of the time."""
    return []


def blank(page):
    """Ends the tab's visit, and makes it like a new one."""
    page.goto("about:blank")
    page.set_viewport_size(VIEWPORT)
    page.mouse.move(0, 0)
    tools = page.context.new_cdp_session(page)
    tools.send("Page.resetNavigationHistory")
    tools.detach()
    return page


@pytest.fixture
def visit(window, spare_tabs, server):
    """`visit("word?word=java")` is a new visitor's page, once drawn.

    The test fails if a page ends on a traceback, or asks any other origin for anything.
    """
    pages, foreign, listening = [], [], ExitStack()

    def visit(path="", address=server):
        page = spare_tabs.pop() if spare_tabs else window.new_page()
        own = (f"{address}/", f"blob:{address}/", f"{address.replace('http', 'ws')}/", "data:", "file:")

        def check(sent):
            if not sent.url.startswith(own):
                foreign.append(sent.url)

        for event in ("request", "websocket"):
            page.on(event, check)
            listening.callback(page.remove_listener, event, check)
        pages.append(page)
        page.goto(f"{address}/{path}")
        browsing.settle(page)
        return page

    with listening:
        yield visit
        tracebacks = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    spare_tabs += map(blank, reversed(pages))
    assert not tracebacks
    assert not foreign


@pytest.fixture
def open_page(monkeypatch, tmp_path):
    """`open_page("word", folder, word="bass")` runs a page with no browser, as if served on `host`."""
    # Each test would search every installed package for components, of which the dashboard uses none.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)

    def open_page(name, folder=None, host="127.0.0.1", **parameters):
        monkeypatch.setenv(MODEL_VARIABLE, str(folder or ""))
        monkeypatch.setenv("POLYSEME_MODELS", str(tmp_path / "models"))
        config.set_option("server.address", host)
        app = AppTest.from_file(str(files("polyseme_dashboard") / "app.py"), default_timeout=60)
        app.switch_page(f"app_pages/{name}.py")
        app.query_params.update(parameters)
        app.run()
        assert not app.exception
        return app

    # As on the server, no script is searched for magic, and no run ends with a full collection of garbage.
    as_served = {"runner.magicEnabled": False, "runner.postScriptGC": False}
    before = {option: st.get_option(option) for option in (*as_served, "server.address")}
    for option, value in as_served.items():
        config.set_option(option, value)
    yield open_page
    for option, value in before.items():
        config.set_option(option, value)
