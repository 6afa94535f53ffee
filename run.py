"""Installs Polyseme into .venv if need be, and runs it.

python3 run.py [ARGUMENT...]               `polyseme` with these arguments; with none, the dashboard
python3 run.py pretrained [ARGUMENT...]    the same, after installing what a pretrained encoder needs, which then stays
python3 run.py test [ARGUMENT...]          the tests

On Windows, write `py` for `python3`.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def made_by_this_python() -> bool:
    """Compiled libraries work only with the Python that they were installed for, which may also be gone by now."""
    describe = "import os, sys; print(ascii((sys.version, os.path.realpath(sys.base_prefix))))"
    try:
        theirs = subprocess.run([PYTHON, "-I", "-c", describe], capture_output=True, text=True, check=False).stdout
    except OSError:
        return False
    return theirs.strip() == ascii((sys.version, os.path.realpath(sys.base_prefix)))


def install(requirements: str) -> None:
    if (ENVIRONMENT / "pyvenv.cfg").exists() and not made_by_this_python():
        print(f"Replacing {ENVIRONMENT}, which another Python made.", file=sys.stderr)
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    wanted, stamp = (ROOT / requirements).read_bytes(), ENVIRONMENT / requirements
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into {ENVIRONMENT}; this takes a minute or two.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if status := subprocess.call(
        [PYTHON, "-m", "pip", "install", "-q", "-r", requirements], cwd=ROOT, stdout=sys.stderr
    ):
        sys.exit(status)
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Polyseme needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        if arguments[:1] == ["pretrained"]:
            install("requirements-pretrained.txt")
            arguments = arguments[1:]
        install("requirements.txt")
        command = [str(PYTHON), "-m", "polyseme_pipelines.cli", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
