"""Prepares a text for ICU. Every change keeps the text's length, so a word's place is its place in the original."""

import html
import re

# ICU reads past this inside a word, and `spelling` drops it.
FILLER = "\u2060"
# To ICU these stand-ins are part of a word.
_STAND_INS = str.maketrans("+#&", "\ufe4d\ufe4e\ufe4f")
RESTORED_SYMBOLS = {stand_in: symbol for symbol, stand_in in _STAND_INS.items()}

_SURROGATE = re.compile("[\ud800-\udfff]")
_OTHER_SPACE = re.compile(r"[^\S ]\s*")
_TAG = re.compile(r"""</?[a-zA-Z][\w:]{0,20}(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>""")
_ADDRESS = re.compile(r"""(?i:https?://|ftp://|www\.)[^\s<>"\u3000-\u9fff\uff00-\uffef]*[\w/=](?<![\u3000-\u9fff])""")
_ENTITY = re.compile(r"&(?:amp;){0,3}#?\w{1,10};")
_BROKEN_WORD = re.compile(r"[-\u00ad\u2010¬](?<=[^\W\d_].)[ \t]*\r?\n[ \t]*(?=(\w))")
# Normalising a run of combining marks takes time in the square of its length.
_ENDLESS_MARKS = re.compile(r"([^\w\s]{256})[^\w\s]+")
# Every 32nd character of such a run makes one of these, which is far quicker to look for.
_SAMPLED_MARKS = re.compile(r"[^\w\s]{8}")
# C++, C# and AT&T.
_SYMBOL = re.compile(
    r"(?:\+\+|\#)(?:(?<=[a-zA-Z]\+\+)|(?<=\b[a-zA-Z]\#))(?![\w+])"
    r"|&(?:(?<=\b[a-zA-Z]&)|(?<=\b[a-zA-Z]{2}&))(?=\u2060*[a-zA-Z]{1,2}\b)"
)


def encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def even_spaces(text: str) -> str:
    """Makes a lone line break, which is wrapping, a space like any other. A blank line stays one."""
    return _OTHER_SPACE.sub(lambda run: ("\n" if run[0].count("\n") > 1 else " ") * len(run[0]), text)


def mask_markup(text: str) -> str:
    """Blanks tags and web addresses, reads entities, and joins words that a line's end or a symbol would part."""
    if not text.isascii() and _SAMPLED_MARKS.search(text[::32]):
        text = _ENDLESS_MARKS.sub(lambda run: run[1].ljust(len(run[0])), text)
    if "<" in text:
        text = _TAG.sub(_blank, text)
    if "://" in text or "ww." in text or "WW." in text:
        text = _ADDRESS.sub(_blank, text)
    if "&" in text:
        text = _ENTITY.sub(_read_entity, text)
    if "\n" in text:
        text = _BROKEN_WORD.sub(lambda cut: FILLER * len(cut[0]) if cut[1].islower() else cut[0], text)
    if "&" in text or "#" in text or "++" in text:
        text = _SYMBOL.sub(lambda symbol: symbol[0].translate(_STAND_INS), text)
    return text


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _read_entity(found: re.Match[str]) -> str:
    read = html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", found[0]))
    return read.ljust(len(found[0]), " " if read.isspace() else FILLER) if len(read) <= 2 else found[0]
