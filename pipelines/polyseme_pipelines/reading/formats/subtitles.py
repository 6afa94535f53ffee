"""SubRip, WebVTT and YouTube's SBV subtitles, as running text: a sentence may span several cues."""

import html
import re

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, one_document

TIME = r"(\d+(?::\d\d?){1,2}(?:[.,]\d+)?)"
TIMING = re.compile(rf"^ *{TIME}(?: *[-–—]+> *|,(?=\d+:\d\d:)){TIME}.*", re.MULTILINE)
OPENING = re.compile(rf"WEBVTT\b|(?:\d+ *\n+)?{TIME} *--> *\d|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+ *\n")
WORD_TIMING = re.compile(r"<[\d:.]+>")
VOICE = re.compile(r"<v[.\w]*\s+([^<>]*)>")
# Reading aids above a word, tags, placings such as {\an8}, and sounds such as [Music].
NOT_SAID = re.compile(r"<r[tp]>[^<]*|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]")
NEW_SPEAKER = re.compile(r"(?:(?:[-–—](?!\d)|>>|[A-Z][A-Z .]{1,20}:(?= |$))\s*)+")
# A silence this long ends a sentence, since many subtitles have no punctuation.
PAUSE_SECONDS = 2


def open_subtitles(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    text = limits.whole_text(source.text(options.encoding), source.label).strip()
    opening, *cues = TIMING.split(text)
    is_vtt, is_numbered = opening.startswith("WEBVTT"), opening.strip()[-1:].isdigit()
    if text and not is_vtt and not cues:
        raise UnusableFileError("subtitles with no line of times, such as 00:00:01,000 --> 00:00:02,500")
    # YouTube's automatic captions time each word, and show each line again as it scrolls.
    scrolls = is_vtt and bool(WORD_TIMING.search(text))
    spoken: list[str] = []
    last_line, last_voice, last_end = "", "", 0.0
    for at in range(0, len(cues), 3):
        start, end, shown = cues[at : at + 3]
        if is_vtt:  # Notes, styles and the next cue's name follow a blank line.
            shown = shown.partition("\n\n")[0]
        elif is_numbered and at + 3 < len(cues):
            shown = re.sub(r"\n\ufeff? *\d+$", "", shown.rstrip())
        for line in re.sub(r"(?=<v[ .])|\[br\]|<br ?/?>|\\N", "\n", shown).split("\n"):
            voice = named[1] if (named := VOICE.match(line)) else last_voice
            if not (line := " ".join(html.unescape(NOT_SAID.sub("", line)).split())):
                continue
            if not (scrolls and line == last_line):
                turn = NEW_SPEAKER.match(line)
                is_new = turn or voice != last_voice or _seconds(start) - last_end >= PAUSE_SECONDS
                spoken += "\n\n" if is_new else " ", line[turn.end() if turn else 0 :]
            last_line, last_voice, last_end = line, voice, _seconds(end)
    return one_document(re.sub(r"\n\n\s+", "\n\n", "".join(spoken).strip()), {}, options)


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))
