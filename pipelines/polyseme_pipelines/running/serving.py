"""Starts the dashboard's server."""

import ipaddress
import os
import re
import socket
import threading
import time
import tomllib
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

import platformdirs
from threadpoolctl import threadpool_limits

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.running.uploads import remove_abandoned_uploads

# How the dashboard learns what it was started with.
MODEL_VARIABLE = "POLYSEME_SERVED_MODEL"
READ_ONLY_VARIABLE = "POLYSEME_READ_ONLY"

_GUARDED = ("global", "browser", "server", "client")
_HOST_NAME = re.compile(r"(\*\.)?[a-zA-Z0-9_-]+(\.[a-zA-Z0-9_-]+)*")


def models_folder() -> Path:
    """Where the dashboard keeps the models that it builds or copies. It may not exist yet."""
    folder = os.environ.get("POLYSEME_MODELS") or platformdirs.user_data_path("polyseme", appauthor=False) / "models"
    return Path(folder).expanduser().absolute()


def is_loopback(host: str | None) -> bool:
    """Whether only this machine can reach a server that listens on `host`."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def server_options(host: str, port: int, allowed_hosts: Sequence[str] = ()) -> list[str]:
    options = [f"--server.address={host}", f"--server.port={port}"]
    if is_loopback(host) or allowed_hosts:
        # Otherwise a web site could point its own name at this machine, and come in through the user's browser.
        names = dict.fromkeys([host, "localhost", "127.0.0.1", "::1", *allowed_hosts])
        options += [f"--server.allowedHosts={name}" for name in names]
    return options


def drop_overriding_variables() -> None:
    """Removes Streamlit's environment variables that would override the dashboard's config.toml."""
    pinned = tomllib.loads((files("polyseme_dashboard") / ".streamlit/config.toml").read_text(encoding="utf-8"))
    names = {f"STREAMLIT{section}{option}".upper() for section in _GUARDED for option in pinned[section]}
    for variable in [variable for variable in os.environ if variable.replace("_", "").upper() in names]:
        del os.environ[variable]


def serve(
    model: Path | None,
    host: str,
    port: int,
    read_only: bool,
    allowed_hosts: Sequence[str],
    on_ready: Callable[[str], None],
) -> None:
    """Serves the dashboard until interrupted. `on_ready` is given the address once the server answers."""
    for name in allowed_hosts:
        if not _HOST_NAME.fullmatch(name):
            advice = f" takes a name such as senses.example.org, with no scheme, port or path, not {name!r}."
            raise PolysemeError(Setting("allow_host"), advice)
    _check_free(host, port)
    os.environ[MODEL_VARIABLE] = str(model or "")
    # Behind a proxy, every visitor seems to be at this machine.
    os.environ[READ_ONLY_VARIABLE] = "1" if read_only or allowed_hosts else ""
    drop_overriding_variables()
    remove_abandoned_uploads()

    from streamlit import net_util
    from streamlit.web import cli

    # When another site's page knocks, Streamlit asks a web service for this machine's address. No option stops that.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    threading.Thread(target=_announce, args=(host, port, on_ready), daemon=True).start()
    script = files("polyseme_dashboard") / "app.py"
    options = server_options(host, port, allowed_hosts)
    if os.environ[READ_ONLY_VARIABLE] or not is_loopback(host):
        # No page of such a server takes a file, but Streamlit would still hold one that was sent to it.
        options.append("--server.maxUploadSize=1")
    # A page's products are small, and BLAS's threads would spin on the cores that the browser and other visitors need.
    with threadpool_limits(1):
        cli.main(["run", str(script), *options], standalone_mode=False)


def _check_free(host: str, port: int) -> None:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        # As the server will: a port that was closed a moment ago is free. On Windows the flag means something else.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        try:
            probe.bind((host, port))
        except OSError as error:
            advice = ("Choose another ", Setting("port"), " or ", Setting("host"), ".")
            raise PolysemeError(f"Cannot listen on {host}, port {port}: {error.strerror}. ", *advice) from error


def _announce(host: str, port: int, on_ready: Callable[[str], None]) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((host, port)).close()
            break
        except OSError:
            time.sleep(0.1)
    on_ready(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
