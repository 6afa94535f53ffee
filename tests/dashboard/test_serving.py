import os
import socket
from http.client import HTTPConnection

import pytest

import browsing
from polyseme_pipelines.running import serving
from polyseme_pipelines.running.serving import is_loopback, server_options


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "localhost", "::1"])
def test_loopback_is_recognised(host):
    assert is_loopback(host)


@pytest.mark.parametrize("host", [None, "", "0.0.0.0", "::", "192.0.2.1", "localhost.example", "127.0.0.1.example"])
def test_anything_else_is_beyond_loopback(host):
    assert not is_loopback(host)


def test_beyond_loopback_any_name_is_answered_unless_some_are_listed():
    assert not any("allowedHosts" in option for option in server_options("192.0.2.1", 8501))
    assert "--server.allowedHosts=senses.example" in server_options("192.0.2.1", 8501, ["senses.example"])


def test_a_listed_host_is_a_bare_name(run, built_folder):
    for name in ("https://senses.example", "senses.example:443", "*", ""):
        status, _, error = run("app", built_folder, "--allow-host", name, "--no-browser")
        assert status == 1 and "--allow-host takes a name" in error


def test_an_occupied_port_gets_one_line(run, built_folder):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        status, out, error = run("app", built_folder, "--port", port, "--no-browser")
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert f"port {port}" in error and "--port" in error


def test_a_damaged_model_gets_one_line(run, model_copy):
    next(model_copy.glob("trained-*/topic_vectors.npy")).write_bytes(b"")
    status, out, error = run("app", model_copy, "--no-browser")
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert "damaged" in error and "topic_vectors.npy" in error


def handshake(address, **headers):
    """The status with which our own server answers the opening of a page's connection."""
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    connection.request("GET", "/_stcore/stream", headers=upgrade | {"Sec-WebSocket-Key": "A" * 22 + "=="} | headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_a_users_own_streamlit_settings_do_not_open_the_server(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(
        '[server]\nenableCORS = false\ncorsAllowedOrigins = ["http://site.example"]\nallowedHosts = ["*"]\n'
        '[browser]\nserverAddress = "site.example"\n'
    )
    variables = {
        "HOME": str(tmp_path),
        "STREAMLIT_SERVER_ENABLE_CORS": "false",
        "STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS": "http://site.example",
        "STREAMLIT_SERVER_ALLOWED_HOSTS": "*",
        "STREAMLIT_BROWSER_SERVER_ADDRESS": "site.example",
    }
    with browsing.serving(tmp_path, **variables) as address:
        assert handshake(address, Origin=address) == 101
        assert handshake(address, Origin="http://site.example") == 403
        assert handshake(address, Origin="http://site.example", Host="site.example") == 403


def test_a_read_only_server_answers_only_to_this_machines_names_and_those_listed(tmp_path):
    def status(name):
        return handshake(address, Origin=f"http://{name}", Host=name)

    with browsing.serving(tmp_path, "--read-only") as address:
        assert [status("localhost"), status("site.example")] == [101, 403]
    with browsing.serving(tmp_path, "--allow-host", "proxy.example") as address:
        assert [status("localhost"), status("proxy.example"), status("site.example")] == [101, 101, 403]


def test_a_server_behind_a_proxy_writes_nothing(run, monkeypatch):
    from streamlit import net_util
    from streamlit.web import cli

    monkeypatch.setattr(os, "environ", dict(os.environ))
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, getattr(net_util, name))
    monkeypatch.setattr(cli, "main", lambda *_, **__: None)
    monkeypatch.setattr(serving, "_announce", lambda *_: None)
    assert run("app", "--allow-host", "proxy.example", "--port", browsing.free_port(), "--no-browser")[0] == 0
    assert os.environ[serving.READ_ONLY_VARIABLE]
