from importlib.resources import files

import pytest
import streamlit as st
from streamlit import config
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

import browsing
from polyseme_pipelines.running.serving import MODEL_VARIABLE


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
    with browser.new_context(viewport={"width": 1440, "height": 1000}) as context:
        context.set_default_timeout(browsing.PATIENCE)
        yield context


@pytest.fixture
def visit(window, server):
    """`visit("word?word=java")` is a new visitor's page, once drawn.

    The test fails if a page ends on a traceback, or asks any other origin for anything.
    """
    pages, foreign = [], []

    def visit(path="", address=server):
        page = window.new_page()
        own = (f"{address}/", f"blob:{address}/", f"{address.replace('http', 'ws')}/", "data:", "file:")
        for event in ("request", "websocket"):
            page.on(event, lambda sent: None if sent.url.startswith(own) else foreign.append(sent.url))
        pages.append(page)
        page.goto(f"{address}/{path}")
        browsing.settle(page)
        return page

    yield visit
    tracebacks = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.close()
    assert not tracebacks
    assert not foreign


@pytest.fixture
def open_page(monkeypatch, tmp_path):
    """`open_page("word", folder, word="bass")` runs a page with no browser, as if served on `host`."""
    address = st.get_option("server.address")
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

    yield open_page
    config.set_option("server.address", address)
