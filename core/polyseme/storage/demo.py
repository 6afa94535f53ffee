"""Where the demo model lies."""

from importlib.resources import files
from pathlib import Path


def demo_folder() -> Path:
    return Path(str(files("polyseme_demo"))) / "model"
