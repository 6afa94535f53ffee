"""Tells prose from numbers, code and the markup of formats that no reader knows."""

import re

from polyseme.errors import Setting

NOT_PROSE = ("mostly numbers, code or markup, and not prose; ", Setting("allow_non_prose"), " reads it all the same")
# A text is judged by this many stretches, evenly spread, of this many characters.
STRETCHES, STRETCH_CHARACTERS = 10, 250
FEWEST_JUDGED = 20
LETTER = re.compile(r"[^\W\d_]")
# Brackets and slashes touch few words in prose, and most in trees, code and markup. So do digits in data.
CODE = re.compile(r"[()\[\]{}<=|\\/%$^]|^[\W_]*\d[\W\d_]*$|(?:\d+[^\W\d]+){3}")
ADDRESS = re.compile(r"https?://\S+")
# Scripts that are written without spaces, in which two characters are about a word.
UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")


def is_prose(text: str) -> bool:
    """Whether at least half of what stands between spaces is words. Punctuation, emoji and links count for nothing."""
    step = max(len(text) // STRETCHES, STRETCH_CHARACTERS)
    sample = "".join(text[start : start + STRETCH_CHARACTERS] for start in range(0, len(text), step))
    words, others = len(UNSPACED.findall(sample)) / 2, 0
    for chunk in ADDRESS.sub(" ", sample).split():
        if not chunk.isalpha() and CODE.search(chunk):
            others += 1 + len(chunk) // 10
        elif LETTER.search(chunk):
            words += 1
    return words >= others or words + others < FEWEST_JUDGED
