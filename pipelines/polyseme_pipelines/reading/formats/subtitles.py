"""SubRip and WebVTT subtitles, as running text: a sentence may span several cues."""

import html
import re
from collections.abc import Iterator

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, one_document

OPENING = re.compile(r"WEBVTT\b|\d+ *\n[\d:,.]+ *--> *\d")
TIMING = re.compile(r"^ *([\d:,.]+) *--> *([\d:,.]+).*", re.MULTILINE)
WORD_TIMING = re.compile(r"<[\d:.]+>")
NEW_SPEAKER = re.compile(r"(?:[-–—]|>>)\s*")
# A silence this long ends a sentence, since many subtitles have no punctuation.
PAUSE_MILLISECONDS = 2000


def is_subtitles(head: str) -> bool:
    return bool(OPENING.match(head))


def open_subtitles(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    import pysubs2

    text = limits.whole_text(source.text(options.encoding), source.label).strip()
    is_vtt = text.startswith("WEBVTT")
    if text and not is_vtt and not TIMING.search(text):
        raise UnusableFileError("subtitles with no timed cue")
    # YouTube's automatic captions time each word, and show each line again as it scrolls.
    scrolls = is_vtt and bool(WORD_TIMING.search(text))
    cues = pysubs2.SSAFile.from_string("\n\n".join(_bare_cues(text)) if is_vtt else text, "vtt" if is_vtt else "srt")
    spoken: list[str] = []
    last_line, last_end = "", 0
    for cue in cues:
        for line in filter(None, map(str.strip, html.unescape(cue.plaintext).split("\n"))):
            if not (scrolls and line == last_line):
                turn = NEW_SPEAKER.match(line)
                spoken += (
                    "\n\n" if turn or cue.start - last_end >= PAUSE_MILLISECONDS else " ",
                    line[turn.end() if turn else 0 :],
                )
            last_line, last_end = line, cue.end
    return one_document("".join(spoken[1:]), {}, options)


def _bare_cues(text: str) -> Iterator[str]:
    """pysubs2 reads WebVTT as SubRip, and would take its notes, styles and cues' names for speech."""
    for block in text.split("\n\n"):
        if timing := TIMING.search(block):
            yield f"{timing[1]} --> {timing[2]}" + WORD_TIMING.sub("", block[timing.end() :])
