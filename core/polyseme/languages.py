"""One code for a language, however it is written. Dictionaries and encoders know English only as `en`."""

import re

from polyseme.errors import PolysemeError, Setting

# ISO 639-2 gives these languages a second code, which library catalogues use and ICU does not know.
_BIBLIOGRAPHIC = {"alb": "sq", "arm": "hy", "baq": "eu", "bur": "my", "chi": "zh", "cze": "cs", "dut": "nl"}
_BIBLIOGRAPHIC |= {"fre": "fr", "geo": "ka", "ger": "de", "gre": "el", "ice": "is", "mac": "mk", "mao": "mi"}
_BIBLIOGRAPHIC |= {"may": "ms", "per": "fa", "rum": "ro", "slo": "sk", "tib": "bo", "wel": "cy"}
_TAG = re.compile(r"([a-z]{2,3})([-_][a-z0-9]+)*")


def language_code(typed: str) -> str:
    """Gives `en` for `EN`, `eng` or `en-GB`, and nothing for nothing."""
    from icu4py.locale import Locale

    if not (written := typed.strip().lower()):
        return ""
    if not (tag := _TAG.fullmatch(written)):
        raise PolysemeError(Setting("language"), f" is a code such as en, de or tr, not {typed!r}.")
    return _BIBLIOGRAPHIC.get(tag[1]) or Locale(tag[1]).language
