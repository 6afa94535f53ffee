"""Transcripts of speech: CHAT, as in CHILDES and TalkBank, and subtitles in SubRip, WebVTT or SBV."""

import html
import re
from collections.abc import Iterator

from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import PlacedRow, Table, make_table, one_document

CHAT_OPENING = re.compile(r"(?:@.*\n+){0,5}@Begin\s")
TIER = re.compile(r"^([*@][^:\n]+):(.*(?:\n[\t ].*)*)", re.MULTILINE)
# The fields of a line @ID, in order. The third is the speaker's code.
ID_FIELDS = ("language", "corpus", "speaker", "age", "sex", "group", "ses", "role")
# "gonna [: going to]" gives the standard spelling of the word before it.
REPLACED = re.compile(r"(?<!\S)\S+ \[::? ([^\[\]]*)\]")
# Times, codes in brackets, pauses; fillers and events (&), omitted words (0), linkers (+), and unintelligible speech.
CHAT_CODES = re.compile(
    r"\x15[^\x15]*\x15|\[[^\[\]]*\]|\([\d:.]+\)|(?<![^\s<])(?:[&0]\S*|\+\S*?(?=[.?!]?(?!\S))|(?:xxx|yyy|www)\b)"
)
# Marks on a word: its kind (@c), unspoken letters in brackets, the scope of a code, and prosody.
MARKS = re.compile(r"@[\w:$]+|[()<>:^ˈˌ↑↓⌈⌉⌊⌋‡„]")

TIME = r"(\d+(?::\d\d?){1,2}(?:[.,]\d+)?)"
TIMING = re.compile(rf"^ *{TIME}(?: *[-–—]+> *|,(?=\d+:\d\d:)){TIME}.*", re.MULTILINE)
SUBTITLES_OPENING = re.compile(rf"WEBVTT\b|(?:\d+ *\n+)?{TIME} *--> *\d|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+ *\n")
WORD_TIMING = re.compile(r"<[\d:.]+>")
VOICE = re.compile(r"<v[.\w]*\s+([^<>]*)>")
# Reading aids above a word, tags, placings such as {\an8}, and sounds such as [Music].
NOT_SAID = re.compile(r"<r[tp]>[^<]*|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}|\[[^\[\]]*\]")
NEW_SPEAKER = re.compile(r"(?:(?:[-–—](?!\d)|>>|[A-Z][A-Z .]{1,20}:(?= |$))\s*)+")
# A silence this long ends a sentence, since many subtitles have no punctuation.
PAUSE_SECONDS = 2


def open_chat(source: SourceFile) -> Table:
    """A row for each utterance, with its speaker."""
    return make_table(_utterances(source.whole_text()), text_column="text")


def _utterances(transcript: str) -> Iterator[PlacedRow]:
    speakers: dict[str, dict[str, str]] = {}
    date, number = "", 0
    for name, value in TIER.findall(transcript):
        value = " ".join(value.split())
        if name == "@ID":
            about = dict(zip(ID_FIELDS, value.split("|"), strict=False))
            speakers[about.get("speaker", "")] = about
        elif name == "@Date":
            date = value
        elif name.startswith("*"):
            number += 1
            words = MARKS.sub("", CHAT_CODES.sub(" ", REPLACED.sub(r"\1", value))).replace("+", " ").replace("_", " ")
            text = " ".join(words.split()) if any(map(str.isalnum, words)) else ""
            yield f"utterance {number}", {"text": text, "speaker": name[1:], "date": date, **speakers.get(name[1:], {})}


def open_subtitles(source: SourceFile) -> Table:
    """The cues become one running text, since a sentence may span several."""
    text = source.whole_text().strip()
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
    return one_document(re.sub(r"\n\n\s+", "\n\n", "".join(spoken).strip()), {}, source)


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))
