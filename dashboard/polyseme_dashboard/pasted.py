"""Pasted texts, which are too long for a URL. It holds a key to one, by which a reload or a second tab finds it."""

import hashlib
import threading

# The characters kept for all visitors together. The texts that were asked for longest ago go first.
_MOST_CHARACTERS = 10_000_000

_texts: dict[str, str] = {}
_lock = threading.Lock()


def keep(text: str) -> str:
    key = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]
    with _lock:
        _texts.pop(key, None)
        _texts[key] = text
        while sum(map(len, _texts.values())) > max(_MOST_CHARACTERS, len(text)):
            del _texts[next(iter(_texts))]
    return key


def recall(key: str) -> str | None:
    """None once the server has been restarted, or has needed the room."""
    if (text := _texts.get(key)) is not None:
        keep(text)
    return text
