"""Alphabetical order in a given language: *čaj* follows *cukr* in Czech, and precedes it in English.

icu4py ships the whole of ICU but wraps no collator, and PyICU has no wheels. So ICU's C interface is called directly.
"""

import ctypes
import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import files

import numpy as np

# ICU's library of collators, as the wheels for Linux, macOS and Windows name it.
ICU_LIBRARY = re.compile(r"libicui18n|icuin\d")


def alphabetical_ranks(words: Sequence[str], language: str) -> np.ndarray:
    """Each word's place, from 0, when they are sorted. Equal words keep their order."""
    keys = list(map(_sort_key(language), words))
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


def alphabetically(words: Sequence[str], language: str) -> list[str]:
    return sorted(words, key=_sort_key(language))


@cache
def _sort_key(language: str) -> Callable[[str], bytes]:
    """Makes a key function that threads can share. A language with no rules of its own gets Unicode's order."""
    from icu4py import icu_version_info, messageformat

    # An icu4py that was built from source links to the system's ICU, whose functions are then found through it.
    shipped = [file.locate() for file in files("icu4py") or () if ICU_LIBRARY.match(file.name)]
    icu = ctypes.CDLL(str(shipped[0] if shipped else messageformat.__file__))
    open_collator, write_key = (icu[f"ucol_{name}_{icu_version_info[0]}"] for name in ("open", "getSortKey"))
    open_collator.restype = ctypes.c_void_p
    write_key.argtypes = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int32, ctypes.c_char_p, ctypes.c_int32
    if not (collator := open_collator(language.encode("ascii", "ignore"), ctypes.byref(ctypes.c_int()))):
        return _sort_key("")

    def key(word: str, room: int = 64) -> bytes:
        units, buffer = word.encode("utf-16-le", "surrogatepass"), ctypes.create_string_buffer(room)
        needed = write_key(collator, units, len(units) // 2, buffer, room)
        return buffer.value if needed <= room else key(word, needed)

    return key
