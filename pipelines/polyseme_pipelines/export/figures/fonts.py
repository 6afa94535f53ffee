"""Finds installed fonts for the letters that Matplotlib's own font lacks. Matplotlib does not search for them."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path


def families_for(text: str) -> tuple[tuple[str, ...], str]:
    """The further font families that the text needs, and the letters that no font has."""
    from matplotlib.font_manager import findfont, get_font

    usual = get_font(findfont("DejaVu Sans"))
    lacking = {letter for letter in set(text) if letter.isprintable() and not usual.get_char_index(ord(letter))}
    return _search(frozenset(lacking)) if lacking else ((), "")


@lru_cache(32)
def _search(letters: frozenset[str]) -> tuple[tuple[str, ...], str]:
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    families, lacking = [], set(letters)
    for file in _installed():
        # Some fonts are damaged, or hold only pictures.
        with suppress(OSError, RuntimeError):
            font = FT2Font(file)
            found = {letter for letter in lacking if font.get_char_index(ord(letter))}
            # A font of last resort has a box for every letter.
            if found and "lastresort" not in font.family_name.lower().replace(" ", ""):
                fontManager.addfont(file)
                families.append(font.family_name)
                lacking -= found
        if not lacking:
            break
    return tuple(families), "".join(sorted(lacking))


def _installed() -> list[str]:
    """Sans-serif ones first. Matplotlib's own list is from its first run, and lacks any font installed since."""
    from matplotlib.font_manager import findSystemFonts

    return sorted(findSystemFonts(), key=lambda file: ("sans" not in Path(file).name.lower(), file))
