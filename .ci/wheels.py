"""Checks that Polyseme installs with no compiler on every supported system: each library must have a wheel.

python .ci/wheels.py                     looks for each wheel in PyPI's lists of files, and downloads none
python .ci/wheels.py --download FOLDER   runs `pip download --only-binary :all:`, which fetches several gigabytes

With `--requirements requirements-dev.txt` it checks the extras too. PyTorch has no wheels for Intel Macs, and needs
macOS 14 on Apple silicon, so add `--system linux windows macos-14`.

It needs the network, and `packaging`, which the project's environment has.
"""

import argparse
import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.request import Request, urlopen

from packaging import tags
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# These come only as source, but hold nothing to compile.
PURE_SOURCES = {"wn"}


class System(NamedTuple):
    sys_platform: str
    platform_system: str
    platform_machine: str
    platforms: list[str]  # of the wheels that its oldest supported version takes


GLIBC_2_28 = [*(f"manylinux_2_{minor}_x86_64" for minor in range(28, 4, -1)), "manylinux2014_x86_64"]
SYSTEMS = {
    "linux": System("linux", "Linux", "x86_64", GLIBC_2_28),
    "windows": System("win32", "Windows", "AMD64", ["win_amd64"]),
    "mac-apple-silicon": System("darwin", "Darwin", "arm64", list(tags.mac_platforms((13, 0), "arm64"))),
    "macos-14": System("darwin", "Darwin", "arm64", list(tags.mac_platforms((14, 0), "arm64"))),
    "mac-intel": System("darwin", "Darwin", "x86_64", list(tags.mac_platforms((13, 0), "x86_64"))),
}


def pins(requirements: Path, system: System, python: str) -> list[Requirement]:
    """What the file asks for on that system. Even with --platform, pip would judge its markers by this one."""
    environment = {
        "sys_platform": system.sys_platform,
        "platform_system": system.platform_system,
        "platform_machine": system.platform_machine,
        "os_name": "nt" if system.sys_platform == "win32" else "posix",
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    lines = requirements.read_text(encoding="utf-8").splitlines()
    listed = [Requirement(line) for line in lines if line and not line.startswith(("#", "-"))]
    wanted = [pin for pin in listed if not pin.marker or pin.marker.evaluate(environment)]
    return [Requirement(f"{pin.name}{pin.specifier}") for pin in wanted]


@cache
def published_files(name: str) -> list[dict[str, Any]]:
    request = Request(f"https://pypi.org/simple/{name}/", headers={"Accept": "application/vnd.pypi.simple.v1+json"})
    with urlopen(request, timeout=120) as response:
        return json.load(response)["files"]


def has_wheel(pin: Requirement, system: System, python: str) -> bool:
    version = tuple(map(int, python.split(".")))
    interpreter = "cp" + python.replace(".", "")
    usable = {
        *tags.cpython_tags(version, [interpreter], system.platforms),
        *tags.compatible_tags(version, interpreter, system.platforms),
    }
    for file in reversed(published_files(pin.name)):
        try:
            _, release, _, offered = parse_wheel_filename(file["filename"])
        except InvalidWheelFilename:
            continue
        if release in pin.specifier and offered & usable and python in SpecifierSet(file.get("requires-python") or ""):
            return True
    return False


def problem(wanted: list[Requirement], system: System, python: str, download: Path | None) -> str:
    if download is None:
        return ", ".join(f"no wheel for {pin}" for pin in wanted if not has_wheel(pin, system, python))
    # The requirements name every dependency that is loaded, so pip need not follow any.
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:", "--no-deps"]
    command += ["--dest", str(download), "--python-version", python]
    command += [f"--platform={platform}" for platform in system.platforms]
    result = subprocess.run([*command, *map(str, wanted)], capture_output=True, text=True, check=False)
    return (result.stderr.strip() or "pip failed").splitlines()[-1] if result.returncode else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--download", type=Path, metavar="FOLDER")
    parser.add_argument("--requirements", type=Path, default=ROOT / "requirements.txt")
    parser.add_argument("--system", choices=SYSTEMS, nargs="+", default=list(SYSTEMS))
    parser.add_argument("--python", choices=PYTHONS, nargs="+", default=PYTHONS)
    arguments = parser.parse_args()
    failed = False
    for name in arguments.system:
        for python in arguments.python:
            wanted = pins(arguments.requirements, SYSTEMS[name], python)
            wanted = [pin for pin in wanted if pin.name not in PURE_SOURCES]
            found = problem(wanted, SYSTEMS[name], python, arguments.download)
            print(f"{name:<18} Python {python}  {found or f'all {len(wanted)} wheels'}", flush=True)
            failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
