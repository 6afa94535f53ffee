"""Downloads, from a mock of the Hugging Face hub on this machine."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants

from polyseme.encoders.pretrained import hub
from polyseme.encoders.pretrained.checkpoint import ENGLISH, Checkpoint
from polyseme.errors import PolysemeError

FIRST, SECOND = "1" * 40, "2" * 40
MODEL = Checkpoint("some/model", FIRST)


@pytest.fixture
def mock(monkeypatch, tmp_path):
    """Every model has these `files` at every commit. It offers them by Xet too, from an address that is its own."""
    files = {"config.json": b"{}", "model.safetensors": bytes(25_000_000), "tokenizer.json": b"{ }"}
    state = SimpleNamespace(files=files, fetched=[], page=None, forbidden=False)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            commit, headers = next((one for one in (FIRST, SECOND) if one in path), ENGLISH.revision), {}
            if "/resolve/" in path:
                body = state.files[name := path.rpartition("/")[2]]
                headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"', "X-Repo-Commit": commit}
                headers |= {"X-Xet-Hash": "0" * 64, "X-Xet-Refresh-Route": f"{address}/xet"}
                state.fetched += [name] if self.command == "GET" else []
            elif "/tree/" in path:
                listed = [{"type": "file", "path": name, "size": len(one), "oid": name} for name, one in files.items()]
                body = json.dumps(listed).encode()
            else:
                siblings = [{"rfilename": name} for name in files]
                body = json.dumps({"id": "some/model", "sha": commit, "siblings": siblings}).encode()
            body = state.page or body
            self.send_response(403 if state.forbidden and self.command == "GET" else 200)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address, server.handle_error = f"http://127.0.0.1:{server.server_port}", lambda *_: None
        settings = {"ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": False}
        settings |= {"HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}"}
        for name, value in (settings | {"HF_HUB_DISABLE_XET": False}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hub, "find_spec", lambda _: True)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        huggingface_hub.close_session()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        server.shutdown()
    huggingface_hub.close_session()


def test_another_model_waits_for_consent_and_the_default_one_does_not(mock):
    with pytest.raises(PolysemeError, match=r"\(25 MB\).*polyseme download some/model@1"):
        hub.on_this_machine(MODEL)
    assert not mock.fetched
    told = []

    @contextmanager
    def display(label, total):
        told.append(label)
        yield told.append

    assert (hub.on_this_machine(ENGLISH, display=display).folder / "model.safetensors").stat().st_size == 25_000_000
    assert "(25 MB)" in told[0] and told[-1] == sum(map(len, mock.files.values()))
    assert hub.needed_download(ENGLISH) is None


def test_a_model_that_is_cached_at_another_commit_can_be_downloaded(mock):
    hub.on_this_machine(MODEL, lambda _: True)
    mock.fetched.clear()
    assert hub.on_this_machine(Checkpoint("some/model", SECOND), lambda _: True).revision == SECOND
    assert "model.safetensors" not in mock.fetched


def test_a_cancelled_download_stops_and_is_not_taken_for_a_whole_one(mock):
    @contextmanager
    def cancelling(label, total):
        def update(done):
            if done > 1000:
                raise KeyboardInterrupt

        yield update

    with pytest.raises(KeyboardInterrupt):
        hub.on_this_machine(MODEL, lambda _: True, cancelling)
    assert hub.located(MODEL) is None and "config.json" not in mock.fetched
    assert not constants.HF_HUB_DISABLE_XET


@pytest.mark.parametrize("fault", ["a login page", "a 403", "a SOCKS proxy"])
def test_a_network_in_the_way_is_told_in_one_line(mock, monkeypatch, fault):
    download = hub.needed_download(MODEL)
    if fault == "a SOCKS proxy":
        monkeypatch.setenv("ALL_PROXY", constants.ENDPOINT.replace("http", "socks5"))
        huggingface_hub.close_session()
    mock.page, mock.forbidden = b"<html>Log in</html>" if fault == "a login page" else None, fault == "a 403"
    with pytest.raises(PolysemeError, match="could not be downloaded") as raised:
        download.fetch() if fault == "a 403" else hub.needed_download(Checkpoint("some/other"))
    assert "\n" not in str(raised.value)


def test_a_model_with_only_a_sentencepiece_tokenizer_is_refused_before_any_download(mock):
    mock.files["spiece.model"] = mock.files.pop("tokenizer.json")
    with pytest.raises(PolysemeError, match=r"has no tokenizer\.json"):
        hub.on_this_machine(MODEL, lambda _: True)
    assert not mock.fetched
