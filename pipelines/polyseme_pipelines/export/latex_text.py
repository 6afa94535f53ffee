"""Text that stays text in LaTeX."""

import re
import unicodedata

# Where a long word may be broken.
BREAK = "\u200b"

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, the \\ or the rule before would take these for its argument.
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
        BREAK: r"\allowbreak{}",
    }
)
# One that stands apart from others, as in α or μm, is a symbol, and every engine has those that are listed here.
_LONE_GREEK = re.compile(r"(?<![\u0370-\u03ff\u1f00-\u1fff])[α-ξπρσ-ωΓΔΘΛΞΠΣΦΨΩ](?![\u0370-\u03ff\u1f00-\u1fff])")
_BEYOND_PDFLATEX = re.compile(r"[^\x00-\x7f¡£§©°±·¿À-ÏÑ-Ýß-ïñ-ýÿ–—‘’“”…]")


def escape(text: str) -> str:
    return _LONE_GREEK.sub(_symbol, text.translate(_SPECIAL))


def needs_unicode_engine(latex: str) -> bool:
    return bool(_BEYOND_PDFLATEX.search(latex))


def _symbol(letter: re.Match[str]) -> str:
    name = unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.capitalize() if letter[0].isupper() else name}$"
